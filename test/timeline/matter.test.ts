import Matter from 'matter-js';
import { createRewind } from 'tickback';
import { differenceBetween, snapshot } from '../support/snapshot.js';

const { Bodies, Body, Common, Composite, Composites, Constraint, Engine } = Matter;

/** Drops a ball at tick 40, and takes a box from under the stack at tick 80. */
function startWorld() {
  const rewind = createRewind();
  const engine = Engine.create({ enableSleeping: true });
  const stack = Composites.stack(100, 100, 4, 4, 1, 1, (x, y) => Bodies.rectangle(x, y, 30, 30));
  const rope = Constraint.create({ pointA: { x: 90, y: 50 }, bodyB: stack.bodies[0] });
  Composite.add(engine.world, [Bodies.rectangle(200, 260, 600, 40, { isStatic: true }), stack, rope]);
  const game = rewind.track('game', { engine, time: 0 }, { ignore: ['lastElapsed'] });
  rewind.track('matter', { Common, Body });
  const tick = rewind.loop(() => {
    if (++game.time === 40) Composite.add(engine.world, Bodies.circle(150, 0, 20, { restitution: 0.5 }));
    if (game.time === 80) Composite.remove(stack, stack.bodies[13]);
    Engine.update(engine, 1000 / 60);
    // It is read from the wall clock.
    engine.timing.lastElapsed = 0;
  });
  const poses = () =>
    Composite.allBodies(engine.world).map(({ id, position, velocity, angle }) => [
      ...[id, position.x, position.y],
      ...[velocity.x, velocity.y, angle],
    ]);
  return { rewind, game, tick, poses };
}

test('a matter-js world restores to every frame, down to each object of the engine', () => {
  const { rewind, game, tick } = startWorld();
  const frames = [snapshot(game), ...Array.from({ length: 120 }, () => (tick(), snapshot(game)))];
  for (let count = 0; count <= 120; count++) {
    rewind.seek((count * 37) % 121);
    expect(differenceBetween(frames[rewind.frame], snapshot(game))).toBeUndefined();
  }
});

test('it runs on bit for bit from before, between and after a spawn and a despawn', () => {
  const { rewind, tick, poses } = startWorld();
  const frames = [poses(), ...Array.from({ length: 200 }, () => (tick(), poses()))];
  expect([39, 40, 80].map((frame) => frames[frame].length)).toEqual([17, 18, 17]);
  for (const from of [150, 0, 39, 79, 40, 80]) {
    rewind.seek(from);
    rewind.resume();
    expect(Array.from({ length: 200 - from }, () => (tick(), poses()))).toEqual(frames.slice(from + 1));
  }
});

test('why names a line inside the engine, and the world goes on as if nobody had asked', () => {
  const { rewind, game, tick } = startWorld();
  for (let count = 0; count < 60; count++) tick();
  const before = snapshot(game);
  const { frame, stack } = rewind.why('game.engine.world.bodies.-1.position.y', 45);
  expect(frame).toBe(45);
  expect(stack.split('\n')[0]).toMatch(/Body\.update.*matter\.js/);
  expect(differenceBetween(before, snapshot(game))).toBeUndefined();
  tick();
  expect(rewind.replay()).toEqual({ ok: true, frames: 61 });
});
