import { createRewind } from 'tickback';
import { rewrittenCode } from '../../lib/base/rewritten.js';
import { startKernels } from '../../lib/store/wasm/kernels.js';
import { load } from './load.js';

test("the game's WebAssembly makes every restore incomplete, and its memory is left alone", () => {
  const code = rewrittenCode();
  const before = code.progress();
  expect(startKernels(1024)).toBeDefined();
  expect(code.progress()).toBe(before);

  const game = load(
    'physics.js',
    `const heap = new Uint8Array(new WebAssembly.Memory({ initial: 1 }).buffer);
    exports.step = () => heap[0]++;`,
  );
  expect(code.progress()).not.toBe(code.progress());
  expect(code.progressCause).toBe('WebAssembly memory');
  const rewind = createRewind();
  const frame = rewind.loop(game.step);
  frame();
  frame();
  rewind.seek(0);
  expect(game.step()).toBe(2);
});
