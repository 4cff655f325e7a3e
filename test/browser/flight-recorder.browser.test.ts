import { createRewind, readRecording } from 'tickback';
import { until } from '../support/until.js';
import { bytesOf, useBrowser } from '../support/browser.js';

const NEVER = 2 ** 30;
const GAME = `
  import { createRewind, readRecording } from 'tickback';
  import { downloadRecording, previousRun, startFlightRecorder } from 'tickback/browser';

  window.errors = [];
  window.start = (label, options, stateEvery) => {
    const rewind = createRewind({ label, maxFrames: 64, stateEvery });
    const game = rewind.track('game', { time: 0, x: 0, noise: new Uint8Array(0) });
    const tick = rewind.loop((fails) => {
      game.x = ++game.time / 7;
      if (fails) throw new RangeError('no such tile');
    });
    const recorder = startFlightRecorder(rewind, { everyMs: ${NEVER}, onError: (error) => errors.push(error.message), ...options });
    const play = (ticks) => { while (ticks-- > 0) tick(false); };
    Object.assign(window, { rewind, game, tick, recorder, play });
  };
  window.previous = async (options) => {
    const run = await previousRun(options);
    const file = run && readRecording(run.bytes);
    return run && { label: run.label, crash: run.crash, first: file.first, last: file.last, lost: file.lost, x: file.get('game.x') };
  };
  window.previousBytes = async () => [...(await previousRun()).bytes];
  window.stored = (store) => new Promise((resolve) => {
    const request = indexedDB.open('tickback');
    request.onsuccess = () => {
      request.result.transaction(store).objectStore(store).getAll().onsuccess = (event) => resolve(event.target.result);
      request.result.close();
    };
  });
  window.downloadRecording = downloadRecording;`;

const { openScript, takeErrors } = useBrowser();

async function openTab(page) {
  const tab = await page.context().newPage();
  await tab.goto(page.url());
  return tab;
}

const isStored = (page, condition) => page.evaluate(`stored('runs').then((runs) => runs.some((run) => ${condition}))`);
const untilStored = (page, condition) => until(() => isStored(page, condition), condition);

/** The browser takes its own time to release the lock of a run that has ended. */
async function untilRunning(page, runs) {
  await until(async () => (await page.evaluate(`navigator.locks.query().then(({ held }) => held.length)`)) === runs);
}

async function reload(page) {
  await page.reload();
  await untilRunning(page, 0);
}

/** Returns a new tab. */
async function kill(page) {
  const session = await page.context().newCDPSession(page);
  const crashed = page.waitForEvent('crash');
  session.send('Page.crash').catch(() => undefined);
  await crashed;
  const next = await openTab(page);
  await untilRunning(next, 0);
  return next;
}

async function downloadBy(page, action) {
  const [download] = await Promise.all([page.waitForEvent('download'), action()]);
  return { name: download.suggestedFilename(), file: readRecording(await bytesOf(download)) };
}

test('a reload stores the last frames, and the next page finds them', async () => {
  const page = await openScript(GAME);
  expect(await page.evaluate(`previous()`)).toBeUndefined();
  await page.evaluate(`start('one'); play(5); recorder.flush().then(() => play(95))`);
  expect(await page.evaluate(`previous()`)).toBeUndefined();
  await reload(page);
  await page.evaluate(`start('two'); play(1); recorder.flush()`);
  expect(await page.evaluate(`previous()`)).toEqual({ label: 'one', first: 37, last: 100, lost: [], x: 100 / 7 });
  expect(await page.evaluate(`previous({ name: 'another game' })`)).toBeUndefined();
});

test('a stored run names its engine, and loads without a key that went in an evicted frame', async () => {
  const page = await openScript(GAME);
  await page.evaluate(`start('one'); play(1); delete game.noise; recorder.flush().then(() => play(200))`);
  await reload(page);
  const file = readRecording(Uint8Array.from(await page.evaluate(`previousBytes()`)));
  expect(file.source.origin.engines).toEqual([{ from: 0, name: expect.stringMatching(/^V8 in Chromium \d+$/) }]);
  const rewind = createRewind();
  const game = rewind.track('game', { time: 0, x: 0, noise: new Uint8Array(0) });
  rewind.load(file);
  expect(game).toStrictEqual({ time: 201, x: 201 / 7 });
});

describe('with stateEvery', () => {
  /** Loads the stored run into a new game, and goes to each of its frames. */
  const visit = (page) =>
    page.evaluate(`previousBytes().then((bytes) => {
      start('visitor');
      const warnings = [];
      console.warn = (message) => warnings.push(message);
      rewind.load(Uint8Array.from(bytes));
      const { first, last, lost } = rewind.history;
      const found = { first, last, lost, paused: rewind.frame, stretches: rewind.history.withoutState().length, wrong: [], warnings };
      for (let frame = first; frame <= last; frame++) if ((rewind.seek(frame), game.x !== frame / 7)) found.wrong.push(frame);
      return found;
    })`);

  test('a reload keeps every frame, over flushes, evictions and a rewind', async () => {
    const page = await openScript(GAME);
    await page.evaluate(`(async () => {
      start('one', {}, 10);
      // The first flush finds state in every frame, and so writes the older format.
      for (const ticks of [1, 14, 3, 70]) await (play(ticks), recorder.flush());
      rewind.seek(83);
      rewind.resume();
      await recorder.flush();
      play(22);
    })()`);
    await reload(page);
    expect(await visit(page)).toEqual({
      first: 50,
      last: 105,
      lost: [],
      paused: 105,
      stretches: 6,
      wrong: [],
      warnings: [],
    });
  });

  test('a crash is stored with the state of its frame', async () => {
    const page = await openScript(GAME);
    await page.evaluate(`start('one', {}, 10); play(25)`);
    await page.addScriptTag({ content: `void Promise.reject(new Error('no such asset'))` });
    await untilStored(page, 'run.crash');
    takeErrors();
    await reload(page);
    expect(await page.evaluate('previous()')).toMatchObject({ crash: { frame: 25 }, last: 25, x: 25 / 7 });
    expect(await visit(page)).toMatchObject({ stretches: 3, wrong: [], warnings: [] });
  });

  test('a tab that is killed as it plays leaves the inputs after its last state', async () => {
    const page = await openScript(GAME);
    // A game at rest would be given its state.
    await page.evaluate(`start('killed', { everyMs: 50 }, 10); play(34); setInterval(play, 1, 10)`);
    await untilStored(page, `run.label === 'killed'`);
    const next = await kill(page);
    const found = await visit(next);
    expect(found).toMatchObject({ lost: [], wrong: [], warnings: [expect.stringContaining('not fully checked')] });
    expect(found.last).toBeGreaterThan(found.paused);
  });
});

test('a killed tab leaves what the timer stored, though the page has replaced its timers', async () => {
  const page = await openScript(GAME);
  await page.evaluate(`window.setInterval = window.setTimeout = () => 0; start('killed', { everyMs: 20 }); play(30)`);
  await untilStored(page, `run.label === 'killed'`);
  const next = await kill(page);
  expect(await next.evaluate(`previous()`)).toMatchObject({ label: 'killed', last: 30, lost: [] });
});

test.each([
  ['an update that throws', `requestAnimationFrame(() => tick(true))`, { frame: 6, message: 'no such tile' }],
  ['a rejected promise', `void Promise.reject(new Error('no such asset'))`, { frame: 5, message: 'no such asset' }],
])('%s is stored at once as the crash', async (_, code, crash) => {
  const page = await openScript(GAME);
  await page.evaluate(`start('one'); play(5); recorder.flush()`);
  await page.addScriptTag({ content: code });
  await untilStored(page, `run.crash`);
  expect(takeErrors()).toEqual([expect.stringContaining(crash.message)]);
  for (const label of ['two', 'three', 'four', 'five', 'six']) {
    await reload(page);
    await page.evaluate(`start('${label}'); play(1); recorder.flush()`);
  }
  expect(await page.evaluate(`previous({ crashed: true })`)).toMatchObject({ label: 'one', last: crash.frame, crash });
  await until(async () => !(await isStored(page, `run.label === 'two'`)));
  expect(await page.evaluate(`stored('runs').then((runs) => runs.length)`)).toBe(5);
});

test('hiding the page stores its frames', async () => {
  const page = await openScript(GAME);
  await page.evaluate(`start('hidden'); play(5); document.dispatchEvent(new Event('visibilitychange'))`);
  await untilStored(page, `run.label === 'hidden'`);
  expect(await page.evaluate(`errors`)).toEqual([]);
});

test('a run is found though its lock is released only after the question', async () => {
  const first = await openScript(GAME);
  const second = await openTab(first);
  await first.evaluate(`start('first'); play(10); recorder.flush()`);
  await untilRunning(second, 1);
  await second.evaluate(`{
    const { locks } = navigator, query = locks.query.bind(locks);
    const answers = [query(), { held: [] }];
    locks.query = async () => answers.shift();
  }`);
  expect(await second.evaluate(`previous()`)).toMatchObject({ label: 'first', last: 10 });
});

test('two tabs keep their own runs, and one that is running is not the previous', async () => {
  const first = await openScript(GAME);
  const second = await openTab(first);
  await first.evaluate(`start('first'); play(10); recorder.flush()`);
  await second.evaluate(`start('second'); play(20); recorder.flush()`);
  await untilRunning(second, 2);
  expect(await second.evaluate(`previous()`)).toBeUndefined();
  await first.evaluate(`play(1); recorder.stop()`);
  await untilRunning(second, 1);
  expect(await second.evaluate(`previous()`)).toMatchObject({ label: 'first', last: 11, lost: [] });
  await second.evaluate(`play(1); recorder.stop()`);
  await untilRunning(first, 0);
  expect(await first.evaluate(`previous()`)).toMatchObject({ label: 'second', last: 21, lost: [] });
});

test('what is stored stays bounded, and follows a resume from the past', async () => {
  const page = await openScript(GAME);
  await page.evaluate(`(async () => {
    start('long');
    for (let count = 0; count < 50; count++) { play(20); await recorder.flush(); }
    rewind.seek(970); game.time = 6999; rewind.resume(); play(1);
    await recorder.stop();
  })()`);
  await untilRunning(page, 0);
  expect(await page.evaluate(`stored('pieces').then((pieces) => pieces.length)`)).toBeLessThan(25);
  expect(await page.evaluate(`previous()`)).toMatchObject({ first: 937, last: 971, lost: [], x: 1000 });
});

test('a refused quota is reported once, and the run is whole once there is room', async () => {
  const page = await openScript(GAME);
  const session = await page.context().newCDPSession(page);
  await session.send('Storage.overrideQuotaForOrigin', { origin: new URL(page.url()).origin, quotaSize: 30_000 });
  await page.evaluate(`(async () => {
    start('full');
    for (let count = 0; count < 3; count++) {
      game.noise = crypto.getRandomValues(new Uint8Array(65_536));
      play(1);
      await recorder.flush();
    }
  })()`);
  expect(await page.evaluate(`[errors, game.time]`)).toEqual([[expect.stringMatching(/IndexedDB \(.*quota/i)], 3]);
  await session.send('Storage.overrideQuotaForOrigin', { origin: new URL(page.url()).origin });
  await page.evaluate(`play(1); recorder.stop()`);
  await untilRunning(page, 0);
  expect(await page.evaluate(`previous()`)).toMatchObject({ first: 0, last: 4, lost: [] });
});

describe('a run that is removed from IndexedDB', () => {
  const clearStores = (names) => (page) =>
    page.evaluate(`new Promise((resolve) => (indexedDB.open('tickback').onsuccess = ({ target: { result } }) => {
      const transaction = result.transaction(${JSON.stringify(names)}, 'readwrite');
      for (const name of transaction.objectStoreNames) transaction.objectStore(name).clear();
      transaction.oncomplete = () => resolve(result.close());
    }))`);
  const deleteDatabase = (page) =>
    page.evaluate(`new Promise((resolve) => (indexedDB.deleteDatabase('tickback').onsuccess = () => resolve()))`);
  async function clearSiteData(page) {
    const session = await page.context().newCDPSession(page);
    await session.send('Storage.clearDataForOrigin', { origin: new URL(page.url()).origin, storageTypes: 'indexeddb' });
  }

  test.each([
    ['both stores are cleared', clearStores(['runs', 'pieces'])],
    ['the records are cleared', clearStores(['pieces'])],
    ['the database is deleted', deleteDatabase],
    ["the site's data is cleared", clearSiteData],
  ])('is written anew when %s, in a pause and in play, with one report', async (_, harm) => {
    const page = await openScript(GAME);
    await page.evaluate(`start('one'); play(30); recorder.flush()`);
    await harm(page);
    await page.evaluate(`recorder.flush()`);
    expect([await isStored(page, `run.label === 'one'`), await page.evaluate(`errors.length`)]).toEqual([true, 1]);
    await harm(page);
    await page.evaluate(`play(10); recorder.stop()`);
    await untilRunning(page, 0);
    expect(await page.evaluate(`previous()`)).toMatchObject({ label: 'one', first: 0, last: 40, lost: [] });
    expect(await page.evaluate(`errors`)).toEqual([expect.stringContaining('was removed from IndexedDB')]);
  });

  test('is noticed by the timer', async () => {
    const page = await openScript(GAME);
    await page.evaluate(`start('one', { everyMs: 20 }); play(30); recorder.flush()`);
    await clearStores(['runs', 'pieces'])(page);
    await until(() => page.evaluate(`errors.length > 0`));
    expect(await isStored(page, `run.label === 'one'`)).toBe(true);
  });
});

test('a connection that is closed without a word is opened again, and no frame is lost', async () => {
  const page = await openScript(GAME);
  await page.evaluate(`{
    const { transaction } = IDBDatabase.prototype;
    IDBDatabase.prototype.transaction = function (...args) { return transaction.apply((window.connection = this), args); };
    start('one'); play(30); recorder.flush();
  }`);
  await page.evaluate(`connection.close(); play(10); recorder.stop()`);
  await untilRunning(page, 0);
  expect(await page.evaluate(`previous()`)).toMatchObject({ first: 0, last: 40, lost: [] });
});

test('the hotkey downloads a file that opens in Node', async () => {
  const page = await openScript(GAME, { body: '<input>' });
  await page.evaluate(`start('niveau é', { name: 'cave', hotkey: 'Shift+D' }); play(40)`);
  let downloads = 0;
  page.on('download', () => downloads++);
  await page.keyboard.press('d');
  await page.press('input', 'Shift+D');
  await page.locator('input').blur();
  const { name, file } = await downloadBy(page, () => page.keyboard.press('Shift+D'));
  expect([name, downloads]).toEqual([expect.stringMatching(/^cave-20[-\dT]+\.tickback$/), 1]);
  expect([file.label, file.series('game.x')]).toEqual(['niveau é', Array.from({ length: 41 }, (_, time) => time / 7)]);
});

test('F8 is the default, and downloadRecording takes a name', async () => {
  const page = await openScript(GAME);
  await page.evaluate(`start('one'); play(3)`);
  expect((await downloadBy(page, () => page.keyboard.press('F8'))).file.last).toBe(3);
  const { name, file } = await downloadBy(page, () => page.evaluate(`downloadRecording(rewind, 'bug 12.tickback')`));
  expect([name, file.last]).toEqual(['bug 12.tickback', 3]);
});
