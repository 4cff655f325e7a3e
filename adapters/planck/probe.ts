import type { PlanckModule } from './names.js';
import { stopRecycling } from './pools.js';

/**
 * A world is recorded field by field, so only what worlds share can escape. This builds and clears two equal worlds.
 * They must move alike, and the second must get no object that the first had.
 */
export function keepsWorldsApart(planck: PlanckModule): boolean {
  const [first, second] = [run(planck), run(planck)];
  const isShared = (part: object): boolean => first.parts.has(part);
  return first.places === second.places && ![...second.parts].some(isShared);
}

function run({ World, Circle }: PlanckModule): { places: string; parts: Set<object> } {
  const world = new World();
  const tree = Reflect.get(world, 'm_broadPhase').m_tree as { stackPool: object };
  stopRecycling(tree.stackPool);
  const bodies = [0, 1].map((x) => world.createDynamicBody({ position: { x, y: 0 } }));
  for (const body of bodies) body.createFixture(new Circle(1), { density: 1 });
  for (let steps = 0; steps < 2; steps++) world.step(1 / 60);

  const places = JSON.stringify(bodies.map((body) => body.getPosition()));
  const parts = new Set<object>([world]);
  for (const part of parts)
    for (const value of Object.values(part)) if (typeof value === 'object' && value) parts.add(value);
  for (const body of bodies) world.destroyBody(body);
  return { places, parts };
}
