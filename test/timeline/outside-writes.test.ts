import { createRewind } from 'tickback';
import { VARIABLES } from './variables.js';

describe.each(Object.keys(VARIABLES).flatMap((way) => [true, false].map((outsideWrites) => [way, outsideWrites])))(
  'under %s, with outsideWrites: %s,',
  (way: string, outsideWrites: boolean) => {
    function twoFramesIn() {
      const rewind = createRewind({ outsideWrites });
      const box = VARIABLES[way](rewind);
      const tick = rewind.loop(() => box.value++);
      tick();
      tick();
      return { rewind, box, tick, series: () => rewind.history.series('game.value') };
    }

    test('a write between updates belongs to the next frame', () => {
      const { rewind, box, tick, series } = twoFramesIn();
      box.value = 50;
      expect(series()).toEqual([0, 1, 2]);
      tick();
      rewind.seek(2);
      expect([box.value, series()]).toEqual([2, [0, 1, 2, 51]]);
    });

    test('a pending write is hidden by seek, and comes back on a resume from the last frame', () => {
      const { rewind, box, tick, series } = twoFramesIn();
      box.value = 50;
      expect([2, 0, 2].map((frame) => (rewind.seek(frame), box.value))).toEqual([2, 0, 2]);
      rewind.resume();
      expect(box.value).toBe(50);
      tick();
      expect(series()).toEqual([0, 1, 2, 51]);
    });

    test('a pending write does not follow a resume from the past', () => {
      const { rewind, box, tick, series } = twoFramesIn();
      box.value = 50;
      rewind.seek(1);
      rewind.resume();
      tick();
      expect(series()).toEqual([0, 1, 2]);
    });

    test('an edit in a pause is dropped by seek', () => {
      const { rewind, box, tick, series } = twoFramesIn();
      rewind.pause();
      box.value = 50;
      rewind.seek(2);
      rewind.resume();
      tick();
      expect(series()).toEqual([0, 1, 2, 3]);
    });

    test.each([1, 2])('an edit in a pause on frame %i is kept by resume, and replays', (frame) => {
      const { rewind, box, tick, series } = twoFramesIn();
      rewind.seek(frame);
      box.value = 50;
      rewind.resume();
      tick();
      expect(series().slice(frame)).toEqual([frame, 51]);
      expect(rewind.replay()).toEqual({ ok: true, frames: frame + 1 });
    });

    test('an edit on the last frame wins over an older pending write', () => {
      const { rewind, box } = twoFramesIn();
      box.value = 50;
      rewind.seek(2);
      box.value = 70;
      rewind.resume();
      expect(box.value).toBe(70);
    });
  },
);

test('a pending write to a bound variable comes back', () => {
  const rewind = createRewind();
  let lives = 3;
  rewind.bind(
    'lives',
    () => lives,
    (value) => (lives = value),
  );
  rewind.record();
  lives = 2;
  rewind.seek(0);
  expect(lives).toBe(3);
  rewind.resume();
  expect(lives).toBe(2);
});
