import { createRewind, tracked } from 'tickback';
import { addBallast, WAYS, WAYS_IN } from '../capture/ways-in.js';

function begin(way, spawn, pick) {
  const rewind = createRewind();
  const state = { orcs: [], byName: new Map(), seen: new Set(), lair: {}, held: tracked(null) };
  const game = WAYS_IN[way](rewind, state);
  const read = jest.fn(() => pick(game));
  const picked = rewind.input('picked', read);
  function wound() {
    spawn(game, { hp: 9 });
    const orc = picked();
    if (orc === pick(game)) orc.hp--;
  }
  return { rewind, game, read, tick: rewind.loop(wound) };
}

const inList = [(game, orc) => game.orcs.push(orc), (game) => game.orcs.at(-1)] as const;

describe.each(WAYS)('under %s, an answer that was spawned in its own tick', (way) => {
  test.each<[string, (game, orc) => unknown, (game) => unknown]>([
    ['a list', ...inList],
    ['a list, beside its twin', (game, orc) => game.orcs.push({ ...orc }, orc, { ...orc }), (game) => game.orcs.at(-2)],
    ['a Map', (game, orc) => game.byName.set({}, orc), (game) => [...game.byName.values()].at(-1)],
    ['a Set', (game, orc) => game.seen.add(orc), (game) => [...game.seen].at(-1)],
    ['other new objects', (game, orc) => (game.lair = { packs: [[orc]] }), (game) => game.lair.packs[0][0]],
    ['a Tracked', (game, orc) => (game.held.value = orc), (game) => game.held.value],
  ])('replays from %s', (_, spawn, pick) => {
    const { rewind, game, read, tick } = begin(way, spawn, pick);
    [1, 2, 3].forEach(() => tick());
    expect([rewind.replay(), pick(game), read.mock.calls.length]).toEqual([{ ok: true, frames: 3 }, { hp: 8 }, 3]);
  });

  test('is logged as it was, and serves why, a kept replay and a file', () => {
    const { rewind, tick } = begin(way, ...inList);
    [1, 2].forEach(() => tick());
    expect(rewind.history.inputs(2).answers).toEqual({ picked: [{ hp: 9 }] });
    expect(rewind.why('game.orcs.1.hp').stack).toContain('wound');
    rewind.replay({ compare: false });
    rewind.resume();
    expect(rewind.replay()).toEqual({ ok: true, frames: 2 });
    const other = begin(way, ...inList);
    other.rewind.load(rewind.save());
    expect(other.rewind.replay()).toEqual({ ok: true, frames: 2 });
  });
});

test('changed code that spawns nothing is given the copy', () => {
  const { rewind, tick } = begin('track', ...inList);
  tick();
  const picked = rewind.input('picked', () => undefined);
  const seen = [];
  rewind.loop(() => seen.push(picked()));
  expect([rewind.replay({ compare: false }).ok, seen]).toEqual([true, [{ hp: 9 }]]);
});

test('a large state is searched once the input has answered with a tracked object, and not for outside data', () => {
  const rewind = createRewind();
  const opaque = jest.fn(() => false);
  const orcs = rewind.track('orcs', [{ hp: 9 }], { opaque });
  addBallast(rewind);
  const picked = rewind.input('picked', () => orcs.at(-1));
  const pointer = rewind.input('pointer', () => ({ x: 1 }));
  const tick = rewind.loop((spawns) => (spawns && orcs.push({ hp: 9 }), (picked().hp -= pointer().x)));
  tick(false);
  opaque.mockClear();
  tick(false);
  expect(opaque).not.toHaveBeenCalled();
  tick(true);
  expect(rewind.replay()).toEqual({ ok: true, frames: 3 });
});

test('a spawned object inside an answer is copied, and the hint says so', () => {
  const rewind = createRewind();
  const orcs = rewind.track('orcs', []);
  const hit = rewind.input('hit', () => ({ orc: orcs.at(-1) }));
  rewind.loop(() => orcs.push({ hp: 9 }) && hit().orc.hp--)();
  expect(rewind.replay()).toMatchObject({
    divergence: { frame: 1, path: 'orcs.0.hp', recorded: 8, actual: 9 },
    hint: expect.stringContaining('input "hit"'),
  });
});
