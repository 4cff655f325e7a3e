import RAPIER from '@dimforge/rapier3d-compat';
import { createRewind } from 'tickback';
import { trackRapier } from 'tickback/adapters/rapier';
import { runSync } from '../../lib/base/task.js';
import { internalsOf } from '../../lib/rewind/internals.js';

beforeAll(() => RAPIER.init());

it('plays on alike from an edit that was set aside and brought back, and from one that never was', () => {
  const ends = [false, true].map((takesDetour) => {
    const world = new RAPIER.World({ x: 0, y: -10, z: 0 });
    world.createCollider(RAPIER.ColliderDesc.cuboid(9, 0.1, 9));
    const drop = (y) =>
      world.createCollider(
        RAPIER.ColliderDesc.ball(0.4),
        world.createRigidBody(RAPIER.RigidBodyDesc.dynamic().setTranslation(0, y, 0)),
      );
    const ball = drop(1).parent();
    const rewind = createRewind();
    const internals = internalsOf(rewind, 'test');
    trackRapier(rewind, 'physics', world);
    const tick = rewind.loop(() => world.step());
    for (let count = 0; count < 30; count++) tick();
    rewind.seek(10);
    internals.edit(() => (ball.setLinvel({ x: 1, y: 0, z: 0 }, true), drop(2)));
    if (takesDetour) {
      rewind.seek(25);
      runSync(internals.switchTo(internals.branches.all[0]));
    }
    rewind.resume();
    for (let count = 0; count < 30; count++) tick();
    return world.bodies.getAll().map((body) => ({ ...body.translation() }));
  });
  expect([ends[1], ends[0].length, ends[0][0].x > 0]).toEqual([ends[0], 2, true]);
});
