import { promiseHooks } from 'node:v8';
import { createRewind } from 'tickback';
import { rewrittenCode } from '../../lib/base/rewritten.js';
import { rewrite } from '../../lib/rewrite/rewrite.js';
import { generate } from './generate.js';
import './load.js';

const FIRST_SEED = Number(process.env.TICKBACK_SEED ?? 1);
const RUNS = Number(process.env.TICKBACK_RUNS ?? 150);
/** Enough for a program's waits to end. */
const SETTLING_MICROTASKS = 200;
const seeds = (count) => Array.from({ length: count }, (_, index) => FIRST_SEED + index);

/** An error's message quotes the code, so only its kind is compared. */
function show(value) {
  if (typeof value === 'function') return `function ${value.name}/${value.length}`;
  if (Object(value) !== value) return String(value);
  return value instanceof Error ? value.name : `{${Reflect.ownKeys(value).map(String)}}`;
}

function rewritten(source) {
  const { code, warnings } = rewrite(source, { file: 'generated.js', sourceType: 'commonjs' });
  expect(warnings).toEqual([]);
  expect(code.split('\n')).toHaveLength(source.split('\n').length);
  return code;
}

/** Returns its `step`, which returns what has been logged since the last call. */
function start(code) {
  const lines = [];
  const log = (value) => (lines.push(show(value)), value);
  const step = new Function('log', code)(log);
  return () => (step(), lines.splice(0));
}

/** A step runs in each microtask, so a callback that comes one microtask late changes the order. */
async function outcomeOf(code) {
  // The programs leave promises rejected, which would fail the test.
  const promises = [];
  const stopListing = promiseHooks.onInit((promise) => promises.push(promise));
  const step = start(code);
  const lines = [];
  for (let count = 0; count < 8; count++) lines.push(...(await step()));
  for (let count = 0; count < SETTLING_MICROTASKS; count++) await null;
  stopListing();
  for (const promise of promises) promise.catch(() => {});
  return lines;
}

test('a generated program does what it did, in the same order', async () => {
  let lines = 0;
  for (const seed of seeds(RUNS)) {
    const source = generate(seed);
    const expected = await outcomeOf(source);
    expect({ seed, lines: await outcomeOf(rewritten(source)) }).toEqual({ seed, lines: expected });
    lines += expected.length;
  }
  expect(lines / RUNS).toBeGreaterThan(50);
});

test('a generated program goes on from a restored frame as it did the first time', () => {
  const warn = jest.spyOn(console, 'warn').mockImplementation(() => {});
  for (const seed of seeds(RUNS)) {
    // The earlier programs are no part of this one.
    (rewrittenCode()!.reports as unknown[]).length = 0;
    const step = start(rewritten(generate(seed, true)));
    step();
    const rewind = createRewind();
    let lines;
    const frame = rewind.loop(() => void (lines = step()));
    const play = (frames) => Array.from({ length: frames }, () => (frame(), lines));
    const expected = play(8);
    expect({ seed, ...rewind.replay() }).toMatchObject({ seed, ok: true });
    for (const at of [5, 2, 0]) {
      rewind.seek(at);
      rewind.resume();
      expect({ seed, lines: play(8 - at) }).toEqual({ seed, lines: expected.slice(at) });
    }
    rewind.dispose();
  }
  warn.mockRestore();
});
