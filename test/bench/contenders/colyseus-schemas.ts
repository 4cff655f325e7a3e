import { schema, t, type Schema } from '@colyseus/schema';
import type { Columns } from '../workloads/columns.js';
import type { Crowd } from '../workloads/crowds.js';
import type { Platformer } from '../workloads/small.js';
import type { Entity, Factory, Vector } from '../workloads/workload.js';

export interface Schemas {
  readonly make: Factory;
  toSchema(plain: Columns | Crowd | Platformer): Schema;
}

/**
 * Not done as the module loads: the `{ x, y }` below shares a hidden class with the game's vectors,
 * so V8 would box their doubles in every contender's process, and the bare game would be several times slower.
 */
export function defineSchemas(): Schemas {
  // Doubles are declared float64, because its `number` type rounds them to 32 bits.
  const VectorSchema = schema({ x: t.float64(), y: t.float64() }, 'Vector');
  const EntitySchema = schema(
    { id: t.uint32(), type: t.string(), hp: t.int16(), alive: t.boolean(), pos: VectorSchema, vel: VectorSchema },
    'Entity',
  );
  const PlayerSchema = schema(
    {
      x: t.float64(),
      y: t.float64(),
      vx: t.float64(),
      vy: t.float64(),
      hp: t.int8(),
      onGround: t.boolean(),
      dashTimer: t.float64(),
      dashCharges: t.int8(),
      invTimer: t.float64(),
      coyote: t.float64(),
      aim: t.uint8(),
      anim: t.string(),
    },
    'Player',
  );
  const CrowdSchema = schema({ entities: t.array(EntitySchema) }, 'Crowd');
  const PlatformerSchema = schema(
    { entities: t.array(EntitySchema), player: PlayerSchema, camera: VectorSchema },
    'Platformer',
  );
  const ColumnsSchema = schema(
    { x: t.array('float32'), y: t.array('float32'), vx: t.array('float32'), vy: t.array('float32') },
    'Columns',
  );

  function toEntitySchema(fields: Entity): InstanceType<typeof EntitySchema> {
    return new EntitySchema({ ...fields, pos: new VectorSchema(fields.pos), vel: new VectorSchema(fields.vel) });
  }

  const make: Factory = {
    entity: toEntitySchema,
    vector: (x: number, y: number): Vector => new VectorSchema({ x, y }),
  };

  function toSchema(plain: Columns | Crowd | Platformer): Schema {
    if (!('entities' in plain)) {
      const state = new ColumnsSchema();
      for (const name of ['x', 'y', 'vx', 'vy'] as const) for (const value of plain[name]) state[name].push(value);
      return state;
    }
    const state =
      'player' in plain
        ? new PlatformerSchema({ player: new PlayerSchema(plain.player), camera: new VectorSchema(plain.camera) })
        : new CrowdSchema();
    for (const entity of plain.entities) state.entities.push(toEntitySchema(entity));
    return state;
  }

  return { make, toSchema };
}
