import type { RapierWorld } from './types.js';

/** More than Rapier has of joint types or of shape types. */
const TYPE_CODES = Array.from({ length: 32 }, (_, code) => code);

interface Wrapper {
  translation(): object;
  rotation(): object;
  shape: object;
}

/**
 * Names for the classes that a saved world can hold and a fresh one may lack. The adapter cannot import them, since it
 * does not know the game's package. So it has each of the world's sets wrap a make-believe member of each type.
 */
export function namesOf(world: RapierWorld): Record<string, object> {
  const body = wrap(world, 'bodies', 0);
  const is3d = 'z' in body.translation();
  const names = new Map<object, string>();
  function add(name: string, make: () => object): void {
    try {
      const type = make().constructor;
      if (!names.has(type)) names.set(type, name);
    } catch {
      // Rapier has no type with this code.
    }
  }

  add('RigidBody', () => body);
  add('Collider', () => wrap(world, 'colliders', 0));
  add('SoftBody', () => wrap(world, 'softBodies', 0));
  add('Vector', () => body.translation());
  if (is3d) add('Rotation', () => body.rotation());
  for (const code of TYPE_CODES) {
    add(`ImpulseJoint${code}`, () => wrap(world, 'impulseJoints', code));
    add(`MultibodyJoint${code}`, () => wrap(world, 'multibodyJoints', code));
    add(`Shape${code}`, () => wrap(world, 'colliders', code).shape);
  }
  return Object.fromEntries([...names].map(([type, name]) => [`rapier${is3d ? 3 : 2}d.${name}`, type]));
}

function wrap(world: RapierWorld, set: string, typeCode: number): Wrapper {
  const Members = Reflect.get(world, set).constructor as new (raw: object) => { get(handle: number): Wrapper };
  return new Members(makeBelieve(typeCode)).get(0);
}

/** Stands for a set in WASM with one member of one type, and for whatever is asked of that. Nothing reaches WASM. */
function makeBelieve(typeCode: number): object {
  const methodNamed = (name: string): unknown => {
    if (name.startsWith('forEach')) return (visit: (handle: number) => void): void => visit(0);
    if (name.endsWith('Type')) return (): number => typeCode;
    return name.endsWith('Len') ? (): number => 1 : (): object => makeBelieve(0);
  };
  return new Proxy({}, { get: (_, name) => methodNamed(String(name)) });
}
