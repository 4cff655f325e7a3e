import * as importedPlanck from 'planck';
import type { Rewind } from 'tickback';
import { trackPlanck } from 'tickback/adapters/planck';

export function planckGame(rewind: Rewind, planck = importedPlanck) {
  const { Box, Chain, Circle, DistanceJoint, Edge, RevoluteJoint, World } = planck;
  const world = new World({ gravity: { x: 0, y: -10 } });
  const drop = (x: number, y: number, shape: importedPlanck.Shape = new Box(0.4, 0.4)) => {
    const body = world.createDynamicBody({ position: { x, y } });
    body.createFixture(shape, { density: 1, friction: 0.4 });
    return body;
  };
  const ground = world.createBody();
  ground.createFixture(new Edge({ x: -20, y: 0 }, { x: 0.5, y: 0 }));
  ground.createFixture(new Chain([0.5, 2, 20].map((x) => ({ x, y: 0 }))));
  const crates = Array.from({ length: 8 }, (_, index) => drop((index % 3) * 0.7 + index * 0.03, 1 + index * 0.6));

  const state = rewind.track('game', { ticks: 0, hits: 0, crates });
  const untrack = trackPlanck(rewind, 'physics', world, planck);
  world.on('begin-contact', () => state.hits++);

  function update() {
    state.ticks++;
    if (state.ticks % 20 === 10) {
      const ball = drop(0.3, 5, new Circle(0.3));
      const other = crates.at(-1)!;
      ball.setBullet(true);
      ball.setLinearVelocity({ x: 0, y: -30 });
      world.createJoint(
        state.ticks === 10
          ? new RevoluteJoint({}, ball, other, ball.getPosition())
          : new DistanceJoint({ frequencyHz: 1 }, ball, other, ball.getPosition(), other.getPosition()),
      );
      crates.push(ball);
    }
    if (state.ticks % 30 === 0) world.destroyBody(crates.splice(state.ticks === 60 ? -1 : 1, 1)[0]);
    if (state.ticks === 80) world.destroyJoint(world.getJointList()!);
    world.step(1 / 60);
  }

  function look() {
    let inSight = 0;
    world.queryAABB(new planck.AABB({ x: -1, y: 0 }, { x: 1, y: 2 }), () => ++inSight > 0);
    return {
      counts: [state.hits, inSight, world.getBodyCount(), world.getJointCount(), world.getContactCount()],
      crates: crates.map((body) => ({
        ...body.getPosition(),
        angle: body.getAngle(),
        velocity: { ...body.getLinearVelocity() },
        isAwake: body.isAwake(),
      })),
    };
  }
  return { world, crates, drop, untrack, update, look };
}
