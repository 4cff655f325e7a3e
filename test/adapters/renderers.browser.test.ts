import { useBrowser } from '../support/browser.js';
import { openGame, VERSIONS } from './renderers/in-page.js';
import { ALL_RIGHT } from './renderers/scenario.js';

const browser = useBrowser();

describe.each(Object.keys(VERSIONS))('%s', (engine) => {
  describe.each(VERSIONS[engine].map((version, index) => [version, index + 1]))('%s', (version, seed) => {
    // Both games destroy texts that share a style.
    const warnings = version === 'pixi-8.0.0' ? [expect.stringContaining('lose their fill')] : [];

    test('every frame has the same pixels after a seek, a replay and a resume', async () => {
      const page = await openGame(browser, engine, version);
      expect(await page.evaluate('compareByPixels(createGame)')).toEqual({ ...ALL_RIGHT, warnings });
    });

    test('random calls with seeks and resumes give the state and the pixels of a run with recording off', async () => {
      const page = await openGame(browser, engine, version);
      const result = await page.evaluate(`compareRandomPlay(createRandomGame, ${seed})`);
      expect(result).toEqual({ wrong: undefined, isVaried: true, warnings });
    });
  });
});

test.each(['three', 'pixi'])('%s: a plain track() of the same game draws wrong pictures', async (engine) => {
  const page = await openGame(browser, engine);
  const wrong = await page.evaluate(`(async () => {
    const plain = (rewind, name, root) => rewind.track(name, root);
    const { rewind, game, play } = await start((rewind) => createGame(rewind, plain));
    const pictures = play(7);
    return pictures.filter((picture, index) => (rewind.seek(index + 1), pictureOf(game) !== picture)).length;
  })()`);
  expect(wrong).toBeGreaterThan(0);
});

test('pixi: drawing a filter records nothing, and a seek brings back its uniforms and its texture', async () => {
  const page = await openGame(browser, 'pixi');
  const result = await page.evaluate(`start(createGame).then(({ rewind, game }) => {
    const { spare } = game.state;
    const [noise, shift] = [new PIXI.NoiseFilter({ seed: 0.5 }), new PIXI.DisplacementFilter(new PIXI.Sprite(spare.texture))];
    spare.filters = [new PIXI.BlurFilter(), noise, shift];
    rewind.record();
    const picture = pictureOf(game);
    rewind.record();
    const drawn = rewind.history.diff(0, 1).filter(({ path }) => /filter/i.test(path));
    noise.resources.noiseUniforms.uniforms.uSeed = 0.25;
    shift.scale.x = 3;
    shift.resources.uMapTexture = PIXI.Texture.WHITE.source;
    rewind.record();
    rewind.seek(0);
    const hasTexture = shift.resources.uMapTexture === spare.texture.source;
    return [drawn, noise.seed, shift.scale.x, hasTexture, pictureOf(game) === picture, warnings];
  })`);
  expect(result).toEqual([[], 0.5, 20, true, true, []]);
});

test('pixi 8.0.0: the effect of a filter that a rewind gave back is not handed to the next container', async () => {
  const page = await openGame(browser, 'pixi', 'pixi-8.0.0');
  const result = await page.evaluate(`start(() => {}).then(({ rewind }) => {
    const [stage, other, filter] = [new PIXI.Container(), new PIXI.Container(), new PIXI.AlphaFilter()];
    trackPixi(rewind, 'stage', stage);
    for (const filters of [[filter], null]) (stage.filters = filters), rewind.record();
    rewind.seek(0);
    rewind.resume();
    other.filters = [new PIXI.AlphaFilter()];
    return [stage.effects[0].filters[0] === filter, warnings];
  })`);
  expect(result).toEqual([true, []]);
});

test.each(['pixi-8.0.0', 'pixi.js'])(
  '%s: a shared style comes back, and a seek warns only where a text is left with a destroyed one',
  async (version) => {
    const page = await openGame(browser, 'pixi', version);
    const result = await page.evaluate(`start(() => {}).then(({ rewind }) => {
    const [stage, style] = [new PIXI.Container(), new PIXI.TextStyle({ fill: 'cyan' })];
    const first = stage.addChild(new PIXI.Text({ style }), new PIXI.Text({ style }));
    trackPixi(rewind, 'stage', stage);
    rewind.record();
    first.destroy({ style: true });
    rewind.record();
    rewind.seek(0);
    const before = [style.fill, ...warnings];
    rewind.seek(1);
    return [before, warnings];
  })`);
    expect(result).toEqual([['cyan'], [expect.stringContaining('a destroyed style')]]);
  },
);

test('pixi 8.0.0: texts that shared a style with a destroyed one look as they did, and the game is told of its fault', async () => {
  const page = await openGame(browser, 'pixi', 'pixi-8.0.0');
  const result = await page.evaluate(`(async () => {
    const app = new PIXI.Application();
    await app.init({ width: 64, height: 64, autoStart: false, preference: 'webgl' });
    const picture = () => (app.render(), app.canvas.toDataURL());
    function addTexts() {
      const style = new PIXI.TextStyle({ fill: 'cyan' });
      app.stage.removeChildren();
      app.stage.addChild(new PIXI.Text({ text: 'a', style }), new PIXI.Text({ text: 'b', style, x: 30 }));
      picture();
      return [...app.stage.children];
    }
    addTexts()[0].destroy();
    const unrecorded = picture();

    const [first, second] = addTexts();
    const { rewind } = await start((rewind) => trackPixi(rewind, 'stage', app.stage));
    const steps = [() => {}, () => first.destroy(), () => (second.text = 'c')];
    const pictures = steps.map((step) => (step(), rewind.record(), picture()));
    const wrong = [1, 0, 2, 1].filter((frame) => (rewind.seek(frame), picture() !== pictures[frame]));
    return [pictures[1] === unrecorded, new Set(pictures).size, wrong, warnings];
  })()`);
  expect(result).toEqual([true, 3, [], [expect.stringContaining('lose their fill')]]);
});

test('pixi: a bundled Pixi 9 gets one warning, from the version that its renderer tells', async () => {
  const page = await openGame(browser, 'pixi');
  const result = await page.evaluate(`(async () => {
    const app = new PIXI.Application();
    await app.init({ autoStart: false, preference: 'webgl' });
    const { initHook } = app.renderer;
    const { init } = initHook;
    initHook.init = () => {
      const hear = window.__PIXI_RENDERER_INIT__;
      window.__PIXI_RENDERER_INIT__ = (renderer, version) => hear(renderer, version.replace(/^8/, '9'));
      init.call(initHook);
    };
    window.PIXI = undefined;
    const { rewind } = await start((rewind) => trackPixi(rewind, 'stage', app.stage));
    app.render();
    rewind.record();
    rewind.seek(0);
    rewind.seek(0);
    const atTheSeek = warnings.splice(0);
    await start((rewind) => trackPixi(rewind, 'stage', app.stage));
    return [atTheSeek, warnings, '__PIXI_RENDERER_INIT__' in window];
  })()`);
  const warned = [expect.stringMatching(/7\.1 to 8, .* pixi\.js 9\./)];
  expect(result).toEqual([warned, warned, false]);
});

test('pixi 8.0.0: a blur, which by itself draws one state in two ways, draws it in one way once it is recorded', async () => {
  const page = await openGame(browser, 'pixi', 'pixi-8.0.0');
  const result = await page.evaluate(`start(createGame).then(({ rewind, game }) => {
    const { spare } = game.state;
    const blur = new PIXI.BlurFilter();
    spare.filters = [blur];
    const draw = (strength) => ((blur.blur = strength), pictureOf(game));
    const unrecorded = [2, 2, 3, 1, 2].map(draw);
    rewind.record();
    const pictures = [2, 9, 1].map((strength) => [draw(strength), rewind.record()][0]);
    const sought = [1, 3, 2].map((frame) => (rewind.seek(frame), pictureOf(game) === pictures[frame - 1]));
    return [unrecorded[0] === unrecorded[4], new Set(pictures).size, sought, warnings];
  })`);
  expect(result).toEqual([false, 3, [true, true, true], []]);
});
