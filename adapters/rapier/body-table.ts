import type { RapierBody, RapierWorld, Vector } from './types.js';

type Row = Record<string, unknown>;

const AXES = ['x', 'y', 'z', 'w'] as const;
const POSITION = ['x', 'y', 'z'];
const VELOCITY = ['vx', 'vy', 'vz'];
const QUATERNION = ['qx', 'qy', 'qz', 'qw'];
const SPIN = ['wx', 'wy', 'wz'];

/** A handle is a float whose low 32 bits are an index, and whose high 32 count how often indices were freed. */
const handle = new DataView(new ArrayBuffer(8));

function indexOf(body: RapierBody): number {
  handle.setFloat64(0, body.handle);
  return handle.getUint32(4);
}

/** Copies out of WASM what a person wants to read and graph: a row for each body, by its index in the world. */
export function fillBodyTable(table: Map<number, Row>, world: RapierWorld): void {
  updateRows(table, world, fillRow);
}

/** Adds and removes rows. It calls no WASM, so it can run in each tick. */
export function updateRows(table: Map<number, Row>, world: RapierWorld, visit?: typeof fillRow): void {
  const present = new Set<number>();
  world.forEachRigidBody((body) => {
    const index = indexOf(body);
    present.add(index);
    if (!table.has(index)) table.set(index, {});
    visit?.(table.get(index)!, body);
  });
  for (const index of table.keys()) if (!present.has(index)) table.delete(index);
}

function fillRow(row: Row, body: RapierBody): void {
  const rotation = body.rotation();
  const spin = body.angvel();
  spread(row, POSITION, body.translation());
  if (typeof rotation === 'number') row.angle = rotation;
  else spread(row, QUATERNION, rotation);
  spread(row, VELOCITY, body.linvel());
  if (typeof spin === 'number') row.spin = spin;
  else spread(row, SPIN, spin);
  row.sleeping = body.isSleeping();
  row.userData = body.userData;
}

function spread(row: Row, columns: readonly string[], vector: Vector): void {
  for (let axis = 0; axis < columns.length; axis++) {
    const value = vector[AXES[axis]];
    if (value !== undefined) row[columns[axis]] = value;
  }
}
