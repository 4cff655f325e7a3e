import * as bitecs from 'bitecs';
import { createRewind, type Rewind } from 'tickback';
import { trackBitecs } from 'tickback/adapters/bitecs';
import { itRewindsExactly } from './rewinds-exactly.js';
import { start } from './scenario.js';
import { useWarnings } from './warnings.js';

const { addComponent, addEntity, asBuffer, createRelation, createWorld, getRelationTargets } = bitecs;
const { Hierarchy, Not, query, removeComponent, removeEntity, withStore } = bitecs;

function bitecsGame(rewind: Rewind) {
  const Position = { x: new Float32Array(64), y: new Float32Array(64) };
  const Velocity = { x: [] as number[], y: [] as number[] };
  const Frozen = {};
  const Owes = createRelation(withStore(() => ({ amount: [] as number[] })));
  const ChildOf = createRelation();
  const world = createWorld({ ticks: 0, components: { Position, Velocity, Frozen, Owes } });
  function spawn(speed: number) {
    const entity = addEntity(world, Position, Velocity);
    Position.x[entity] = Position.y[entity] = 0;
    Velocity.x[entity] = speed;
    Velocity.y[entity] = -speed / 3;
    return entity;
  }
  for (let speed = 1; speed <= 6; speed++) spawn(speed);
  trackBitecs(rewind, 'ecs', world);

  function update() {
    const ticks = ++world.ticks;
    const all = [...query(world, [Position])];
    if (ticks % 7 === 0) addComponent(world, spawn(ticks / 10), ChildOf(all[ticks % 4]));
    if (ticks % 11 === 0) removeEntity(world, all[ticks % all.length]);
    else if (ticks % 5 === 0) (ticks % 10 ? addComponent : removeComponent)(world, all[ticks % 3], Frozen);
    else if (ticks > 40 && ticks % 3 === 0) {
      // These stores are first made late, and they accumulate: a stale one would show.
      const debt = Owes(all[ticks % 4]);
      addComponent(world, all[4], debt);
      debt.amount[all[4]] = (debt.amount[all[4]] ?? 0) + 1;
    }
    // The order of each query's members goes into the positions.
    query(world, [Position, Velocity, Not(Frozen)], asBuffer).forEach((entity, index) => {
      Position.x[entity] += Velocity.x[entity] + index;
    });
    if (ticks < 35) return;
    query(world, [Velocity, Hierarchy(ChildOf)]).forEach((entity, index) => (Position.y[entity] += index));
    query(world, [Hierarchy(ChildOf, 1)], asBuffer).forEach((entity, index) => (Velocity.x[entity] += index / 8));
  }

  const look = () =>
    bitecs.getAllEntities(world).map((entity) => ({
      entity,
      position: [Position.x[entity], Position.y[entity]],
      isFrozen: bitecs.hasComponent(world, entity, Frozen),
      parents: getRelationTargets(world, entity, ChildOf),
      debts: getRelationTargets(world, entity, Owes).map((target) => [target, Owes(target).amount[entity]]),
    }));
  return { world, spawn, update, look };
}

useWarnings();
itRewindsExactly(bitecsGame);

it('lays out components, entities and queries as tables', () => {
  const { rewind, run } = start(bitecsGame);
  const looks = run(42);
  const { history } = rewind;
  expect(history.series('ecs.Position.x.2', { from: 1, to: 10 })).toEqual(
    looks.slice(0, 10).map((all) => all[1].position[0]),
  );
  const columns = history.get('ecs.entities', 11) as Record<string, Uint8Array>;
  const holders = Object.entries(columns).map(([name, column]) => [
    name,
    [...column.keys()].filter((row) => column[row]),
  ]);
  const alive = [1, 2, 3, 4, 6, 7];
  expect(Object.fromEntries(holders)).toEqual({ alive, Position: alive, Velocity: alive, Frozen: [3] });
  expect(history.get('ecs.queries', 8)).toEqual([
    { terms: 'Position', count: 7 },
    { terms: 'Position, Velocity, Not(Frozen)', count: 6 },
  ]);
  const { entity, debts } = looks[41].find(({ debts }) => debts.length > 0);
  expect(history.get(`ecs.Owes.${debts[0][0]}.amount.${entity}`)).toBe(1);
});

it('rewinds a buffered query past its growth', () => {
  const Tag = {};
  const world = createWorld();
  const rewind = createRewind();
  trackBitecs(rewind, 'ecs', world, { Tag });
  const tick = rewind.loop(() => {
    for (let count = 0; count < 400; count++) addEntity(world, Tag);
    return [...query(world, [Tag], asBuffer)];
  });
  const members = [tick(), tick(), tick()];
  rewind.seek(1);
  rewind.resume();
  expect([tick(), tick()]).toEqual(members.slice(1));
  expect(members[2]).toEqual(bitecs.getAllEntities(world));
});

it('replays a spawn that came between two ticks', () => {
  const { rewind, game, run } = start(bitecsGame);
  run(45);
  game.spawn(9);
  run(10);
  expect(rewind.replay()).toEqual({ ok: true, frames: 55 });
});

it('loads a file into a world that has made the same queries, and into no other', () => {
  const [saver, loader] = [start(bitecsGame), start(bitecsGame)];
  saver.run(4);
  const file = saver.rewind.save();
  expect(() => loader.rewind.load(file)).toThrow('does not fit this game');
  loader.run(4);
  loader.game.spawn(9);
  loader.rewind.load(file);
  loader.rewind.resume();
  expect(loader.run(50)).toEqual(saver.run(50));
});

it('says what is wrong with its arguments', () => {
  const track =
    (...args) =>
    () =>
      trackBitecs(createRewind(), 'ecs', ...args);
  expect(track({}, {})).toThrow('a world from createWorld()');
  expect(track(createWorld())).toThrow('{ Position, Velocity }');
  expect(track(createWorld(), [{}])).toThrow('{ Position, Velocity }');
  expect(track(createWorld(), { entities: {} })).toThrow('another name');
  const world = createWorld();
  delete world[bitecs.$internal].entityMasks;
  expect(track(world, {})).toThrow(/entityMasks.*bitecs 0\.3\.40 to 0\.4/);
});
