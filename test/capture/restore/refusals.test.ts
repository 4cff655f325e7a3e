import { collectWarnings } from '../../base/refusals.js';
import { start } from '../ways-in.js';

const warnings = collectWarnings();
const growable = (Type) => new Type(8, { maxByteLength: 32 });

test('a shared buffer that has grown gets its old bytes, zeros after them, and a warning', () => {
  const buffer = growable(SharedArrayBuffer);
  const { rewind, game, frame } = start('track', { tiles: new Uint8Array(buffer).fill(1) });
  frame(() => [buffer.grow(10), game.tiles.fill(2)]);
  rewind.seek(0);
  expect([...game.tiles]).toEqual([1, 1, 1, 1, 1, 1, 1, 1, 0, 0]);
  expect(warnings).toEqual([expect.stringMatching(/game\.tiles .*another length/)]);
});

test('a resizable buffer is resized, with no warning', () => {
  const buffer = growable(ArrayBuffer);
  const { rewind, game, frame } = start('track', { tiles: new Uint8Array(buffer) });
  frame(() => buffer.resize(10));
  rewind.seek(0);
  expect([game.tiles.length, warnings]).toEqual([8, []]);
});

test('a view of the end of a buffer that has grown is named', () => {
  const buffer = growable(ArrayBuffer);
  const { rewind, frame } = start('track', { tail: new Uint8Array(buffer, 4) });
  frame(() => buffer.resize(10));
  rewind.seek(0);
  expect(warnings).toEqual([expect.stringContaining('game.tail')]);
});

test('each object that refuses is told of once, with its own cause, whenever it first refuses', () => {
  const state = { early: { n: 0 }, late: { n: 0 }, pixels: new Uint8Array(4) };
  const { rewind, frame } = start('track', state);
  frame(() => Object.freeze(Object.assign(state.early, { n: 1 })));
  frame(() => Object.freeze(Object.assign(state.late, { n: 1 })));
  rewind.seek(1);
  structuredClone(state.pixels.buffer, { transfer: [state.pixels.buffer] });
  for (const at of [0, 1, 0]) rewind.seek(at);
  expect(warnings).toEqual([
    expect.stringMatching(/: game\.late could .*frozen/),
    expect.stringMatching(/: game\.early could .*frozen/),
    expect.stringMatching(/: game\.pixels could .*detached/),
  ]);
});

test('many objects with one cause share a line', () => {
  const rocks = Array.from({ length: 20 }, () => ({ n: 0 }));
  const { rewind, frame } = start('track', rocks);
  frame(() => rocks.forEach((rock) => Object.freeze(Object.assign(rock, { n: 1 }))));
  rewind.seek(0);
  expect(warnings).toEqual([expect.stringContaining('and 15 more')]);
});
