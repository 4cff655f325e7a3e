import { useBrowser } from '../support/browser.js';
import { openGame } from './renderers/in-page.js';
import { ALL_RIGHT } from './renderers/scenario.js';

const browser = useBrowser();

describe.each(['three', 'pixi'])('%s', (engine) => {
  test('every frame has the same pixels after a seek, a replay and a resume', async () => {
    const page = await openGame(browser, engine);
    expect(await page.evaluate('compareByPixels(createGame)')).toEqual(ALL_RIGHT);
  });

  test('the game draws the same with recording off', async () => {
    const page = await openGame(browser, engine);
    expect(await page.evaluate('drawsTheSameWhenOff(createGame)')).toBe(true);
  });

  test('a plain track() of the same game draws wrong pictures', async () => {
    const page = await openGame(browser, engine);
    const wrong = await page.evaluate(`(async () => {
    const plain = (rewind, name, root) => rewind.track(name, root);
    const { rewind, game, play } = await start((rewind) => createGame(rewind, plain));
    const pictures = play(7);
    return pictures.filter((picture, index) => (rewind.seek(index + 1), pictureOf(game) !== picture)).length;
  })()`);
    expect(wrong).toBeGreaterThan(0);
  });
});
