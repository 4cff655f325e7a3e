import { DRIVERS, startCounter } from './counter.js';

describe.each(DRIVERS)('with %s', (driver) => {
  function tenFramesIn() {
    const counter = startCounter(driver);
    counter.run(10);
    return counter;
  }

  test('a pause stops updates and frames until resume', () => {
    const { rewind, history, run } = tenFramesIn();
    rewind.pause();
    expect([run(2), rewind.paused, history.last]).toEqual([[10, 10], true, 10]);
    rewind.resume();
    expect([run(2), rewind.paused, history.last, rewind.discarded]).toEqual([[11, 12], false, 12, undefined]);
  });

  test('seek pauses on its frame, and keeps the later ones', () => {
    const { rewind, history, run } = tenFramesIn();
    rewind.seek(4);
    expect([run(2), rewind.frame, rewind.paused, history.last]).toEqual([[4, 4], 4, true, 10]);
  });

  test('step moves by frames and stops at the ends', () => {
    const { rewind, game } = tenFramesIn();
    const seen = [-3, undefined, 0, -99, 99].map((frames) => (rewind.step(frames), game.n));
    expect([seen, rewind.paused]).toEqual([[7, 8, 8, 0, 10], true]);
  });

  test('a step past the last frame lets one update run', () => {
    const { rewind, history, run } = tenFramesIn();
    rewind.pause();
    rewind.step();
    expect([run(3), rewind.paused, history.last]).toEqual([[11, 11, 11], true, 11]);
  });

  test.each([
    [undefined, [6, 7, 8, 9, 10, 10]],
    [2, [7, 9, 10, 10, 10, 10]],
    [0.5, [5, 6, 6, 7, 7, 8]],
    [1 / 3, [5, 5, 6, 6, 6, 7]],
    [0, [5, 5, 5, 5, 5, 5]],
    [-1, [4, 3, 2, 1, 0, 0]],
    [-1.5, [4, 2, 1, 0, 0, 0]],
  ])('play(%s) moves the playhead with each tick, and stops at the ends', (speed, expected) => {
    const { rewind, history, run } = tenFramesIn();
    rewind.seek(5);
    rewind.play(speed);
    expect([run(6), rewind.paused, history.last]).toEqual([expected, true, 10]);
  });

  test('pause stops a playback that began from live', () => {
    const { rewind, run } = tenFramesIn();
    rewind.play(-1);
    expect(run(2)).toEqual([9, 8]);
    rewind.pause();
    expect(run(2)).toEqual([8, 8]);
  });

  test('rewind, play 15 seconds, rewind again: those seconds are there', () => {
    const { rewind, history, game, run } = tenFramesIn();
    rewind.seek(4);
    rewind.resume();
    game.note = 'second take';
    run(900);
    rewind.seek(500);
    expect([game, history.first, history.last]).toEqual([{ n: 500, note: 'second take' }, 0, 904]);
    expect(history.series('game.n')).toEqual(Array.from({ length: 905 }, (_, n) => n));
  });

  test('a resume from the past keeps the old history in discarded, and load brings it back', () => {
    const { rewind, history, game, run } = tenFramesIn();
    rewind.seek(4);
    rewind.resume();
    game.note = 'slip';
    run(2);
    expect([history.last, rewind.discarded.last, rewind.discarded.get('game.note', 6)]).toEqual([6, 10, '']);
    rewind.load(rewind.discarded);
    expect([game, rewind.frame, rewind.paused]).toEqual([{ n: 10, note: '' }, 10, true]);
    rewind.resume();
    expect([run(1), history.last]).toEqual([[11], 11]);
  });

  test('a pause before the first tick holds the game until resume', () => {
    const { rewind, run } = startCounter(driver);
    rewind.pause();
    rewind.play(-1);
    expect(run(2)).toEqual([0, 0]);
    rewind.resume();
    expect(run(2)).toEqual([1, 2]);
  });
});

test('a pause from inside an update takes hold once its frame is stored', () => {
  const { rewind, history, game, run } = startCounter();
  rewind.loop(() => {
    if (game.n === 1) rewind.pause();
    game.n++;
  });
  expect([run(4), history.series('game.n')]).toEqual([
    [1, 2, 2, 2],
    [0, 1, 2],
  ]);
});
