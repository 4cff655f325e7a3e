import RAPIER from '@dimforge/rapier2d-compat';
import { addEntity, createWorld, query } from 'bitecs';
import { produce } from 'immer';
import Matter from 'matter-js';
import { createRewind } from 'tickback';
import { trackBitecs } from 'tickback/adapters/bitecs';
import { trackImmer } from 'tickback/adapters/immer';
import { trackRapier } from 'tickback/adapters/rapier';

function play(rewind, update) {
  const tick = rewind.loop(update);
  [1, 2, 3].forEach(() => tick());
}

test("in bitecs, a system's write to a component's typed array has its line", () => {
  const rewind = createRewind();
  const Position = { x: new Float32Array(8) };
  const world = createWorld({ components: { Position } });
  const entity = addEntity(world, Position);
  trackBitecs(rewind, 'ecs', world);
  function move() {
    for (const each of query(world, [Position])) Position.x[each] += 2;
  }
  play(rewind, move);
  expect(rewind.why(`ecs.Position.x.${entity}`, 2).stack).toMatch(/^\s*at \S*move /);
  expect(rewind.writes(2)).toMatchObject([{ before: 2, after: 4, stack: expect.stringMatching(/^\s*at \S*move /) }]);
  expect([ArrayBuffer.isView(Position.x), Position.x[entity], rewind.replay().ok]).toEqual([true, 6, true]);
});

test('in Rapier, whose state is in WASM, there is a reason, and the world is put back', async () => {
  await RAPIER.init();
  const rewind = createRewind();
  const world = new RAPIER.World({ x: 0, y: -10 });
  const body = world.createRigidBody(RAPIER.RigidBodyDesc.dynamic());
  world.createCollider(RAPIER.ColliderDesc.ball(1), body);
  trackRapier(rewind, 'physics', world);
  play(rewind, () => world.step());
  const { y } = body.translation();
  expect(rewind.why('physics.bodies.0.y', 2).reason).toContain('getter');
  expect(rewind.writes(2, 'physics.bodies.0.y')).toMatchObject([{ reason: expect.stringContaining('getter') }]);
  expect([body.translation().y, rewind.replay().ok]).toEqual([y, true]);
});

test('in immer, whose state is a variable, there is a reason, and the very state is put back', () => {
  const rewind = createRewind();
  let state = { hero: { hp: 9 } };
  const set = (next) => (state = next);
  trackImmer(rewind, 'state', () => state, set);
  play(rewind, () => set(produce(state, ({ hero }) => void hero.hp--)));
  const present = state;
  expect(rewind.writes(2)).toMatchObject([{ after: { hero: { hp: 7 } }, reason: expect.stringContaining('bound') }]);
  expect([rewind.why('state.hero.hp', 2).reason, state === present]).toEqual([expect.stringContaining('bound'), true]);
});

test('in Matter, the first NaN is a force that its own tick clears', () => {
  const rewind = createRewind();
  const engine = rewind.track('engine', Matter.Engine.create());
  const box = Matter.Bodies.rectangle(0, 0, 10, 10);
  Matter.Composite.add(engine.world, box);
  function pull() {
    const force = Matter.Vector.div(box.position, Math.abs(box.position.x));
    if (engine.timing.timestamp > 0) Matter.Body.applyForce(box, box.position, force);
  }
  play(rewind, () => void (pull(), Matter.Engine.update(engine, 16)));
  const { firstNaN } = rewind.why('engine.world.bodies.0.position.x');
  expect([firstNaN.frame, firstNaN.path]).toEqual([2, expect.stringMatching(/force\.x$/)]);
  expect(firstNaN.stack).toMatch(/applyForce.*\n.*pull /);
});
