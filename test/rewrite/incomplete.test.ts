import { createRewind } from 'tickback';
import { rewrittenCode } from '../../lib/base/rewritten.js';
import { load } from './load.js';

const code = rewrittenCode();

/** Whether a restore of the frame before an action would be complete after it. */
async function isCompleteAfter(action) {
  code.progress();
  const before = code.progress();
  await action();
  return code.progress() === before;
}

const game = load(
  'src/level.js',
  `let open, score = 0;
  function* script() { yield 1; yield 2; }
  const running = script();
  exports.plain = () => { score++; for (const each of script()) score += each; };
  exports.quick = async () => { await null; };
  exports.wait = () => void (async () => { await new Promise((resolve) => (open = resolve));
    score += 10; })();
  exports.then = () => void new Promise((resolve) => (open = resolve)).then(() =>
    score--);
  exports.open = () => open();
  exports.next = () => void running.next();
  exports.cheat = () => eval('score = 99');`,
);

test('work that starts and ends within a frame leaves a restore complete', async () => {
  expect(await isCompleteAfter(game.plain)).toBe(true);
  expect(await isCompleteAfter(game.quick)).toBe(true);
});

test.each(['wait', 'then'])(
  '%s makes it incomplete when it starts and when it ends, but not meanwhile',
  async (start) => {
    expect(await isCompleteAfter(game[start])).toBe(false);
    expect(await isCompleteAfter(game.plain)).toBe(true);
    expect(await isCompleteAfter(game.open)).toBe(false);
    expect(code.progressCause).toContain('await');
  },
);

test('so does a step of a generator, and a file that loads', async () => {
  for (let count = 0; count < 3; count++) expect(await isCompleteAfter(game.next)).toBe(false);
  expect(await isCompleteAfter(() => load('src/boss.js', 'let hp = 1;'))).toBe(false);
  expect(code.progressCause).toBe('the loading of src/boss.js');
});

test.each([
  ['wait', 7],
  ['then', 9],
])('why names the line that wrote a variable after a %s', async (start, line) => {
  const warn = jest.spyOn(console, 'warn').mockImplementation(() => {});
  const rewind = createRewind();
  const frame = rewind.loop(() => {});
  game[start]();
  frame();
  await game.open();
  frame();
  frame();
  expect(rewind.why('files.level.score')).toMatchObject({
    frame: 2,
    stack: expect.stringContaining(`level.js:${line}:`),
  });
  rewind.dispose();
  warn.mockRestore();
});

test('an eval is a blind spot once it has run, and no later restore is complete', async () => {
  const warn = jest.spyOn(console, 'warn').mockImplementation(() => {});
  const rewind = createRewind();
  const frame = rewind.loop(game.plain);
  frame();
  const unchecked = () => rewind.replay().unchecked?.filter(({ cause }) => cause === 'unrewritten') ?? [];
  expect(unchecked()).toEqual([]);
  game.cheat();
  expect(unchecked()).toMatchObject([{ message: expect.stringContaining('eval at src/level.js:12') }]);
  expect(await isCompleteAfter(() => {})).toBe(false);
  expect(code.progressCause).toBe('eval at src/level.js:12');
  warn.mockRestore();
});
