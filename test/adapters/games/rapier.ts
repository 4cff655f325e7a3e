import type Rapier3d from '@dimforge/rapier3d-compat';
import type { Rewind } from 'tickback';
import { trackRapier } from 'tickback/adapters/rapier';

/** The two packages differ only in their vectors, and the 2D one ignores a `z`. */
export type Rapier = typeof Rapier3d;

export function rapierGame(RAPIER: Rapier, rewind: Rewind) {
  const { ColliderDesc, JointData, RigidBodyDesc } = RAPIER;
  const world = new RAPIER.World({ x: 0, y: -10, z: 0 });
  const events = new RAPIER.EventQueue(true);
  const drop = (x: number, y: number, shape = ColliderDesc.cuboid(0.4, 0.4, 0.4)) => {
    const body = world.createRigidBody(RigidBodyDesc.dynamic().setTranslation(x, y, 0).setUserData({ hits: 0 }));
    world.createCollider(shape.setActiveEvents(RAPIER.ActiveEvents.COLLISION_EVENTS), body);
    return body;
  };
  world.createCollider(ColliderDesc.cuboid(20, 0.5, 20));
  const crates = Array.from({ length: 12 }, (_, index) => drop((index % 3) * 0.7 + index * 0.03, 1 + index * 0.5));

  // The game's root comes first and holds the engine's objects, as it does in most games.
  const state = rewind.track('game', { ticks: 0, seen: [] as unknown[], world, crates });
  const untrack = trackRapier(rewind, 'physics', world);

  function update() {
    state.ticks++;
    state.seen = [0.3, 0.7, 9].map((x) => {
      const hit = world.castRay(new RAPIER.Ray({ x, y: 20, z: 0 }, { x: 0, y: -1, z: 0 }), 30, true);
      return hit?.collider.translation().y;
    });
    if (state.ticks % 20 === 10) {
      const ball = drop(0.3, 5, state.ticks === 10 ? ColliderDesc.ball(0.3) : ColliderDesc.capsule(0.2, 0.3));
      ball.enableCcd(true);
      ball.setLinvel({ x: 0, y: -40, z: 0 }, true);
      const origin = { x: 0, y: 0, z: 0 };
      world.createImpulseJoint(JointData.rope(4, origin, origin), ball, crates.at(-1)!, true);
      crates.push(ball);
    }
    if (state.ticks % 30 === 0) world.removeRigidBody(crates.splice(state.ticks === 60 ? -1 : 1, 1)[0]);
    if (state.ticks === 50) crates[0].collider(0).setShape(new RAPIER.Ball(0.45));
    world.step(events);
    events.drainCollisionEvents((handle) => {
      const data = world.getCollider(handle)?.parent()?.userData as { hits: number } | undefined;
      if (data) data.hits++;
    });
    // No ray can hit this one before the next step.
    if (state.ticks % 15 === 14) world.createCollider(ColliderDesc.ball(0.2).setTranslation(9, state.ticks / 10, 0));
  }

  const look = () => ({
    seen: state.seen,
    counts: [world.bodies.len(), world.colliders.len(), world.impulseJoints.len()],
    joints: world.impulseJoints.getAll().map((joint) => crates.indexOf(joint.body1())),
    crates: crates.map((body) => ({
      isInWorld: world.getRigidBody(body.handle) === body,
      motion: JSON.stringify([body.translation(), body.rotation(), body.linvel(), body.angvel()]),
      shape: body.collider(0).shape.type,
      ...(body.userData as object),
    })),
  });
  return { world, crates, drop, untrack, update, look };
}
