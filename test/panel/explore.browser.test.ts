import { join } from 'node:path';
import { useBrowser } from '../support/browser.js';
import { CHECKOUT } from '../support/processes.js';
import { helpersFor } from './page.js';

const browser = useBrowser();

/** The platformer after some play, with the Explore tab open. `before` is the file of its history then. */
async function start(bug, steps) {
  const module = (name) => JSON.stringify(join(CHECKOUT, 'sandbox/platformer/game', name));
  const page = await browser.openScript(`
    import { createRewind } from 'tickback';
    import { mountPanel } from 'tickback/panel';
    import { createPlatformer, names } from ${module('index.ts')};
    import { playSteps } from ${module('scripts.ts')};
    const rewind = createRewind({ seed: 1, names });
    const { game, tick } = createPlatformer(rewind, { bugs: ['${bug}'] });
    const play = (steps) => playSteps(steps).forEach((keys) => tick(keys));
    play(${JSON.stringify(steps)});
    mountPanel(rewind);
    const state = () => JSON.stringify([rewind.frame, game, game.player.hp, game.score.gems, game.weather.wind.value, [...rewind.save()]]);
    Object.assign(window, { rewind, game, play, state });
  `);
  const helpers = helpersFor(page);
  await helpers.tab('Explore');
  const lanes = page.getByRole('group', { name: 'Branches' }).getByRole('button');
  const stepsShown = () => page.getByRole('list', { name: 'Steps' }).getByRole('listitem').allTextContents();
  return { ...helpers, lanes, stepsShown, state: () => page.evaluate(() => state()) };
}

test('a failure is found from the frame shown, shrunk and gone to, and until then the game is as it was', async () => {
  const { page, enter, reaches, press, sees, lanes, state, stepsShown } = await start('nan', [
    [30],
    [20, 'right'],
    [5, 'jump'],
  ]);
  await enter('Go to frame', '20');
  await reaches(20);
  const before = await state();

  await press('Explore from here');
  await sees('player.pos.x becomes NaN', lanes);
  await sees(/^1 failure so far/);
  expect(await state()).toBe(before);
  await press('Cancel');
  await sees(/^1 failure in/);
  expect(await state()).toBe(before);

  await press('Shrink it');
  await sees('Shrunk', lanes);
  expect(await stepsShown()).toEqual(['press dash']);
  expect(await lanes.count()).toBe(1);
  expect(await state()).toBe(before);

  await press('Go to it');
  await reaches(21);
  expect(await page.evaluate(() => [String(game.player.pos.x), rewind.replay().exact])).toEqual(['NaN', true]);
});

test("Shrink takes the history's own failure, and the game then plays on exactly", async () => {
  const { page, press, sees, lanes, stepsShown } = await start('nan', [[20, 'right'], [40], [1, 'dash'], [30]]);
  await press('Shrink');
  await sees('1 frame after frame 0, shrunk from 61');
  expect(await stepsShown()).toEqual(['press dash']);
  expect(await lanes.count()).toBe(1);
  const after = await page.evaluate(
    () => (rewind.resume(), play([[9, 'left']]), [rewind.frame, rewind.replay().exact]),
  );
  expect(after).toEqual([100, true]);
});

test('a condition ends the search, which starts from the edits of the pause', async () => {
  const { page, press, enter, sees, reaches } = await start('floor', [[5, 'right'], [5]]);
  await page.keyboard.press('F9');
  await reaches(10);
  await page.evaluate(() => (game.player.pos.x = 1900));
  await enter('Until', 'pos.x > 1950');
  await sees(/^1 failure in/);
  await sees('player.pos.x > 1950 holds');
  expect(await page.evaluate(() => game.player.pos.x)).toBe(1900);
  await press('Go to it');
  await page.waitForFunction(() => game.player.pos.x > 1950);
  expect(await page.evaluate(() => [rewind.history.get('player.pos.x', 11) > 1880, rewind.replay().exact])).toEqual([
    true,
    true,
  ]);
});

test('a mistyped condition and a history that does not fail are said, and a move ends a search', async () => {
  const { page, press, enter, sees, reaches, button } = await start('flicker', [[5, 'right'], [5]]);
  await enter('Until', 'player.pso.y > 3');
  await sees(/player\.pso/, page.getByRole('alert'));
  await page.getByLabel('Until').fill('');
  await press('Shrink');
  await sees(/do not fail in this game/, page.getByRole('alert'));

  await press('Explore from here');
  await sees(/^No failure so far/);
  await enter('Go to frame', '3');
  await reaches(3);
  await button('Explore from here').and(page.locator(':enabled')).waitFor();
  expect(await page.evaluate(() => game.world.time)).toBe(3);
});
