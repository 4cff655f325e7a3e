import type { Fields } from '../shared/caches.js';
import { PastEvent } from './past-event.js';
import type { Game, PhaserNamespace } from './types.js';

/** Phaser's classes, functions and methods, each with its shortest name. */
export function functionsOf(Phaser: PhaserNamespace): Map<object, string> {
  const names = new Map<object, string>();
  const queue = dataEntriesOf('Phaser', Phaser);
  const seen = new Set<unknown>();
  for (const [name, value] of queue) {
    if (Object(value) !== value || seen.has(value)) continue;
    seen.add(value);
    if (typeof value === 'function') names.set(value, name);
    const owners = typeof value === 'function' ? [value, value.prototype ?? {}] : isFolder(value) ? [value] : [];
    for (const owner of owners) queue.push(...dataEntriesOf(name, owner));
  }
  return names;
}

/** Names for those, and for the textures that are loaded now. A file can then refer to one that a fresh game has not used. */
export function namesOf(root: string, game: Game, functions: ReadonlyMap<object, string>): Record<string, object> {
  const names = new Map([...functions, [PastEvent, 'tickback.PastEvent']]);
  for (const [key, texture] of Object.entries(game.textures.list)) {
    names.set(texture, `${root}.textures.${key}`);
    for (const [frame, value] of Object.entries(texture.frames)) names.set(value, `${root}.frames.${key}.${frame}`);
  }
  return Object.fromEntries([...names].map(([value, name]) => [name, value]));
}

function isFolder(value: unknown): value is Fields {
  return Object.getPrototypeOf(value) === Object.prototype;
}

/** A bundler turns a module's exports into getters, so the namespace's are run. No class's is. */
function dataEntriesOf(name: string, owner: object): [string, unknown][] {
  const isNamespace = name === 'Phaser';
  const valueAt = (key: string): unknown =>
    isNamespace ? Reflect.get(owner, key) : Object.getOwnPropertyDescriptor(owner, key)!.value;
  return Object.keys(owner).map((key) => [`${name}.${key}`, valueAt(key)]);
}
