import { createAdded, createWorld, Not, relation, trait } from 'koota';
import { World } from 'miniplex';
import { itRewindsExactly } from './rewinds-exactly.js';

describe('koota', () => {
  const Position = trait({ x: 0 });
  const Path = trait(() => ({ points: [] as number[] }));
  const Frozen = trait();
  const Clock = trait({ ticks: 0, born: 0 });
  const Follows = relation({ store: { gap: 0 } });
  const Added = createAdded();
  let world;

  itRewindsExactly((rewind) => {
    // An entity's number includes its world's, so each game takes over the number of the last.
    world?.destroy();
    world = createWorld(Clock);
    // Its closures hold only its id and its set-up.
    const own = Object.values(Object.getOwnPropertyDescriptors(world)).flatMap(({ get, value }) => get ?? value);
    rewind.track('ecs', world, { harmless: (value) => own.includes(value) });
    for (let x = 0; x < 5; x++) world.spawn(Position({ x }), Path);
    function update() {
      const ticks = world.get(Clock).ticks + 1;
      const all = [...world.query(Position)];
      if (ticks % 7 === 0) world.spawn(Position({ x: ticks }), Follows(all[0], { gap: ticks }));
      if (ticks % 11 === 0) all[ticks % all.length].destroy();
      else if (ticks % 25 === 0) all[1].add(Frozen);
      world.query(Position, Not(Frozen)).updateEach(([position], _, index) => (position.x += index + 0.1));
      if (ticks > 50) world.query(Position, Path).updateEach(([{ x }, path]) => (path.points[ticks % 3] = x));
      world.set(Clock, { ticks, born: world.get(Clock).born + world.query(Added(Position)).length });
    }
    const look = () =>
      JSON.stringify([
        world.get(Clock),
        world.entities.map((entity) => [entity, entity.get(Position), entity.get(Path), entity.targetFor(Follows)]),
      ]);
    return { update, look };
  });
});

describe('miniplex', () => {
  itRewindsExactly((rewind) => {
    const world = rewind.track('ecs', new World<{ x: number; speed?: number; burning?: number }>());
    const moving = world.with('x', 'speed');
    const state = rewind.track('game', { ticks: 0, resting: undefined });
    for (let x = 0; x < 5; x++) world.add({ x, speed: x / 3 });
    function update() {
      const ticks = ++state.ticks;
      const chosen = world.entities[ticks % world.size];
      if (ticks % 7 === 0) world.add({ x: ticks, speed: 0.1 });
      if (ticks % 11 === 0) world.remove(chosen);
      else if (ticks % 13 === 0) world.addComponent(chosen, 'burning', 0);
      else if (ticks % 17 === 0) world.removeComponent(chosen, 'speed');
      for (const entity of moving) entity.x += entity.speed;
      if (ticks < 50) return;
      // Queries that are first made late: one asked for each time, and one kept in tracked state.
      for (const entity of world.with('burning')) entity.burning++;
      for (const entity of (state.resting ??= world.without('speed'))) entity.x--;
    }
    return { update, look: () => world.entities.map((entity) => ({ ...entity })) };
  });
});
