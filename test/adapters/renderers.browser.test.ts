import { useBrowser } from '../support/browser.js';
import { openGame, VERSIONS } from './renderers/in-page.js';
import { ALL_RIGHT } from './renderers/scenario.js';

const browser = useBrowser();

describe.each(Object.keys(VERSIONS))('%s', (engine) => {
  describe.each(VERSIONS[engine].map((version, index) => [version, index + 1]))('%s', (version, seed) => {
    test('every frame has the same pixels after a seek, a replay and a resume', async () => {
      const page = await openGame(browser, engine, version);
      expect(await page.evaluate('compareByPixels(createGame)')).toEqual(ALL_RIGHT);
    });

    test('random calls with seeks and resumes give the state and the pixels of a run with recording off', async () => {
      const page = await openGame(browser, engine, version);
      const result = await page.evaluate(`compareRandomPlay(createRandomGame, ${seed})`);
      expect(result).toEqual({ wrong: undefined, isVaried: true, warnings: [] });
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

test("pixi: a seek says that a filter's changed settings stay, and says nothing of what drawing writes", async () => {
  const page = await openGame(browser, 'pixi');
  await page.evaluate(`start(createGame).then(({ rewind, game, play }) => {
    const filters = [new PIXI.BlurFilter(), new PIXI.NoiseFilter()];
    game.state.spare.filters = filters;
    play(2);
    Object.assign(window, { rewind, filters });
  })`);
  expect(await page.evaluate('rewind.seek(1), warnings')).toEqual([]);
  expect(await page.evaluate('filters[0].strength = 2, rewind.seek(2), warnings')).toEqual([
    expect.stringContaining("A filter's settings"),
  ]);
});

test('pixi 8.0.0 gets one warning at the call, though it does not tell its version', async () => {
  const page = await openGame(browser, 'pixi', 'pixi-8.0.0');
  const [whenOff, atTheCall, later] = await page.evaluate<string[][]>(`(async () => {
    const { Container, Text } = PIXI;
    window.PIXI = undefined;
    const stage = new Container();
    await start((rewind) => trackPixi(rewind, 'stage', stage), { enabled: false });
    const whenOff = [...warnings];
    const { rewind } = await start((rewind) => trackPixi(rewind, 'stage', stage));
    const atTheCall = [...warnings];
    stage.addChild(new Text());
    rewind.record();
    return [whenOff, atTheCall, warnings];
  })()`);
  expect(whenOff).toEqual([]);
  expect(atTheCall).toEqual([expect.stringContaining('Update to 8.0.3')]);
  expect(later).toEqual(atTheCall);
});

test('pixi: a Text that destroys its style gets the warning, where filters are not pooled', async () => {
  const page = await openGame(browser, 'pixi', 'pixi-8.0.0');
  const counts = await page.evaluate(`(async () => {
    // A setter that copies its list stands in for that of 8.0.1 and 8.0.2.
    const { set } = Object.getOwnPropertyDescriptor(PIXI.Container.prototype, 'filters');
    Object.defineProperty(PIXI.Container.prototype, 'filters', { set(list) { set.call(this, list?.slice(0)); } });
    class Label extends PIXI.Text {
      destroy() { super.destroy(this.style && false); }
    }
    const stage = new PIXI.Container();
    const { rewind } = await start((rewind) => trackPixi(rewind, 'stage', stage));
    const withoutText = warnings.length;
    stage.addChild(new Label());
    rewind.record();
    return [withoutText, warnings.length];
  })()`);
  expect(counts).toEqual([0, 1]);
});
