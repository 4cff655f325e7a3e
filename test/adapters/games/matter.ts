import ImportedMatter from 'matter-js';
import type { Rewind } from 'tickback';
import { trackMatter } from 'tickback/adapters/matter';

export function matterGame(rewind: Rewind, Matter = ImportedMatter) {
  const { Bodies, Body, Common, Composite, Constraint, Engine, Events } = Matter;
  // Each game starts as it would in a process of its own.
  Object.assign(Common, { _nextId: 0, _seed: 0 });
  Object.assign(Body, { _nextNonCollidingGroupId: -1 });

  const engine = Engine.create({ enableSleeping: true });
  const crates = Array.from({ length: 8 }, (_, index) => Bodies.rectangle(index * 9, 330 - index * 45, 40, 40));
  const sleeper = Bodies.rectangle(-250, 370, 40, 40, { sleepThreshold: 20 });
  Composite.add(engine.world, [Bodies.rectangle(0, 400, 900, 20, { isStatic: true }), sleeper, ...crates]);

  const state = rewind.track('game', { ticks: 0, hits: 0, engine, crates });
  const untrack = trackMatter(rewind, 'physics', engine, Matter);
  Events.on(engine, 'collisionStart', ({ pairs }) => (state.hits += pairs.length));

  function update() {
    state.ticks++;
    if (state.ticks % 20 === 10) {
      const ball = Bodies.circle(Common.random(-20, 60), 100, 15, { collisionFilter: { group: Body.nextGroup(true) } });
      Composite.add(engine.world, [ball, Constraint.create({ bodyA: ball, bodyB: crates.at(-1), stiffness: 0.05 })]);
      crates.push(ball);
    }
    if (state.ticks % 30 === 0) Composite.remove(engine.world, crates.splice(1, 1));
    if (state.ticks === 80) Composite.remove(engine.world, engine.world.constraints[0]);
    if (state.ticks === 85) Body.applyForce(sleeper, sleeper.position, { x: 0.02, y: -0.03 });
    Engine.update(engine, 1000 / 60);
  }

  const look = () => ({
    hits: state.hits,
    constraints: engine.world.constraints.map(({ id }) => id),
    pairs: engine.pairs.list.map(({ id, separation }) => `${id} ${separation}`),
    bodies: Composite.allBodies(engine.world).map(({ id, position, angle, speed, isSleeping, collisionFilter }) => ({
      ...position,
      id,
      angle,
      speed,
      isSleeping,
      group: collisionFilter.group,
    })),
  });
  return { engine, crates, untrack, update, look };
}
