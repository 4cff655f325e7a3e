import RAPIER from '@dimforge/rapier3d-compat';
import fc from 'fast-check';
import { createRewind } from 'tickback';
import { trackRapier } from 'tickback/adapters/rapier';
import { namesOf } from '../../adapters/rapier/names.js';
import { PagedSnapshot } from '../../adapters/rapier/paged-snapshot.js';

beforeAll(() => RAPIER.init());

it('stores only changes, although a body that comes or goes shifts the whole snapshot', () => {
  const world = new RAPIER.World({ x: 0, y: -10, z: 0 });
  const place = (desc, x, y) =>
    world.createCollider(RAPIER.ColliderDesc.ball(0.4), world.createRigidBody(desc.setTranslation(x, y, 0))).parent();
  for (let x = 0; x < 300; x++) place(RAPIER.RigidBodyDesc.fixed(), x, 0);
  const rewind = createRewind();
  trackRapier(rewind, 'physics', world);
  let ticks = 0;
  const tick = rewind.loop(() => {
    if (++ticks % 2) place(RAPIER.RigidBodyDesc.dynamic(), ticks, 0.75);
    world.step();
  });
  tick();
  const before = rewind.history.bytes;
  while (ticks <= 40) tick();
  expect((rewind.history.bytes - before) / 40).toBeLessThan(world.takeSnapshot().length / 5);
});

it('reads back any run of snapshots from their pages, and pages the same after a restore', () => {
  const bytes = (maxLength: number) => fc.uint8Array({ minLength: 1, maxLength, size: 'max' });
  const edit = fc.tuple(fc.nat(), fc.nat(700), bytes(700));
  fc.assert(
    fc.property(bytes(4000), fc.array(fc.array(edit, { maxLength: 4 })), (first, ticks) => {
      const live = new PagedSnapshot();
      const content = [...first];
      let pages = live.write(first).slice();
      for (const edits of ticks) {
        const restored = new PagedSnapshot();
        expect(Buffer.compare(restored.read(pages), Uint8Array.from(content))).toBe(0);
        for (const [at, removed, added] of edits) content.splice(at % content.length, removed, ...added);
        pages = live.write(Uint8Array.from(content)).slice();
        expect(Buffer.compare(restored.write(Uint8Array.from(content)), pages)).toBe(0);
      }
    }),
    { seed: 1 },
  );
});

it('names every class of shape and joint, for a file to refer to', () => {
  const named = Object.values(namesOf(new RAPIER.World({ x: 0, y: 0, z: 0 })));
  const bases = [RAPIER.Shape, RAPIER.ImpulseJoint, RAPIER.MultibodyJoint];
  const classes = Object.entries(RAPIER).filter(([, type]) => bases.some((base) => type?.prototype instanceof base));
  const unnamed = classes.filter(([, type]) => !named.includes(type)).map(([name]) => name);
  // These two are only ever extended.
  expect(unnamed).toEqual(['UnitImpulseJoint', 'UnitMultibodyJoint']);
});
