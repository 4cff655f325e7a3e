import { until } from '../support/until.js';
import { usePanel } from './page.js';

const { open } = usePanel();

async function start(options) {
  const helpers = await open(options);
  const { page, tab, at } = helpers;
  await tab('Table');
  return {
    ...helpers,
    hp: () => page.evaluate(() => game.orcs[1].hp),
    async type(path, text) {
      await at(path).dblclick();
      await page.getByLabel(`New value of ${path}`).fill(text);
    },
  };
}

test('an edit of a past frame outlives a replay, playback, F9 and a discard, and the footer names what keeps it', async () => {
  const { page, tab, press, enter, reaches, sees, run, type, hp } = await start();
  await enter('Go to frame', '50');
  await reaches(50);
  await type('game.orcs.1.hp', '44');
  await page.keyboard.press('Enter');
  await tab('Replay');
  const moves = [
    () => press('Replay').then(() => sees('replayed exactly')),
    () => press('Play').then(() => run(2)),
    () => page.keyboard.press('F9'),
    () => press('Discard edits'),
  ];
  for (const move of moves) {
    await sees('This frame has edits. Continue from here keeps them.');
    await move();
    await sees('The edits at frame 50 were set aside');
    expect(await hp()).toBe(2);
    await press('Bring them back');
    await until(async () => (await hp()) === 44);
    await reaches(50);
  }
  await press('Continue from here');
  await page.waitForFunction(() => !rewind.paused);
  await run(1);
  expect(await page.evaluate(() => rewind.history.get('game.orcs.1.hp', 51))).toBe(44);
});

test('a save says that it lacks the edits of the pause, and leaves them in the game', async () => {
  const { page, press, sees, type, hp } = await start();
  await press('Pause');
  await type('game.orcs.1.hp', '44');
  await page.keyboard.press('Enter');
  await sees('Back to live keeps them');
  await press('Save the recording');
  await sees('The file lacks the edits of this pause');
  expect(await hp()).toBe(44);
});

test('edits in the table and console lines are events, with marks on the timeline', async () => {
  const { page, tab, press, run, reaches, type } = await start();
  await type('game.orcs.1.hp', '44');
  await page.keyboard.press('Enter');
  await run(10);
  await tab('Console');
  for (const line of ['game.time', 'game.lives = 9']) {
    await page.locator('.console-prompt input').fill(line);
    await page.keyboard.press('Enter');
  }
  await page.waitForFunction(() => game.lives === 9);
  await run(5);
  await page.locator('.mark.edit').nth(1).waitFor();
  await tab('Events');
  await page.getByRole('option', { name: 'edit > game.lives = 9' }).waitFor();
  expect(await page.locator('.event.edit .message').count()).toBe(2);
  await page.getByRole('option', { name: 'edit game.orcs.1.hp = 44' }).click();
  await reaches(101);
  await press('Edits');
  await page.locator('.event.edit').first().waitFor({ state: 'detached' });
});

test('Tab or a click elsewhere makes the edit, Escape takes it back, and a refusal names the path as it is shown', async () => {
  const { page, at, sees, type, hp } = await start();
  await type('game.orcs.1.hp', '44');
  await page.keyboard.press('Tab');
  await at('game.orcs.1.pos.x').and(page.locator('[aria-selected=true]')).waitFor();
  expect(await hp()).toBe(44);
  await type('game.orcs.1.hp', '45');
  await at('game.orcs.0.name').click();
  await until(async () => (await hp()) === 45);
  await type('game.orcs.1.hp', '46');
  await page.keyboard.press('Escape');
  await type('game.orcs.1.pos.x', 'far');
  await page.keyboard.press('Tab');
  await sees('game.orcs.1.pos.x', page.getByRole('alert'));
  expect([await hp(), await page.getByRole('alert').textContent()]).toEqual([45, expect.not.stringContaining('#')]);
});

test('Insert copies the selected row', async () => {
  const { page, at, press } = await start();
  await at('game.orcs.0.name').click();
  await press('Insert a row');
  await page.waitForFunction(() => game.orcs.length === 4);
  expect(await page.evaluate(() => [game.orcs[3].name, game.orcs[3].pos === game.orcs[0].pos])).toEqual(['Ugg', false]);
});

test("the reason for a refusal is in sight, also in a narrow table's last column", async () => {
  const { page, type } = await start({ viewport: { width: 500, height: 900 } });
  await type('game.orcs.2.pos.y', 'far');
  await page.keyboard.press('Enter');
  const { x, width } = await page.getByRole('alert').boundingBox();
  expect([x >= 0, x + width <= 501]).toEqual([true, true]);
});
