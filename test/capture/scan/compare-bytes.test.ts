import { createRewind } from 'tickback';

// Long enough for the kernel, which takes it in three pieces and leaves a rest.
const WORDS = 20_000;

test('scattered words and runs of a large typed array come back, from an update and from between two', () => {
  const rewind = createRewind();
  const { grid } = rewind.track('game', { grid: new Int32Array(WORDS) });
  const tick = rewind.loop((frame: number) => {
    for (let at = frame % 3; at < WORDS; at += 7 + (frame % 2)) grid[at] += frame;
  });
  const grids = [grid.join()];
  tick(1);
  grids.push(grid.join());
  for (let frame = 2; frame <= 8; frame++) {
    grid.fill(-frame, 8190 - frame, 8300);
    for (const at of [0, 63, 64, 16_383 + frame, WORDS - 1]) grid[at] = frame * 1000;
    tick(frame);
    grids.push(grid.join());
  }
  expect([8, 0, 5, 4, 1, 7, 2, 3, 6].filter((frame) => (rewind.seek(frame), grid.join() !== grids[frame]))).toEqual([]);
  expect(rewind.replay()).toEqual({ ok: true, frames: 8 });
});
