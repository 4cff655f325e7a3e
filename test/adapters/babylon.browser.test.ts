import { join } from 'node:path';
import { useBrowser } from '../support/browser.js';
import { NOTHING_WRONG } from './babylon/scenario.js';

const browser = useBrowser();
const SEED = 3;
const FRAMES = 24;

const PAGE = `
  import { createRewind } from 'tickback';
  import { trackBabylon } from 'tickback/adapters/babylon';
  import { compareWithPlainRun, start } from ${JSON.stringify(join(__dirname, 'babylon/scenario.ts'))};

  window.compareByPixels = async () => {
    const canvas = Object.assign(document.createElement('canvas'), { width: 64, height: 48 });
    const engine = new BABYLON.Engine(canvas, false, { audioEngine: false });
    const pixels = new Uint8Array(64 * 48 * 4);
    const pictures = new Set();
    function picture() {
      engine._gl.readPixels(0, 0, 64, 48, engine._gl.RGBA, engine._gl.UNSIGNED_BYTE, pixels);
      const hash = pixels.reduce((hash, byte) => Math.imul(hash ^ byte, 0x01000193), 1);
      pictures.add(hash);
      return hash;
    }
    // A PBR material waits for an image to load, which takes no set number of frames.
    const stage = { B: BABYLON, engine, clock: performance, picture, without: ['pbr'] };

    // A first run compiles every shader, so that the others draw each mesh from its first frame.
    engine.getCaps().parallelShaderCompile = undefined;
    BABYLON.Effect.PersistentMode = true;
    for (let run = 0; run < 2; run++) {
      const { game, play } = await start(stage, ${SEED}, false);
      await play(${FRAMES});
      game.scene.dispose();
    }

    pictures.clear();
    const { wrong } = await compareWithPlainRun(stage, ${SEED}, ${FRAMES});
    return { wrong, pictures: pictures.size, glError: engine._gl.getError() };
  };

  window.crash = async () => {
    const engine = new BABYLON.NullEngine();
    const scene = new BABYLON.Scene(engine);
    const camera = new BABYLON.FreeCamera('camera', BABYLON.Vector3.Zero(), scene);
    const rewind = createRewind();
    trackBabylon(rewind, 'scene', scene);
    scene.onBeforeRenderObservable.add(() => {
      if (++camera.position.x === 3) throw new Error('The game broke');
    });
    let renders = 0;
    await new Promise((resolve) => engine.runRenderLoop(() => (scene.render(), ++renders === 6 && resolve())));
    engine.stopRenderLoop();
    return [rewind.paused, rewind.frame, camera.position.x];
  };
`;

test.each(['babylonjs', 'babylonjs-7.0'])(
  '%s draws as a run that was never rewound does, and pauses on a throw',
  async (name) => {
    const page = await browser.openScript(PAGE);
    const warnings = [];
    page.on('console', (message) => message.text().startsWith('tickback') && warnings.push(message.text()));
    await page.addScriptTag({ path: require.resolve(name) });
    expect(await page.evaluate('compareByPixels()')).toEqual({ wrong: NOTHING_WRONG, pictures: FRAMES, glError: 0 });
    expect(await page.evaluate('crash()')).toEqual([true, 3, 3]);
    expect(warnings).toEqual([]);
    expect(browser.takeErrors()).toEqual([expect.stringContaining('The game broke')]);
  },
);
