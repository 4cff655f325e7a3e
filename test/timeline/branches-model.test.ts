import { createRewind } from 'tickback';
import { runSync } from '../../lib/base/task.js';
import { internalsOf } from '../../lib/rewind/internals.js';
import { seededRandom } from '../../sandbox/seeded-random.js';

const SEEDS = Array.from({ length: Number(process.env.TICKBACK_RUNS ?? 20) }, (_, index) => index + 1);

test.each(SEEDS)('no run and no edit is lost in random play, seeks, edits, replays and switches (seed %i)', (seed) => {
  const random = seededRandom(seed);
  const below = (count) => Math.floor(random() * count);
  const rewind = createRewind({ stateEvery: seed % 2 ? 1 : 4 });
  const internals = internalsOf(rewind, 'test');
  const { branches } = internals;
  const game = rewind.track('game', { stamp: 0, orcs: [] });
  const tick = rewind.loop((stamp) => {
    game.stamp = stamp;
    if (stamp % 3 === 0) game.orcs.push({ born: stamp, hp: 0 });
    if (stamp % 5 === 0) game.orcs.shift();
    for (const orc of game.orcs) orc.hp++;
  });
  /** Each tick has a stamp of its own, which stands for its frame in whatever branch. */
  const played = new Map();
  /** The state that each set of edits left, by the text of its last edit. */
  const edited = new Map();
  let [stamps, lastEdit] = [0, undefined];
  const now = () => JSON.stringify(game);
  const expectRecorded = () => expect(now()).toBe(played.get(game.stamp));

  function play() {
    rewind.resume();
    edited.delete(lastEdit);
    for (let count = 1 + below(8); count > 0; count--) {
      tick(++stamps);
      played.set(stamps, now());
    }
  }
  function edit() {
    rewind.pause();
    edited.delete(lastEdit);
    const text = `edit ${++stamps}`;
    internals.edit(() => game.orcs.splice(below(3), below(2), { born: text, hp: 0 }), text);
    edited.set(text, now());
    return text;
  }
  function switchBranch() {
    const side = branches.all[below(branches.all.length)];
    if (!side) return lastEdit;
    runSync(internals.switchTo(side));
    if (side.kind !== 'edits') return void expectRecorded();
    expect(now()).toBe(edited.get(side.edits.at(-1)));
    return side.edits.at(-1);
  }
  function seek() {
    rewind.seek(rewind.history.first + below(rewind.history.last - rewind.history.first + 1));
    expectRecorded();
  }
  const replay = () => void expect(rewind.replay().ok).toBe(true);

  played.set(0, now());
  play();
  const moves = [play, play, seek, seek, edit, edit, switchBranch, replay];
  for (let count = 0; count < 60; count++) lastEdit = moves[below(moves.length)]();
  seek();

  const aside = branches.all.filter(({ kind }) => kind === 'edits').map(({ edits }) => edits.at(-1));
  expect(aside.sort()).toEqual([...edited.keys()].sort());
  const found = new Map();
  for (const side of [undefined, ...branches.all.filter(({ kind }) => kind !== 'edits')]) {
    if (side) runSync(internals.switchTo(side));
    for (let frame = 0; frame <= rewind.history.last; frame++) {
      rewind.seek(frame);
      found.set(game.stamp, now());
    }
  }
  expect(found).toEqual(played);
});
