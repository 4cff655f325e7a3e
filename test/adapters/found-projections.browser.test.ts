import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { build } from 'esbuild';
import { boxOfColor, PAST, RED, untilPainted } from '../panel/over-canvas.js';
import { useBrowser } from '../support/browser.js';
import { startScript, temporaryFolder } from '../support/processes.js';
import { until } from '../support/until.js';

const browser = useBrowser();
const folder = temporaryFolder();
let server;
let url;
beforeAll(async () => {
  writeFileSync(join(folder, 'index.html'), '');
  server = startScript('lib/node/cli/bin.ts', { args: ['serve', folder, '--no-open'] });
  for await (const line of createInterface(server.stdout)) if ((url = /http\S+/.exec(line)?.[0])) break;
});
afterAll(() => {
  server.kill();
  rmSync(folder, { recursive: true });
});

// None of these games names tickback. Each has a red box in a moved parent, and a larger scene that is not drawn.
const THREE = `
  import * as THREE from 'three';
  const renderer = new THREE.WebGLRenderer({ canvas, preserveDrawingBuffer: true });
  const [scene, unused, camera] = [new THREE.Scene(), new THREE.Scene(), new THREE.PerspectiveCamera(30, 4 / 3)];
  const box = new THREE.Mesh(new THREE.PlaneGeometry(3, 3), new THREE.MeshBasicMaterial({ color: 'red' }));
  scene.add(new THREE.Group().add(box).translateX(3));
  unused.add(new THREE.Group(), new THREE.Group());
  camera.position.set(1, 1, 20);
  renderer.setAnimationLoop(() => renderer.render(unused.userData.isShown ? unused : scene, camera));`;

const PIXI = (name) => `
  import * as PIXI from '${name}';
  const options = { view: canvas, width: 400, height: 300, preserveDrawingBuffer: true };
  const app = PIXI.Application.prototype.init ? new PIXI.Application() : new PIXI.Application(options);
  await app.init?.({ ...options, view: undefined, canvas });
  const box = Object.assign(new PIXI.Sprite(PIXI.Texture.WHITE), { tint: 0xff0000, width: 50, height: 50, y: 90 });
  box.anchor.set(0.5);
  app.stage.addChild(new PIXI.Container()).addChild(box).parent.x = 200;
  const unused = new PIXI.Container();
  unused.addChild(new PIXI.Container(), new PIXI.Container());
  app.ticker.add(() => (box.alpha = unused.alpha));`;

const PHASER = `
  import * as imported from 'phaser-3.60';
  const Phaser = imported.default ?? imported;
  new Phaser.Game({
    type: Phaser.CANVAS, canvas, width: 400, height: 300, banner: false, audio: { noAudio: true },
    scene: { create() {
      this.add.container(250, 100, [this.add.rectangle(50, 100, 60, 60, 0xff0000)]);
      this.cameras.main.setScroll(60, 30).setZoom(1.5);
    } },
  });`;

test.each([
  ['three', THREE],
  ['pixi8', PIXI('pixi.js')],
  ['pixi7', PIXI('pixi-7.4')],
  ['phaser', PHASER],
])('%s: under tickback serve, a click selects an object with no line added', async (name, game) => {
  const stdin = { contents: `const canvas = document.querySelector('canvas');${game}`, resolveDir: __dirname };
  await build({ stdin, bundle: true, format: 'esm', sourcemap: true, outfile: join(folder, `${name}-game.js`) });
  const html = `<link rel="icon" href="data:,"><canvas width="400" height="300"></canvas><script type="module" src="${name}-game.js"></script>`;
  writeFileSync(join(folder, `${name}.html`), html);
  const page = await browser.open(Object.assign(new URL(url), { pathname: `/${name}.html` }).href);
  const canvas = page.locator('body > canvas').first();
  await until(() => boxOfColor(canvas, RED));
  const drawnAt = await page.evaluate<number>('Tickback.rewind.frame');
  await until(async () => (await page.evaluate<number>('Tickback.rewind.frame')) > drawnAt + 3);
  const { x, y, left, bottom } = await boxOfColor(canvas, RED);
  await page.keyboard.press('F9');
  await page.getByRole('button', { name: 'Back to live' }).waitFor();
  await page.mouse.click(left + 3, bottom - 3);
  await untilPainted(page, PAST, { x, y });
});
