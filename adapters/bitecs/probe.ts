import type * as Bitecs from 'bitecs';
import { INTERNAL, type Context } from './context.js';

/** Whether entities, components and queries are what a world's arrays say, with no copy that a restore would miss. */
export function followsItsArrays(bitecs: typeof Bitecs): boolean {
  const [world, component] = [bitecs.createWorld(), {}];
  const entity = bitecs.addEntity(world);
  bitecs.addComponent(world, entity, component);
  const look = (): boolean[] => [
    bitecs.entityExists(world, entity),
    bitecs.hasComponent(world, entity, component),
    bitecs.query(world, [component]).length > 0,
  ];
  const before = look();

  const { entityIndex, entityMasks, queries } = Reflect.get(world, INTERNAL) as Context;
  entityIndex.aliveCount = 0;
  for (const masks of entityMasks) (masks as number[]).fill(0);
  for (const { dense } of queries) (dense as number[]).length = 0;
  return before.every(Boolean) && !look().some(Boolean);
}
