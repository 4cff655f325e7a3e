import { createRewind, readRecording } from 'tickback';
import { runSync } from '../../lib/base/task.js';
import { runTask } from '../../lib/console/run.js';
import { sessionOf } from '../../lib/console/create-console.js';
import { commandsOf } from '../../lib/inspector/live/commands.js';
import { Game } from '../../lib/inspector/live/game.js';
import { internalsOf } from '../../lib/rewind/internals.js';
import { snapshot, differenceBetween } from '../support/snapshot.js';

/** Large enough for a fork to take several steps. */
function begin(way = 'track', ticks = 12) {
  const rewind = createRewind({ seed: 1 });
  const state = { n: 0, camera: 0, orcs: [], rocks: Array.from({ length: 4200 }, (_, id) => ({ id })) };
  const game = rewind[way]('game', state);
  const tick = rewind.loop(() => game.orcs.push({ born: ++game.n }));
  const run = (count) => Array.from({ length: count }, () => tick());
  run(ticks);
  return { rewind, state, game, run, internals: internalsOf(rewind, 'a test') };
}

/** Runs the steps to the end, with `between` after each. Returns how often that was. */
function interleave(steps, between) {
  let count = 0;
  while (!steps.next().done) between(count++);
  return count;
}

const started = (steps, count = 1) => (Array.from({ length: count }, () => steps.next()), steps);
const givesWay = (steps) => expect(() => runSync(steps)).toThrow(expect.objectContaining({ code: 'CANCELLED' }));
const standing = ({ paused, frame, history, discarded }) => [paused, frame, history.last, discarded?.last];

describe.each(['track', 'proxy'])('under %s', (way) => {
  test('a resume in slices records what is written between them, as an input', () => {
    const { rewind, game, run, internals } = begin(way);
    rewind.seek(5);
    const count = interleave(internals.resume(), () => (run(1), game.camera++, game.rocks[0].id++, game.rocks.pop()));
    expect(count).toBeGreaterThan(1);
    expect(standing(rewind)).toEqual([false, 5, 5, 12]);
    run(2);
    const at = (frame) =>
      ['camera', 'rocks.0.id', 'rocks.length'].map((key) => rewind.history.get(`game.${key}`, frame));
    expect([at(5), at(6)]).toEqual([
      [0, 0, 4200],
      [count, count, 4200 - count],
    ]);
    expect(rewind.replay().ok).toBe(true);
  });

  test('an undo in slices brings back the very objects, and sets aside the ticks made meanwhile', () => {
    const { rewind, state, game, run, internals } = begin(way);
    const expected = snapshot(state);
    rewind.seek(5);
    rewind.resume();
    const count = interleave(internals.undoResume(), (at) => (run(1), game.camera++, (game.rocks[at].mark = 1)));
    expect(standing(rewind)).toEqual([true, 12, 12, 5 + count]);
    expect(differenceBetween(expected, snapshot(state))).toBeUndefined();
    expect(rewind.replay().ok).toBe(true);
  });

  test('a load in slices ends as one in a piece does, whatever the paused game writes meanwhile', () => {
    const file = readRecording(begin(way, 20).rewind.save());
    const { rewind, state, game, run, internals } = begin(way, 3);
    const [list, rock] = [state.rocks, state.rocks[7]];
    const frames = new Set();
    interleave(
      internals.load(file, (frame) => void frames.add(frame)),
      (at) => at % 1000 === 0 && (run(1), game.camera++, (game.rocks[7].id = -at), game.orcs.pop()),
    );
    expect([standing(rewind), frames.size]).toEqual([[true, 20, 20, 3], 21]);
    expect(state).toEqual(file.get('game'));
    expect([state.rocks === list, state.rocks[7] === rock]).toEqual([true, true]);
    expect(rewind.replay().ok).toBe(true);
  });
});

describe('a resume in slices', () => {
  test.each([
    ['a seek', (rewind) => rewind.seek(3), [true, 3, 12, undefined]],
    ['a seek to the same frame', (rewind) => rewind.seek(5), [true, 5, 12, undefined]],
    ['a pause', (rewind) => rewind.pause(), [true, 5, 12, undefined]],
    ['playback', (rewind) => rewind.play(), [true, 5, 12, undefined]],
    ['another resume', (rewind) => rewind.resume(), [false, 5, 5, 12]],
    ['dispose', (rewind) => rewind.dispose(), [false, -1, -1, undefined]],
  ])('gives way to %s', (_, act, expected) => {
    const { rewind, internals } = begin();
    rewind.seek(5);
    const steps = started(internals.resume());
    act(rewind);
    givesWay(steps);
    expect(standing(rewind)).toEqual(expected);
  });

  test("does not give way to a tool's edit, nor to a second resume in slices", () => {
    const { rewind, game, internals } = begin();
    rewind.seek(5);
    const [first, second] = [started(internals.resume()), started(internals.resume())];
    commandsOf(Game.of(rewind, internals), {}).set({ path: 'game.camera', text: '4' });
    runSync(first);
    givesWay(second);
    expect([standing(rewind), game.camera]).toEqual([[false, 5, 5, 12], 4]);
  });

  test('stops playback, and so goes on from the frame that it was asked at', () => {
    const { rewind, run, internals } = begin();
    rewind.seek(5);
    rewind.play();
    interleave(internals.resume(), () => run(1));
    expect(standing(rewind)).toEqual([false, 5, 5, 12]);
  });
});

test('of two undos at once, the second gives way', () => {
  const { rewind, internals } = begin();
  rewind.seek(5);
  rewind.resume();
  const [first, second] = [started(internals.undoResume()), started(internals.undoResume())];
  runSync(first);
  givesWay(second);
  expect(standing(rewind)).toEqual([true, 12, 12, 5]);
});

describe('a load in slices', () => {
  const file = readRecording(begin('track', 20).rewind.save());
  const loadOf = ({ internals }, recording = file) => internals.load(recording, () => undefined);

  test.each([0, 0.3, 0.6, 0.9, 1])('cancelled at %d of the way leaves the game live and as it was', (share) => {
    const count = interleave(loadOf(begin()), () => undefined);
    const it = begin();
    const expected = snapshot(it.state);
    started(loadOf(it), Math.max(1, Math.floor(count * share))).return(undefined);
    expect(standing(it.rewind)).toEqual([false, 12, 12, undefined]);
    expect(differenceBetween(expected, snapshot(it.state))).toBeUndefined();
    it.run(2);
    expect(it.rewind.replay()).toEqual({ ok: true, frames: 14 });
  });

  test('that is cancelled keeps a pause that was asked for meanwhile', () => {
    const it = begin();
    const steps = started(loadOf(it), 100);
    it.rewind.pause();
    started(steps, 100).return(undefined);
    expect(standing(it.rewind)).toEqual([true, 12, 12, undefined]);
  });

  test('that fails leaves a live game live, and a paused one paused with its edits', () => {
    const other = createRewind();
    other.track('elsewhere', {});
    other.record();
    const it = begin();
    const fails = () => expect(() => runSync(loadOf(it, readRecording(other.save())))).toThrow(/no root of this name/);
    fails();
    expect(standing(it.rewind)).toEqual([false, 12, 12, undefined]);
    it.rewind.seek(4);
    it.game.camera = 9;
    fails();
    expect([standing(it.rewind), it.game.camera]).toEqual([[true, 4, 12, undefined], 9]);
  });

  test.each([
    ['a seek', ({ rewind }) => rewind.seek(3), [true, 3, 12, undefined]],
    ['a resume', ({ rewind, run }) => (rewind.resume(), run(1)), [false, 13, 13, undefined]],
    ['a new root', ({ rewind }) => (rewind.untrack('game'), rewind.track('game', {})), [false, 12, 12, undefined]],
    ['dispose', ({ rewind }) => rewind.dispose(), [false, -1, -1, undefined]],
  ])('gives way to %s', (_, act, expected) => {
    const it = begin();
    const steps = started(loadOf(it), 100);
    act(it);
    givesWay(steps);
    expect(standing(it.rewind)).toEqual(expected);
  });

  test('makes a running replay give way', () => {
    const it = begin();
    const replay = it.internals.replay({}, () => undefined);
    while (it.rewind.frame !== 4) replay.next();
    const steps = started(loadOf(it));
    givesWay(replay);
    runSync(steps);
    expect([it.rewind.frame, it.state.n]).toEqual([20, 20]);
  });
});

describe('an edited frame that is read in slices', () => {
  function edited() {
    const it = begin();
    const game = Game.of(it.rewind, it.internals);
    const edit = (text) => sessionOf(it.rewind).state.set('game.camera', text);
    it.rewind.seek(5);
    edit('1');
    return { ...it, edit, steps: started(game.present(5)) };
  }

  test('has an edit that is made meanwhile', () => {
    const { edit, steps } = edited();
    edit('2');
    expect(runSync(steps).resolve(['game', 'camera'].map((name) => ({ type: 'name', name })))[0].value).toBe(2);
  });

  test.each([5, 8])('is the recorded one again after a seek to %d', (frame) => {
    const { rewind, steps } = edited();
    rewind.seek(frame);
    expect(runSync(steps)).toBeUndefined();
  });
});

describe("the console's restart", () => {
  test('does not leave the game paused when its viewer goes away', () => {
    const { rewind } = begin();
    started(runTask(sessionOf(rewind), 'restart', false)).return(undefined);
    expect(standing(rewind)).toEqual([false, 0, 0, 12]);
  });

  test.each([runSync, (steps) => steps.return(undefined)])('gives way to a seek', (end) => {
    const { rewind } = begin();
    const steps = started(runTask(sessionOf(rewind), 'restart', false));
    rewind.seek(3);
    end(steps);
    expect(standing(rewind)).toEqual([true, 3, 12, undefined]);
  });
});

test("the console's print takes no later object for a function whose frame is evicted meanwhile", () => {
  const rewind = createRewind({ maxFrames: 4 });
  const game = rewind.track('game', { held: Array.from({ length: 12 }, () => () => 1) });
  const tick = rewind.loop(() => (game.held = game.held.map(() => ({ later: true }))));
  tick();
  const steps = started(runTask(sessionOf(rewind), 'print game.held@0', false));
  for (let count = 0; count < 30; count++) tick();
  const { ok, text } = runSync(steps);
  expect([ok, text.match(/function/g)?.length, text.includes('later')]).toEqual([true, 12, false]);
});

test("the console's dump shows the oldest frames, though the game evicts them meanwhile", () => {
  const rewind = createRewind({ maxFrames: 40 });
  const game = rewind.track('game', { n: 0 });
  const tick = rewind.loop(() => game.n++);
  for (let count = 0; count < 100; count++) tick();
  const line = 'dump game.n 61 100';
  const expected = runSync(runTask(sessionOf(rewind), line, true));
  const steps = started(runTask(sessionOf(rewind), line, true));
  for (let count = 0; count < 100; count++) tick();
  expect([rewind.history.first, expected.ok, runSync(steps)]).toEqual([161, true, expected]);
});
