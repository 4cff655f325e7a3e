import { areSameLists, isObject } from './containers.js';
import type { Heard, Library } from './library.js';
import type { Link, Links } from './links.js';

/** Under this key, a binding's getter can have a `Listen` function, by which `why` hears of writes to a store. */
export const LISTEN = Symbol.for('tickback.listen');

/**
 * Calls `heard` from inside each write that changes `key` of the object that `mirror` stands for, or any of its keys.
 * Returns a function that stops it.
 */
type Listen = (mirror: object, key: unknown, heard: Heard) => (() => void) | undefined;

export function listenerFor(library: Library, links: Links): Listen {
  return (mirror, key, heard) => {
    const link = links.byMirror.get(mirror);
    if (!link || !library.types.includes(link.type)) return undefined;
    const liveKey = (isObject(key) && links.byMirror.get(key)?.source) || key;
    const look = (): unknown[] => {
      let seen: unknown[] = [];
      library.untracked(() => (seen = peek(link, liveKey)));
      return seen;
    };
    let before = look();
    function written(listener: () => void): void {
      const now = look();
      if (areSameLists(before, now)) return;
      before = now;
      heard(listener);
    }
    return library.listen(link.source, () => peek(link, liveKey), written);
  };
}

/** Reads through the observable as a game would, so that a library which tracks reads knows what to report. */
function peek({ type, source }: Link, key: unknown): unknown[] {
  const { form } = type;
  if (form === 'box') return [...type.read(source).values];
  if (form === 'set' || (form === 'array' && key === undefined)) return [...(source as Iterable<unknown>)];
  if (form === 'map') {
    const map = source as Map<unknown, unknown>;
    return key === undefined ? [...map.keys(), ...map.values()] : [map.has(key), map.get(key), map.size];
  }
  if (key !== undefined) return isPresent(source, key as PropertyKey) ? [Reflect.get(source, key as PropertyKey)] : [];
  const { keys, descriptors } = type.read(source);
  const fields = keys.filter((name) => !descriptors?.has(name)) as PropertyKey[];
  return [...Reflect.ownKeys(source), ...fields.map((name) => Reflect.get(source, name))];
}

/** MobX 6 warns of a read past an array's end, and says that every index is `in` it. */
function isPresent(source: object, key: PropertyKey): boolean {
  return Array.isArray(source) && typeof key === 'number' ? key < source.length : key in source;
}
