import { createRewind } from 'tickback';
import { collectWarnings } from '../../base/refusals.js';

const warnings = collectWarnings();
const MAX_BYTES = 2 ** 22;
const OPTIONS = { ignore: ['mesh'], opaque: (value) => value.isOpaque };

/** Replaces the game's only actor in each frame, and returns how many frames the history then has. */
function framesKept(spawn: (tick: number) => unknown, ticks = 300): number {
  const rewind = createRewind({ maxBytes: MAX_BYTES });
  const game = rewind.track('game', { actor: null as unknown }, OPTIONS);
  for (let tick = 0; tick < ticks; tick++) {
    game.actor = spawn(tick);
    rewind.record();
  }
  return rewind.history.last - rewind.history.first + 1;
}

const SIZE = 2 ** 16;
const bytes = (length = SIZE) => new Uint8Array(length);

test.each([
  ['an ignored key', () => ({ mesh: bytes() })],
  ['something deep in an ignored key', () => ({ mesh: { parts: new Map([[1, { data: bytes() }]]) } })],
  ['a long list in an ignored key', () => ({ mesh: Array.from({ length: 64 }, () => bytes(SIZE / 64)) })],
  ['an ignored string', (tick) => ({ mesh: `${tick}`.padEnd(SIZE) })],
  ['an opaque object', () => ({ isOpaque: true, pixels: bytes() })],
  ['the rest of a buffer', () => bytes().subarray(0, 8)],
  ['many objects of one frame', () => Array.from({ length: 32 }, () => ({ mesh: bytes(SIZE / 32) }))],
])('what a despawned object holds through %s counts against maxBytes', (_, spawn) => {
  const kept = (framesKept(spawn) * SIZE) / MAX_BYTES;
  expect(kept).toBeLessThan(1.25);
  expect(kept).toBeGreaterThan(0.5);
  expect(warnings).toEqual([]);
});

test('what all the despawned objects share counts once', () => {
  const atlas = { pixels: bytes(2 ** 19) };
  const text = 'x'.repeat(SIZE);
  expect(framesKept(() => ({ mesh: { atlas, text, frames: Array(100).fill(atlas) } }))).toBe(300);
  expect(warnings).toEqual([]);
});

test('one large asset that is dropped does not empty the history', () => {
  const level = { isOpaque: true, data: bytes(MAX_BYTES * 2) };
  expect(framesKept((tick) => (tick < 200 ? level : null))).toBe(300);
});

test.each([
  ['game.actor.mesh', () => ({ mesh: bytes(MAX_BYTES / 2) })],
  ['game.actor.head', () => ({ head: bytes(MAX_BYTES / 2).subarray(0, 8) })],
])('memory that is too large to count gets one warning, which names %s', (path, spawn) => {
  framesKept(spawn, 20);
  expect(warnings).toEqual([expect.stringContaining(`such as ${path} in frame`)]);
});

test('measuring runs no getter', () => {
  const get = jest.fn();
  const guarded = (owner, key) => Object.defineProperty(owner, key, { get, enumerable: true });
  framesKept(() => [guarded({}, 'mesh'), { mesh: guarded({ list: guarded([], 0) }, 'size') }], 3);
  expect(get).not.toHaveBeenCalled();
});
