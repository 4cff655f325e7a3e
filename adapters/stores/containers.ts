import type { Tracked } from 'tickback';

export type Form = 'object' | 'array' | 'map' | 'set' | 'box';

/** What a container holds. An array and a box have no keys, and a Set's members are both its keys and its values. */
export interface Contents {
  readonly keys: readonly unknown[];
  readonly values: readonly unknown[];
  /** For an object's accessors and non-enumerable fields. The value of an accessor is its function. */
  readonly descriptors?: ReadonlyMap<unknown, PropertyDescriptor>;
  /** How the library treats an object's members, where that is not the usual way: `{ sprite: 'ref' }`. */
  readonly roles?: Readonly<Record<string, string>>;
}

/** Reads and writes one form of container. An array's key is an index, and a box has the key 0. */
export interface Container {
  readonly form: Form;
  read(target: object): Contents;
  set(target: object, key: unknown, value: unknown): void;
  /** Appends a key that the target lacks. `wanted` has its descriptor and its role. */
  add(target: object, key: unknown, value: unknown, wanted: Contents): void;
  remove(target: object, key: unknown): void;
}

/** Stands for a hole in an array. */
export const HOLE = Symbol('hole');
const NO_KEYS: readonly unknown[] = [];
export const EMPTY: Contents = { keys: NO_KEYS, values: [] };

export const OBJECT: Container = {
  form: 'object',
  read(target) {
    const keys = Reflect.ownKeys(target);
    let descriptors: Map<unknown, PropertyDescriptor> | undefined;
    const values = keys.map((key): unknown => {
      const descriptor = Object.getOwnPropertyDescriptor(target, key)!;
      if (!descriptor.enumerable || isAccessor(descriptor)) (descriptors ??= new Map()).set(key, descriptor);
      return descriptor.get ?? descriptor.set ?? descriptor.value;
    });
    return { keys, values, descriptors };
  },
  set: (target, key, value) => Reflect.set(target, key as PropertyKey, value),
  add(target, key, value, { descriptors }) {
    const descriptor = descriptors?.get(key);
    const name = key as PropertyKey;
    if (isAccessor(descriptor)) return void Reflect.defineProperty(target, name, { ...descriptor, configurable: true });
    // Only an assignment tells a store's subscribers, but it would run an inherited setter such as `__proto__`.
    if (descriptor || inheritsAccessor(target, name))
      Reflect.defineProperty(target, name, {
        value: HOLE,
        enumerable: !descriptor,
        writable: true,
        configurable: true,
      });
    Reflect.set(target, name, value);
  },
  remove: (target, key) => Reflect.deleteProperty(target, key as PropertyKey),
};

function inheritsAccessor(target: object, key: PropertyKey): boolean {
  let holder: object | null = key in target ? target : null;
  while (holder && !Object.hasOwn(holder, key)) holder = Object.getPrototypeOf(holder) as object | null;
  return holder !== null && isAccessor(Object.getOwnPropertyDescriptor(holder, key));
}

export const ARRAY: Container = {
  form: 'array',
  read(target) {
    const values = new Array<unknown>((target as unknown[]).length);
    for (let index = 0; index < values.length; index++) {
      const value = (target as unknown[])[index];
      values[index] = value === undefined && !(index in target) ? HOLE : value;
    }
    return { keys: NO_KEYS, values };
  },
  set(target, index, value) {
    if (value === HOLE) Reflect.deleteProperty(target, index as number);
    else Reflect.set(target, index as number, value);
  },
  add(target, index, value) {
    if (value === HOLE) Reflect.set(target, 'length', (index as number) + 1);
    else Reflect.set(target, index as number, value);
  },
  /** Takes off all members from that index on. */
  remove: (target, index) => (target as unknown[]).splice(index as number),
};

const setEntry = (target: object, key: unknown, value: unknown): unknown =>
  (target as Map<unknown, unknown>).set(key, value);

export const MAP: Container = {
  form: 'map',
  read: (target) => ({
    keys: [...(target as Map<unknown, unknown>).keys()],
    values: [...(target as Map<unknown, unknown>).values()],
  }),
  set: setEntry,
  add: setEntry,
  remove: (target, key) => (target as Map<unknown, unknown>).delete(key),
};

const addMember = (target: object, member: unknown): unknown => (target as Set<unknown>).add(member);

export const SET: Container = {
  form: 'set',
  read(target) {
    const members = [...(target as Set<unknown>)];
    return { keys: members, values: members };
  },
  set: addMember,
  add: addMember,
  remove: (target, member) => (target as Set<unknown>).delete(member),
};

export function boxOf<Box>(get: (box: Box) => unknown, set: (box: Box, value: unknown) => unknown): Container {
  const write = (box: object, _: unknown, value: unknown): unknown => set(box as Box, value);
  return {
    form: 'box',
    read: (box) => ({ keys: NO_KEYS, values: [get(box as Box)] }),
    set: write,
    add: write,
    remove(): void {},
  };
}

export const BOX = boxOf<Tracked<unknown>>(
  (box) => box.value,
  (box, value) => (box.value = value),
);

export const CONTAINERS: Readonly<Record<Form, Container>> = {
  object: OBJECT,
  array: ARRAY,
  map: MAP,
  set: SET,
  box: BOX,
};

const FORMS_BY_TAG = new Map(
  (['Object', 'Array', 'Map', 'Set'] as const).map((tag) => [`[object ${tag}]`, tag.toLowerCase() as Form]),
);

/** By its tag, which holds across realms and proxies. Undefined for a Date, a typed array or a host object. */
export function formOf(value: object): Form | undefined {
  return FORMS_BY_TAG.get(Object.prototype.toString.call(value));
}

export function emptyOf(form: Form, prototype: object | null): object {
  if (form === 'array') return [];
  if (form === 'map') return new Map();
  return form === 'set' ? new Set() : (Object.create(prototype) as object);
}

export function isAccessor(descriptor: PropertyDescriptor | undefined): boolean {
  return descriptor !== undefined && !('value' in descriptor);
}

export function isObject(value: unknown): value is object {
  return typeof value === 'object' && value !== null;
}

/** The same contents, with each object among the keys and the values replaced. */
export function mapObjects(contents: Contents, replace: (value: object) => unknown): Contents {
  const map = (list: readonly unknown[]): readonly unknown[] =>
    list.some(isObject) ? list.map((value) => (isObject(value) ? replace(value) : value)) : list;
  const keys = map(contents.keys);
  const values = contents.values === contents.keys ? keys : map(contents.values);
  return { keys, values, descriptors: contents.descriptors, roles: contents.roles };
}

export function withoutKeys(contents: Contents, isLeftOut: (key: PropertyKey) => boolean): Contents {
  const isKept = contents.keys.map((key) => !isLeftOut(key as PropertyKey));
  const keep = (list: readonly unknown[]): unknown[] => list.filter((_, index) => isKept[index]);
  return isKept.includes(false) ? { ...contents, keys: keep(contents.keys), values: keep(contents.values) } : contents;
}

export function areSameLists(a: readonly unknown[], b: readonly unknown[]): boolean {
  if (a.length !== b.length) return false;
  for (let index = 0; index < a.length; index++) if (!Object.is(a[index], b[index])) return false;
  return true;
}

export function areSame(a: Contents, b: Contents): boolean {
  return areSameLists(a.values, b.values) && areSameLists(a.keys, b.keys);
}
