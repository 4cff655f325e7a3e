import { readRecording } from 'tickback';
import { bytesOf } from '../support/browser.js';
import { usePanel } from './page.js';

const { open } = usePanel();

/**
 * While `window.crawls` is set, the clock leaps at each reading, so a slice of work is one step; and while
 * `window.held` is a list, the turns between slices wait in it. Both must be in place before tickback is loaded.
 */
function slowDown() {
  const [now, later] = [performance.now.bind(performance), setTimeout];
  let leaps = 0;
  performance.now = () => now() + (window.crawls ? (leaps += 20) : leaps);
  window.setTimeout = (run, ms) => later(() => (window.held && !ms ? window.held.push(run) : run()), ms);
  window.release = () => {
    const { held } = window;
    window.held = window.crawls = undefined;
    for (const run of held) run();
  };
}

async function openSlowly() {
  const panel = await open();
  await panel.page.addInitScript(slowDown);
  await panel.page.reload();
  await panel.at('game').waitFor();
  return {
    ...panel,
    hold: () => panel.page.evaluate(() => Object.assign(window, { crawls: true, held: [] }) && undefined),
    release: () => panel.page.evaluate(() => release()),
    bar: (name) => panel.page.getByRole('progressbar', { name }),
  };
}

test('a save shows its progress, can be cancelled, and is made once however often it is asked for', async () => {
  const { page, press, hold, release, bar } = await openSlowly();
  const downloads = [];
  page.on('download', (download) => downloads.push(download));
  await hold();
  await press('Save the recording');
  await press('Cancel');
  await release();
  await bar('Saving the recording').waitFor({ state: 'detached' });

  await page.evaluate(() => run(5));
  await hold();
  await press('Save the recording');
  await press('Save the recording');
  await bar('Saving the recording').waitFor();
  await press('Close the panel');
  const [download] = await Promise.all([page.waitForEvent('download'), release()]);
  expect(readRecording(await bytesOf(download)).get('game.time')).toBe(105);
  expect(downloads).toHaveLength(1);
});

test('opening a file can be cancelled, which leaves the game shown', async () => {
  const { page, press, hold, release, bar, sees } = await openSlowly();
  const buffer = Buffer.from(await page.evaluate(() => [...rewind.save()]));
  const pick = (name) => page.locator('.tools input[type=file]').setInputFiles({ name, mimeType: '', buffer });
  await hold();
  await pick('first.tickback');
  await bar('Opening first.tickback').waitFor();
  await press('Cancel');
  await release();
  await bar('Opening first.tickback').waitFor({ state: 'detached' });
  expect(await page.locator('.notice').count()).toBe(0);
  await pick('second.tickback');
  await sees('Viewing second.tickback');
});

test('why shows its progress, and can be cancelled', async () => {
  const { page, press, expand, hold, release, bar } = await openSlowly();
  await expand('game', 'game.lives');
  await hold();
  await press('Why?');
  await bar('Searching the history').and(page.locator('[aria-valuenow]')).waitFor();
  await press('Cancel');
  await release();
  await bar('Searching the history').waitFor({ state: 'detached' });
  expect(await page.locator('.why').count()).toBe(0);
});

test('a replay shows its progress, and when cancelled leaves the game paused with its history whole', async () => {
  const { page, press, tab, hold, release, bar, button } = await openSlowly();
  await tab('Replay');
  await hold();
  await press('Replay');
  await page.waitForFunction(() => {
    for (const turn of held.splice(0)) turn();
    return rewind.frame > 5 && rewind.frame < 100;
  });
  await bar('Replaying').and(page.locator('[aria-valuenow]')).waitFor();
  await press('Cancel');
  await release();
  await button('Replay').waitFor();
  expect(await page.evaluate(() => [rewind.paused, rewind.frame < 100, rewind.history.last])).toEqual([
    true,
    true,
    100,
  ]);
});

test('a load shows its progress, leaves the game as it was when cancelled, and says so if the game cancels it', async () => {
  const { page, press, run, hold, release, bar, sees } = await openSlowly();
  const buffer = Buffer.from(await page.evaluate(() => [...rewind.save()]));
  const standing = () => page.evaluate(() => [rewind.paused, rewind.history.last, game.time]);
  async function startLoading() {
    await hold();
    await press('Load into the game');
    await page.waitForFunction(() => {
      if (!rewind.paused) for (const turn of held.splice(0)) turn();
      return rewind.paused;
    });
    await bar('Loading old.tickback').and(page.locator('[aria-valuenow]')).waitFor();
  }
  await run(5);
  await page.locator('.tools input[type=file]').setInputFiles({ name: 'old.tickback', mimeType: '', buffer });
  await sees('Viewing old.tickback');

  await startLoading();
  await press('Cancel');
  await release();
  await bar('Loading old.tickback').waitFor({ state: 'detached' });
  expect(await standing()).toEqual([false, 105, 105]);

  await startLoading();
  await page.evaluate(() => rewind.resume());
  await release();
  await sees('The file was not loaded');
  expect(await standing()).toEqual([false, 105, 105]);

  await press('Load into the game');
  await sees('Back to live');
  expect(await standing()).toEqual([true, 100, 100]);
});

test('a console line waits for the one before it, which runs in slices', async () => {
  const { page, tab, hold } = await openSlowly();
  await tab('Console');
  await page.getByRole('combobox', { name: 'Console' }).focus();
  await hold();
  await page.keyboard.type('find game.time < 0\ngame.time\n');
  await page.evaluate(() => (release(), (window.crawls = true)));
  await page.locator('.console-answer').nth(1).waitFor();
  expect(await page.locator('.console-answer').allTextContents()).toEqual([
    'There is no frame where game.time < 0.',
    '100',
  ]);
});
