import { createRewind, type Rewind } from 'tickback';
import { trackBitecs } from 'tickback/adapters/bitecs';
import { ownCopyOf } from './own-copy.js';
import { itRewindsExactly, itRewindsOneRun } from './rewinds-exactly.js';
import { start } from './scenario.js';
import { useWarnings } from './warnings.js';
import { adapterWith } from './with-version.js';

useWarnings();

/** Ids are kept in the module, so each game gets a copy of its own. */
function freshBitecs() {
  const bitecs = ownCopyOf<ReturnType<typeof jest.requireActual>>('bitecs-0.3');
  bitecs.setDefaultSize(100);
  return bitecs;
}

function legacyGame(rewind: Rewind, isManual = false) {
  const bitecs = freshBitecs();
  const { addComponent, addEntity, Changed, defineComponent, defineQuery, Not, removeComponent, Types } = bitecs;
  bitecs.setRemovedRecycleThreshold(0.03);
  const Position = defineComponent({ x: Types.f32, trail: [Types.i16, 3] });
  const Health = defineComponent({ hp: Types.i8 });
  const Frozen = defineComponent();
  const world = bitecs.createWorld({ ticks: 0, events: '' });
  if (isManual) bitecs.enableManualEntityRecycling(world);
  const [placed, moving, hurt] = [[Position], [Position, Not(Frozen)], [Changed(Health)]].map((terms) =>
    defineQuery(terms),
  );
  const [entered, exited] = [bitecs.enterQuery(moving), bitecs.exitQuery(moving)];
  function spawn() {
    const entity = addEntity(world);
    for (const component of [Position, Health]) addComponent(world, component, entity, true);
  }
  for (let count = 0; count < 6; count++) spawn();
  bitecs.removeEntity(world, 2);
  trackBitecs(rewind, 'ecs', world, { Position, Health, Frozen }, bitecs);

  function update() {
    const ticks = ++world.ticks;
    const all = [...placed(world)];
    const some = all[ticks % all.length];
    if (ticks % 4 === 0) spawn();
    if (ticks % 5 === 0) bitecs.removeEntity(world, some);
    else if (ticks % 3 === 0) (ticks % 2 ? addComponent : removeComponent)(world, Frozen, some);
    else Health.hp[some]--;
    if (isManual && ticks % 17 === 0) bitecs.flushRemovedEntities(world);
    moving(world).forEach((entity, index) => (Position.trail[entity][ticks % 3] = Position.x[entity] += index + 0.1));
    world.events = [entered(world), exited(world), ticks > 20 ? hurt(world) : []].join(' | ');
  }

  const look = () => ({
    events: world.events,
    entities: bitecs
      .getAllEntities(world)
      .map((entity) => [
        entity,
        Position.x[entity],
        ...Position.trail[entity],
        bitecs.hasComponent(world, Frozen, entity),
      ]),
  });
  return { bitecs, world, Health, update, look };
}

describe.each([false, true])('with manual recycling: %s', (isManual) => {
  (isManual ? itRewindsOneRun : itRewindsExactly)((rewind) => legacyGame(rewind, isManual));
});

it('lays out components, entities and queries as tables', () => {
  const { rewind, run } = start(legacyGame);
  const [entity, x] = run(4)[3].entities[1];
  const { history } = rewind;
  expect([history.get(`ecs.Position.x.${entity}`), history.get(`ecs.Position.trail.${entity * 3 + 1}`)]).toEqual([
    x,
    Math.trunc(x),
  ]);
  expect([...(history.get('ecs.entities.alive') as Uint8Array).slice(0, 8)]).toEqual([1, 1, 0, 1, 1, 1, 1, 0]);
  expect(history.get('ecs.queries.*.terms')).toEqual(['Position', 'Position, Not(Frozen)']);
  expect(history.get('ecsIds')).toEqual({ next: 7, removed: [2], unflushed: [] });
});

it('leaves each entity with its own world, which the serializer looks up', () => {
  const bitecs = freshBitecs();
  const Health = bitecs.defineComponent({ hp: bitecs.Types.i8 });
  const worlds = [bitecs.createWorld(), bitecs.createWorld()];
  const rewind = createRewind();
  worlds.forEach((world, index) => trackBitecs(rewind, `world${index}`, world, { Health }, bitecs));
  const tick = rewind.loop(() =>
    worlds.forEach((world) => bitecs.addComponent(world, Health, bitecs.addEntity(world))),
  );
  const packets = () => [0, 1].map((entity) => [...new Uint8Array(bitecs.defineSerializer([Health], 99)([entity]))]);
  tick();
  const before = packets();
  tick();
  rewind.seek(1);
  expect([packets(), before[1].length > 0, bitecs.addEntity(worlds[1])]).toEqual([before, true, 2]);
});

it("uses the bitecs that it imports, asks for the game's copy if that is another, and takes a root's options", () => {
  const [adapter, bitecs] = adapterWith('bitecs', { bitecs: 'bitecs-0.3' });
  const world = bitecs.createWorld({ elapsed: 0 }, 10);
  const rewind = createRewind();
  adapter.trackBitecs(rewind, 'ecs', world, {}, { ignore: ['elapsed'] });
  rewind.loop(() => (world.elapsed += bitecs.addEntity(world) + 1))();
  rewind.seek(0);
  expect([world.elapsed, bitecs.addEntity(world)]).toEqual([1, 0]);
  expect(() => trackBitecs(createRewind(), 'ecs', world, {})).toThrow('as the fifth argument');
  delete world[Object.getOwnPropertySymbols(world).find(({ description }) => description === 'manualEntityRecycling')];
  expect(() => trackBitecs(createRewind(), 'ecs', world, {})).toThrow('bitecs 0.3.40 to 0.4');
});
