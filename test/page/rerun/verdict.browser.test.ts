import { useBrowser } from '../../support/browser.js';
import { advance } from '../../support/held-time.js';
import { until } from '../../support/until.js';
import { expectExact, launchOf, RECORDER_TAG, resultOf, saved, useSites } from '../site.js';
import { filesOf, FIX, play, record } from '../small-game.js';

const browser = useBrowser();
const serve = useSites();

const recordings = {};
async function recording(name, files = filesOf(), options = {}) {
  recordings[name] ??= await record(browser, await serve(files), options);
  browser.takeErrors();
  return recordings[name];
}
const calm = () => recording('calm');
const crashed = () => recording('crashed', filesOf(), { crashes: true });

async function run(file, files, { compare = true, ...options } = {}) {
  const site = await serve(files, { launch: launchOf(file, 'test', { compare }) });
  const result = await resultOf(await browser.open(site.url, options));
  browser.takeErrors();
  return result;
}

describe('a crash', () => {
  test('fails with its error, and passes once it is fixed', async () => {
    const error = {
      frame: 31,
      name: 'TypeError',
      message: expect.stringContaining('left'),
      stack: expect.stringContaining('game.js:13'),
    };
    expect(await run(await crashed(), filesOf())).toMatchObject({ ok: false, errors: [error], divergence: undefined });
    const fixed = await run(await crashed(), filesOf([FIX]));
    expect(fixed).toMatchObject({
      ok: true,
      frame: 31,
      comparedUpTo: 30,
      warnings: ['game.js has changed since the recording.'],
    });
  });

  test.each([
    [
      'a rejection',
      ['if (bomb) bomb.fuse.left--;', 'if (bomb) Promise.resolve(bomb).then(({ fuse }) => fuse.left--);'],
    ],
    [
      'an error that the engine catches and prints',
      ['    update();', 'try { update(); } catch (error) { return console.error(error); }'],
    ],
  ])('may be %s', async (name, change) => {
    const file = await recording(name, filesOf([change]), { crashes: true });
    expect(await run(file, filesOf([change]))).toMatchObject({ ok: false, errors: [{ name: 'TypeError' }] });
    expect(await run(file, filesOf([change, FIX]))).toMatchObject({ ok: true, errors: [] });
  });

  test('is not taken for fixed by a change that takes another course', async () => {
    const files = filesOf([FIX, ['speed = 2', 'speed = 3']]);
    const divergence = { frame: 11, message: 'An animation frame drew something else than in the recording.' };
    expect(await run(await crashed(), files)).toMatchObject({ ok: false, frame: 11, comparedUpTo: 10, divergence });
    expect(await run(await crashed(), files, { compare: false })).toMatchObject({
      ok: true,
      frame: 31,
      comparedUpTo: -1,
    });
  });
});

test('a log survives more random numbers at the start, another listener and another timer', async () => {
  const added = `Math.random(); addEventListener('keydown', () => Math.random()); setInterval(() => Math.random(), 40);`;
  expectExact(await run(await calm(), filesOf([['let x = 0,', `${added} let x = 0,`]])));
});

test('a changed asset, another build, another browser and another pixel ratio are each named', async () => {
  const tagged = (build) => filesOf([], { tag: RECORDER_TAG.replace('src', `data-build="${build}" src`) });
  const files = { ...tagged('1.1'), 'level.json': '{ "floor": 20, "name": "" }' };
  const result = await run(await recording('built', tagged('1.0')), files, {
    deviceScaleFactor: 2,
    userAgent: 'Gecko Firefox/140.0',
  });
  expectExact(result);
  expect(result.warnings).toEqual([
    expect.stringMatching(/^It was recorded in Chrome \d+, and runs in Firefox 140\.$/),
    'It was recorded at the pixel ratio 1, and runs at the pixel ratio 2.',
    'level.json has changed since the recording.',
    'It was recorded on the build 1.0, and runs on the build 1.1.',
  ]);
});

test('a cut log runs as far as it goes', async () => {
  const padded = filesOf([['frame++;', 'frame++; crypto.randomUUID();']]);
  const file = await recording('padded', padded);
  const result = await run(file.subarray(0, file.length - 100), padded);
  expect(result).toMatchObject({ ok: true, warnings: [expect.stringContaining('The log is cut short')] });
  expect(result.frames).toBeGreaterThan(0);
  expect(result.frames).toBeLessThan(30);
});

test.each([
  ['MISSING_ASSET', 'cannot load level.json', () => ({ ...filesOf(), 'level.json': undefined })],
  ['NO_RECORDER', 'tickback.record.js', () => filesOf([], { tag: '' })],
  [
    'OTHER_GAME',
    'titled "Dot" and this one "Chess"',
    () => ({
      'index.html': filesOf([], { title: 'Chess' })['index.html'].replace('<script src="game.js"></script>', ''),
    }),
  ],
])('%s is refused with its cause', async (code, message, files) => {
  const { ok, refusal } = await run(await calm(), files());
  expect([ok, refusal]).toEqual([false, { code, message: expect.stringContaining(message) }]);
});

test('an answer that the page never asks for is a divergence', async () => {
  const { divergence } = await run(await calm(), filesOf([[`fetch('level.json')`, 'new Promise(() => {})']]));
  expect(divergence.message).toBe('The recording had an answer to asset level.json, which this run has not asked for.');
});

test('an asset that never comes ends the run', async () => {
  const delay = (name) => (name === 'level.json' ? 600_000 : 0);
  const site = await serve(filesOf(), { launch: launchOf(await calm()), delay });
  const { refusal } = await resultOf(await browser.open(site.url));
  expect(refusal).toEqual({ code: 'STALLED', message: expect.stringContaining('has waited in vain for level.json') });
});

test('a refused sound is no error, and an error that the game outlived does not hide its crash', async () => {
  const noisy = filesOf([
    [
      'let x = 0,',
      `Promise.reject(new DOMException('no gesture', 'NotAllowedError')); setTimeout(() => adverts.show()); let x = 0,`,
    ],
  ]);
  const page = await browser.open((await serve(noisy)).url, { holdTime: true });
  await advance(page, 1);
  await until(() => browser.takeErrors().join().includes('adverts'));
  await advance(page, 400, { isQuick: true });
  await play(page, { crashes: true });
  const { errors } = await run(await saved(page), noisy);
  expect(errors.map(({ name }) => name)).toEqual(['ReferenceError', 'TypeError']);
});

test("a game may give the platform's names to its own globals", async () => {
  const names = 'Text Node Element Event Request Response Blob Storage Document history'.split(' ');
  const files = filesOf([
    [
      'let x = 0,',
      `let ${names.map((name) => `${name} = {}`)}; const hud = document.body.appendChild(document.createTextNode('')); let x = 0,`,
    ],
    ['frame++;', 'hud.data = ++frame;'],
  ]);
  const page = await browser.open((await serve(files)).url, { holdTime: true });
  await play(page);
  const site = await serve(files, { launch: launchOf(await saved(page), 'view') });
  expectExact(await resultOf(await browser.open(site.url)));
});
