import { readRecording } from 'tickback';
import { createConsole } from 'tickback/console';
import { runSync } from '../../lib/base/task.js';
import { readBookmarks } from '../../lib/recording/bookmarks.js';
import { editsIn } from '../../lib/recording/query/read-notes.js';
import { internalsOf } from '../../lib/rewind/internals.js';
import { seededRandom } from '../../sandbox/seeded-random.js';
import { expectRefusal } from '../base/refusals.js';
import { start as startIn } from '../capture/ways-in.js';
import { startCounter } from './counter.js';

const maxBytes = 1_000_000;

function start(options = {}) {
  const counter = startCounter('loop', options);
  const { rewind, game, run } = counter;
  const internals = internalsOf(rewind, 'test');
  const { branches } = internals;
  return {
    ...counter,
    internals,
    branches,
    listed: () => branches.all.map((side) => [branches.lastShared(side), side.history.last]),
    switchTo: (side) => runSync(internals.switchTo(side)),
    retry(frame, note, ticks) {
      rewind.seek(frame);
      rewind.resume();
      game.note = note;
      run(ticks);
    },
  };
}

/** Each frame costs over a kilobyte. */
function startNoise() {
  const counter = start({ maxBytes });
  const noise = counter.rewind.track('noise', Array(200).fill(0));
  const random = seededRandom(1);
  counter.rewind.afterUpdate(() => noise.forEach((_, at) => (noise[at] = random() / 3)));
  return counter;
}

describe('futures', () => {
  test('each one stays, with the frame where it parts, and discarded is the newest', () => {
    const { rewind, game, run, retry, branches, listed, switchTo } = start();
    run(30);
    retry(10, 'second', 10);
    retry(15, 'third', 2);
    expect(listed()).toEqual([
      [10, 30],
      [15, 20],
    ]);
    expect(rewind.discarded.get('game.note')).toBe('second');
    switchTo(branches.all[0]);
    expect([{ ...game }, rewind.paused, rewind.discarded.get('game.note')]).toEqual([
      { n: 30, note: '' },
      true,
      'third',
    ]);
    expect(listed()).toEqual([
      [10, 20],
      [10, 17],
    ]);
  });

  test('a named one stays listed while it is the history, and going to and fro adds none', () => {
    const { rewind, run, retry, branches, switchTo } = start();
    run(30);
    retry(10, 'second', 10);
    branches.all[0].name = 'the bug';
    for (let count = 0; count < 6; count++) rewind.load(rewind.discarded);
    expect(branches.all.map(({ name, history }) => [name, history.last])).toEqual([['the bug', 30]]);
    switchTo(branches.all[0]);
    rewind.resume();
    run(5);
    expect(branches.all.map(({ history }) => history.last)).toEqual([30, 20]);
  });

  test('they share the budget, and the oldest goes first', () => {
    const { history, run, retry, branches } = startNoise();
    run(100);
    for (let count = 0; count < 12; count++) {
      retry(10, `try ${count}`, 40);
      expect(branches.all.reduce((sum, side) => sum + side.history.bytes, history.bytes)).toBeLessThan(maxBytes);
    }
    const notes = branches.all.map((side) => side.history.get('game.note'));
    expect([history.first, notes.slice(-3), notes.includes('try 0')]).toEqual([0, ['try 8', 'try 9', 'try 10'], false]);
  });

  test('a kept one outlives the frames that it shared, and the history makes room for it', () => {
    const { rewind, history, game, run, retry, branches, switchTo } = startNoise();
    run(100);
    retry(50, 'second', 10);
    const [kept] = branches.all;
    branches.keep(kept, true);
    retry(55, 'third', 2000);
    expect([branches.all, kept.history.first, history.first > 100]).toEqual([[kept], 0, true]);
    expect(history.bytes + kept.history.bytes).toBeLessThanOrEqual(maxBytes);
    switchTo(kept);
    rewind.seek(70);
    expect({ ...game }).toEqual({ n: 70, note: '' });
  });

  test('kept ones leave half of the budget to the history, by giving up their early frames', () => {
    const { history, run, retry, branches } = startNoise();
    run(2000);
    retry(1990, 'second', 0);
    const [kept] = branches.all;
    branches.keep(kept, true);
    run(2000);
    expect(kept.history.get('game.n')).toBe(2000);
    expect(kept.history.bytes).toBeLessThanOrEqual(maxBytes / 2);
    expect(history.bytes).toBeGreaterThan(maxBytes / 3);
    expect(history.bytes + kept.history.bytes).toBeLessThanOrEqual(maxBytes);
  });

  test('keeping more than fits is refused', () => {
    const { rewind, run, retry, branches } = start({ maxBytes });
    rewind.track('tiles', new Uint8Array(maxBytes / 5).fill(1));
    run(5);
    retry(2, 'second', 1);
    expectRefusal(() => branches.keep(branches.all[0], true), 'STATE_TOO_LARGE', /Save it/);
  });
});

test('a recording is listed without moving the game, and switching to it loads it', () => {
  const old = start();
  old.run(9);
  const { rewind, game, run, branches, listed, switchTo } = start();
  run(3);
  const side = branches.add(readRecording(old.rewind.save()), { name: 'Before the reload' });
  expect([listed(), rewind.paused, rewind.discarded]).toEqual([[[-1, 9]], false, undefined]);
  switchTo(side);
  expect([game.n, rewind.discarded.last]).toEqual([9, 3]);
});

describe('the edits of a pause', () => {
  test.each([
    ['a seek', ({ rewind }) => rewind.seek(2)],
    ['playback', ({ rewind, run }) => (rewind.play(), run(2))],
    ['a replay', ({ rewind }) => rewind.replay()],
    ['a load', ({ rewind }) => rewind.load(rewind.save())],
    ['a resume from an earlier frame', ({ retry }) => retry(2, 'other', 20)],
  ])('come back after %s, and are recorded as an event', (_, move) => {
    const counter = start();
    const { rewind, game, run, branches, internals, switchTo } = counter;
    run(10);
    rewind.seek(5);
    createConsole(rewind).run('game.note = "edited"');
    move(counter);
    expect(game.note).not.toBe('edited');
    switchTo(branches.all.find(({ kind }) => kind === 'edits'));
    expect([{ ...game }, rewind.frame, rewind.history.first]).toEqual([{ n: 5, note: 'edited' }, 5, 0]);
    rewind.resume();
    run(2);
    const events = () => [5, 6, 7].map((frame) => editsIn(internals.history.view(frame)));
    expect(events()).toEqual([undefined, ['> game.note = "edited"'], undefined]);
    expect(rewind.replay().ok).toBe(true);
    rewind.replay({ compare: false });
    rewind.resume();
    expect(events()[1]).toEqual(['> game.note = "edited"']);
  });

  test.each(['small', 'large'])('bring back the very objects that they added and removed, in a %s state', (size) => {
    const { rewind, game } = startIn('track', { orcs: [{ hp: 1 }, { hp: 2 }] }, { size });
    const internals = internalsOf(rewind, 'test');
    for (let count = 0; count < 3; count++) rewind.record();
    rewind.seek(1);
    const [[first, second], added] = [game.orcs, { hp: 3 }];
    internals.edit(() => (game.orcs.splice(0, 1, added), (second.boss = true)));
    rewind.seek(2);
    expect([game.orcs[0] === first, second, rewind.discarded]).toEqual([true, { hp: 2 }, undefined]);
    runSync(internals.switchTo(internals.branches.all[0]));
    expect([game.orcs[0] === added, second]).toEqual([true, { hp: 2, boss: true }]);
  });

  test('include a live edit that no frame has yet, unless the game goes on from where it was', () => {
    const { rewind, game, run, retry, branches, internals, switchTo } = start();
    const aside = () => branches.all.filter(({ kind }) => kind === 'edits');
    run(10);
    internals.edit(() => (game.note = 'first'), 'the first');
    rewind.seek(5);
    expect(aside().map(({ edits }) => edits)).toEqual([['the first']]);
    rewind.seek(10);
    rewind.resume();
    run(1);
    expect([game.note, aside()]).toEqual(['first', []]);
    internals.edit(() => (game.note = 'second'), 'the second');
    retry(5, 'other', 2);
    switchTo(aside()[0]);
    expect({ ...game }).toEqual({ n: 11, note: 'second' });
  });

  test('outlast a full history', () => {
    const { rewind, game, run, branches, internals, switchTo } = startNoise();
    run(1500);
    rewind.seek(1490);
    internals.edit(() => (game.note = 'edited'));
    rewind.seek(1500);
    rewind.resume();
    run(1500);
    switchTo(branches.all[0]);
    expect({ ...game }).toEqual({ n: 1490, note: 'edited' });
  });
});

describe('bookmarks', () => {
  test('belong to every branch that has their frame', () => {
    const { rewind, run, retry } = start();
    run(30);
    rewind.bookmark('it happened here');
    retry(10, 'second', 25);
    rewind.bookmark('shared', 4);
    rewind.bookmark('not this time', 30);
    expect([rewind.history, rewind.discarded].map(({ bookmarks }) => bookmarks.map(({ note }) => note))).toEqual([
      ['shared', 'not this time'],
      ['shared', 'it happened here'],
    ]);
  });

  test('are saved, loaded, and evicted with their frame', () => {
    const first = start();
    first.run(10);
    first.rewind.bookmark('old', 3);
    first.rewind.bookmark('<b>"é"\n', 3);
    const bookmarks = [{ frame: 3, note: '<b>"é"\n' }];
    expect(readRecording(first.rewind.save()).bookmarks).toEqual(bookmarks);
    const { rewind, run } = start({ maxFrames: 20 });
    rewind.load(first.rewind.save());
    expect(rewind.history.bookmarks).toEqual(bookmarks);
    rewind.resume();
    run(20);
    expect(rewind.history.bookmarks).toEqual([]);
  });

  test('are left out of a file if they are malformed', () => {
    const listed = [null, 7, { frame: 1.5, note: '' }, { frame: 2 }, { frame: 1, note: 'x'.repeat(301) }];
    expect(readBookmarks([...listed, { frame: 4, note: 'sound', more: 1 }])).toEqual([{ frame: 4, note: 'sound' }]);
    expect(readBookmarks('none')).toEqual([]);
  });

  test('refuse a bad note, a frame outside the history, and too many', () => {
    const { rewind, run } = start();
    run(300);
    expectRefusal(() => rewind.bookmark(), 'BAD_ARGUMENT', /note/);
    expectRefusal(() => rewind.bookmark('x'.repeat(301)), 'BAD_ARGUMENT', /300/);
    expectRefusal(() => rewind.bookmark('late', 301), 'FRAME_OUTSIDE_HISTORY', /301/);
    for (let frame = 0; frame < 200; frame++) rewind.bookmark('', frame);
    expectRefusal(() => rewind.bookmark('one more'), 'BAD_ARGUMENT', /200 bookmarks/);
  });
});
