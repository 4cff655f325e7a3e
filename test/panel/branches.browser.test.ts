import { readRecording } from 'tickback';
import { serveInspector } from 'tickback/node';
import { bytesOf } from '../support/browser.js';
import { until } from '../support/until.js';
import { startCounter } from '../timeline/counter.js';
import { helpersFor, usePanel } from './page.js';

const { browser, open } = usePanel();

/** Each retry pushes the orcs harder, so `x` tells the runs apart. */
async function start(options) {
  const helpers = await open(options);
  const { page, enter, press, reaches, run } = helpers;
  const lanes = page.getByRole('group', { name: 'Branches' }).getByRole('button');
  return {
    ...helpers,
    lanes,
    lists: (...names) => until(async () => `${await lanes.allTextContents()}` === `${names}`, `the lanes are ${names}`),
    x: () => page.evaluate(() => game.orcs[0].pos.x),
    async retry(frame, push, ticks) {
      await enter('Go to frame', `${frame}`);
      await press('Continue from here');
      await page.waitForFunction(() => !rewind.paused);
      await page.evaluate((value) => (untracked.push = value), push);
      await run(ticks);
      await reaches(frame + ticks);
    },
    async download(name) {
      const [download] = await Promise.all([page.waitForEvent('download'), press(name)]);
      return {
        name: download.suggestedFilename(),
        mimeType: 'application/octet-stream',
        buffer: await bytesOf(download),
      };
    },
    async choose(label, file) {
      const [chooser] = await Promise.all([page.waitForEvent('filechooser'), press(label)]);
      await chooser.setFiles(file);
    },
  };
}

test('after two retries the first future is named, kept, saved, compared and switched to', async () => {
  const { page, lanes, lists, retry, enter, press, button, sees, reaches, download, x } = await start();
  await retry(50, 2, 20);
  await retry(40, 3, 30);
  await lists('Branch 2 40–70', 'Branch 1 40–100');

  await lanes.last().click();
  await enter('Name of the branch', '<b>the bug');
  await press('Keep');
  await button('Delete the branch').and(page.locator(':disabled')).waitFor();
  await lists('Branch 2 40–70', '<b>the bug 40–100');
  const { name, buffer } = await download('Save the branch');
  expect([name.includes('the-bug'), readRecording(buffer).get('game.orcs.0.pos.x')]).toEqual([true, 100]);

  await press('Compare');
  await sees('<b>the bug first differs from the history at frame 41.');
  await page.getByRole('option', { name: 'game.orcs.0.pos.x 41 → 43' }).waitFor();
  await press('Step forwards');
  await page.getByRole('option', { name: 'game.orcs.0.pos.x 42 → 46' }).waitFor();

  await lanes.last().click();
  await press('Switch to it');
  await reaches(100);
  expect([await x(), await page.evaluate(() => rewind.discarded.get('game.orcs.0.pos.x'))]).toEqual([100, 130]);
  await page.getByRole('button', { name: 'Branch 2' }).click();
  await press('Delete the branch');
  await page.getByRole('button', { name: 'Branch 2' }).waitFor({ state: 'detached' });
});

test('the keyboard reaches a branch, names it, overlays it and switches to it', async () => {
  const { page, lists, retry, reaches, sees, enter, x } = await start();
  const keys = async (...all) => {
    for (const key of all) await page.keyboard.press(key);
  };
  await retry(50, 2, 20);
  await retry(40, 3, 10);
  await lists('Branch 2 40–70', 'Branch 1 40–100');
  await keys('F9', 't', 'ArrowDown', 'Enter');
  await page.getByLabel('Name of the branch').waitFor();
  await keys('Tab', 'c', 'v', 'b', 'Enter');
  await lists('Branch 2 40–70', 'cvb 40–100');
  await keys('Tab', 'Tab', 'Tab', 'Enter');
  await enter('Add a graph', 'game.orcs.0.pos.x');
  await sees('70other run50', page.getByRole('group', { name: 'game.orcs.0.pos.x' }));
  await page.getByRole('slider').focus();
  await keys('t', 'Enter', 'Escape');
  await page.getByLabel('Name of the branch').waitFor({ state: 'detached' });
  await keys('ArrowDown', 'Enter');
  await page.getByLabel('Name of the branch').waitFor();
  await keys('Tab', 'Tab', 'Enter');
  await reaches(100);
  expect(await x()).toBe(100);
});

test('a double click on Back to live presses nothing else, and no button of the toolbar moves', async () => {
  const { page, retry, enter, button, lists, x } = await start();
  const place = async () => {
    await enter('Go to frame', '20');
    await button('Continue from here').waitFor();
    return Promise.all(['Back to live', 'Continue from here'].map((name) => button(name).boundingBox()));
  };
  const before = await place();
  await retry(50, 2, 20);
  await lists('Branch 1 50–100');
  expect(await place()).toEqual(before);
  await button('Back to live').dblclick({ delay: 60 });
  await page.getByRole('status').getByText('Live', { exact: true }).waitFor();
  expect([await x(), await page.evaluate(() => rewind.paused)]).toEqual([90, false]);
});

test("a replay's result stays while its history does, and clears with it", async () => {
  const { page, tab, press, sees, run, reaches, retry } = await start();
  await tab('Replay');
  await press('Replay');
  await sees('100 frames replayed exactly');
  await press('Back to live');
  await run(5);
  await reaches(105);
  expect(await page.getByText('replayed exactly').count()).toBe(1);
  await retry(50, 2, 1);
  await page.getByText('replayed exactly').waitFor({ state: 'detached' });
});

test('a bookmark is made by mouse or key, is saved in the file, and leads back to its frame', async () => {
  const { page, press, enter, reaches, sees, download, choose, retry, lists } = await start();
  const chips = page.getByRole('list', { name: 'Bookmarks' }).getByRole('listitem');
  await press('Add a bookmark');
  await enter('Note of the bookmark', '<i>it happened here');
  await sees('100 <i>it happened here', chips);
  expect(await page.evaluate(() => rewind.paused)).toBe(false);
  for (const key of ['F9', 'Shift+ArrowLeft', 'b']) await page.keyboard.press(key);
  await page.getByLabel('Note of the bookmark').waitFor();
  await page.keyboard.type('before');
  await page.keyboard.press('Enter');
  await sees('90 before', chips);
  await page.keyboard.press(']');
  await reaches(100);
  await page.keyboard.press('[');
  await reaches(90);
  expect(await page.locator('.mark.bookmark').count()).toBe(2);

  const file = await download('Save the recording');
  await press('Remove the bookmark at frame 90');
  await chips.getByText('before').waitFor({ state: 'detached' });
  await retry(50, 2, 5);
  await lists('Branch 1 50–100<i>it happened here');
  await choose('Open a recording', file);
  await press('90 before');
  await sees('File paused');
  await page.locator('[role=slider][aria-valuenow="90"]').waitFor();
});

test('with a file open, F9 moves the game, and the toolbar says what is true of each', async () => {
  const { page, sees, download, choose } = await start();
  await choose('Open a recording', await download('Save the recording'));
  await sees('Game live');
  for (const [words, paused] of [
    ['Game paused', true],
    ['Game live', false],
  ]) {
    await page.keyboard.press('F9');
    await sees(words);
    await sees('File paused');
    expect(await page.evaluate(() => rewind.paused)).toBe(paused);
  }
});

test('the end of a longer file is in reach of the graphs, and its NaN frames are red', async () => {
  const { page, retry, tab, enter, sees, across, download, choose } = await start();
  await retry(80, NaN, 120);
  const file = await download('Save the recording');
  await retry(10, 1, 10);
  await tab('Graphs');
  await enter('Add a graph', 'game.orcs.0.pos.x');
  await choose('Overlay a file', file);
  const graph = page.getByRole('group', { name: 'game.orcs.0.pos.x' });
  await sees('other run20', graph);
  await page.mouse.move(...(await across(graph.getByRole('img'), 0.99)));
  await sees('other runnot finite', graph);
  await sees('198', page.locator('.graph.scale'));
  await until(() =>
    graph.locator('canvas').evaluate((canvas) => {
      const [red, , blue] = canvas.getContext('2d').getImageData(canvas.width - 9, canvas.height / 3, 1, 1).data;
      return red - blue > 50;
    }),
  );
});

test.each([false, true])(
  "a server's viewer saves and compares a branch, and changes it unless readOnly is %s",
  async (readOnly) => {
    const { rewind, game, run } = startCounter();
    run(30);
    rewind.bookmark('the bug');
    rewind.seek(10);
    rewind.resume();
    game.note = 'second';
    run(5);
    const server = await serveInspector({ readOnly });
    try {
      server.add('one', rewind);
      const { page, press, sees, button } = helpersFor(await browser.open(`${server.url}#match=one`));
      const lane = page.getByRole('button', { name: 'Branch 1 10–30 the bug' });
      await lane.click();
      const [download] = await Promise.all([page.waitForEvent('download'), press('Save the branch')]);
      expect(readRecording(await bytesOf(download)).bookmarks).toEqual([{ frame: 30, note: 'the bug' }]);
      await press('Compare');
      await sees('first differs from the history at frame 11');
      await lane.click();
      await button('Compare').waitFor();
      const changers = ['Switch to it', 'Keep', 'Delete the branch', 'Undo', 'Add a bookmark'];
      expect(await Promise.all(changers.map((name) => button(name).count()))).toEqual(
        changers.map(() => (readOnly ? 0 : 1)),
      );
      if (!readOnly)
        await press('Switch to it').then(() => page.locator('[role=slider][aria-valuenow="30"]').waitFor());
      expect(game.n).toBe(readOnly ? 15 : 30);
      await page.close();
    } finally {
      await server.close();
    }
  },
);
