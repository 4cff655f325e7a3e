import { isObject } from '../base/check.js';
import { rewrittenCode } from '../base/rewritten.js';
import { isProxiedCollection, mapMethods, setMethods } from '../capture/classify/foreign-proxies.js';
import { COPIES, copyInto } from '../capture/copy.js';
import { Alias } from '../capture/hidden/variable.js';
import { proxyOf, rawOf, reportWrite, watchedOf } from '../capture/observe/proxy.js';
import { coerce, describeType, refuseEdit } from './coerce.js';
import { isImmutable, replaceInSet } from './drafts.js';
import { countOf, type LiveReader, type LiveRef } from './live-reader.js';

/** A change that has been checked and not yet made, so that a refusal of any part leaves every part alone. */
export interface Edit {
  /** The object that it writes to. `run` is given that object, or in an immutable state a copy of it. */
  readonly ref: LiveRef;
  run(owner: object): void;
}

const RESERVED_KEYS = ['__proto__', 'constructor', 'prototype'];
const COPY_RULES = { what: 'The value', keeps: (object: object): boolean => COPIES.opaque!(object), isInput: false };

/** A deep copy that shares nothing with one of the rewind's own copies, which the next tick overwrites. */
export function freshCopy(value: unknown): unknown {
  return copyInto(undefined, value, COPY_RULES);
}

/** A value as the game would have stored it in that owner. */
export function storable(value: unknown, owner: LiveRef): unknown {
  if (!isObject(value)) return value;
  if (owner.policy.mode === 'copy') return freshCopy(value);
  return watchedOf(owner.value as object) ? rawOf(value) : (proxyOf(value) ?? value);
}

/** An edit goes through an object's proxy as the game's writes do, so that a store's computed values and views follow. */
function asGameHolds(owner: object): object {
  const proxy = rewrittenCode()?.firstProxyOf(owner);
  const isCollection = owner instanceof Map || owner instanceof Set;
  return proxy && (!isCollection || isProxiedCollection(proxy)) ? proxy : owner;
}

/** Checks changes to single slots and collections. Each method throws the reason, or returns what to run. */
export class EditPlanner {
  constructor(private readonly reader: LiveReader) {}

  refuse(ref: LiveRef, reason: string): never {
    return refuseEdit(this.reader.pathOf(ref), reason);
  }

  /** Sets a slot to a value, coerced to the type that it holds. */
  set(ref: LiveRef, value: unknown): Edit {
    const isElement = ref.parent?.kind === 'typed array';
    return this.replace(
      ref,
      coerce(rawOf(value), ref.value, () => this.reader.pathOf(ref), isElement),
    );
  }

  replace(ref: LiveRef, value: unknown): Edit {
    const { parent, slot, key, cell, root } = ref;
    // These two edits replace the object and do not write into it. Without a kind, Drafts makes no copy of it.
    const holder = (): LiveRef => ({ ...ref, kind: undefined });
    if (cell instanceof Alias) return { ref: holder(), run: (): void => cell.edit(value) };
    if (cell) return { ref: holder(), run: (): void => void (cell.value = proxyOf(value) ?? value) };
    if (slot === 'root' && root?.binding) {
      const { set, isCopy } = root.binding;
      return { ref: holder(), run: (): void => set(isCopy ? freshCopy(value) : value) };
    }
    if (!parent) this.refuse(ref, 'is held by the game itself, so it cannot be replaced. Set its fields.');
    if (slot === 'getter') this.refuse(ref, 'is a getter, which is never run. Set the field behind it.');
    if (slot === 'count') this.refuse(ref, 'is a count. Add or remove members to change it.');
    const stored = storable(value, parent);
    if (slot === 'entry') return this.write(parent, false, (owner) => mapMethods(owner).set.call(owner, key, stored));
    if (parent.kind === 'set' && slot === 'index') {
      return this.write(parent, false, (owner) => replaceInSet(owner, key as number, stored));
    }
    if (slot === 'field') this.checkRecorded(ref, parent);
    if (!isImmutable(parent) && !Object.getOwnPropertyDescriptor(parent.value, key as PropertyKey)?.writable)
      this.refuse(ref, 'is frozen or read-only. Replace the object that holds it.');
    return this.write(parent, false, (owner) => Reflect.set(owner, key as PropertyKey, stored));
  }

  /** Adds a field to an object, or an entry to a Map. */
  put(ref: LiveRef, key: unknown, value: unknown): Edit {
    const object = ref.value as object;
    const stored = storable(value, ref);
    if (ref.kind === 'map') return this.write(ref, false, (owner) => mapMethods(owner).set.call(owner, key, stored));
    if (ref.kind !== 'object') this.refuse(ref, `is ${describeType(object)}. Only an object or a Map takes a key.`);
    const name = String(key);
    if (RESERVED_KEYS.includes(name) || (name in object && !(name in Object.prototype)))
      this.refuse(ref, `cannot be given a field named ${JSON.stringify(name)}. Choose another name.`);
    this.checkRecorded(ref, ref);
    this.checkOpen(ref);
    const descriptor = { value: stored, writable: true, enumerable: true, configurable: true };
    return this.write(ref, true, (owner) => Object.defineProperty(owner, name, descriptor));
  }

  /** Adds members to an array or a Set. Default: at its end. */
  append(ref: LiveRef, values: readonly unknown[], index?: number): Edit {
    const list = ref.value as unknown[];
    const stored = values.map((value) => storable(value, ref));
    if (ref.kind === 'set')
      return this.write(ref, false, (owner) => stored.forEach((value) => setMethods(owner).add.call(owner, value)));
    if (ref.kind !== 'array') this.refuse(ref, `is ${describeType(list)}. Only an array or a Set can grow so.`);
    if (index !== undefined && !(Number.isInteger(index) && index >= 0 && index <= list.length))
      this.refuse(ref, `has no position ${index}. Give one from 0 to ${list.length}.`);
    this.checkOpen(ref);
    return this.write(ref, false, (owner) =>
      stored.forEach((value, at) => Array.prototype.splice.call(owner, (index ?? Infinity) + at, 0, value)),
    );
  }

  /** Takes members and fields out of their owners. Indices mean what they did before any was removed. */
  remove(refs: readonly LiveRef[]): Edit[] {
    const lists = new Map<unknown, { parent: LiveRef; indices: Set<number> }>();
    const edits = refs.flatMap((ref) => {
      const { parent, slot, key } = ref;
      if (!parent || slot === 'count' || parent.kind === 'typed array')
        this.refuse(ref, 'cannot be removed. Name a field, or a member of an array, a Map or a Set.');
      const list = parent.value as object;
      if (slot === 'entry') return this.write(parent, false, (owner) => mapMethods(owner).delete.call(owner, key));
      if (slot !== 'index') return this.removeField(ref, parent);
      if (parent.kind === 'set') {
        const member: unknown = [...setMethods(list).values.call(list)][key as number];
        return this.write(parent, false, (owner) => setMethods(owner).delete.call(owner, member));
      }
      this.checkOpen(parent);
      if (!lists.has(list)) lists.set(list, { parent, indices: new Set() });
      lists.get(list)!.indices.add(key as number);
      return [];
    });
    for (const { parent, indices } of lists.values()) {
      const fromLast = [...indices].sort((a, b) => b - a);
      edits.push(
        this.write(parent, false, (owner) => fromLast.forEach((at) => Array.prototype.splice.call(owner, at, 1))),
      );
    }
    return edits;
  }

  /** Empties an array, a Map or a Set, and fills a typed array with zeros. */
  clear(ref: LiveRef): Edit {
    const { kind } = ref;
    const list = ref.value as unknown[];
    if (kind === 'map' || kind === 'set')
      return this.write(ref, false, (owner) => (kind === 'map' ? mapMethods : setMethods)(owner).clear.call(owner));
    if (kind === 'typed array')
      return this.write(ref, false, (owner) => (owner as unknown[]).fill(typeof list[0] === 'bigint' ? 0n : 0));
    if (kind !== 'array') this.refuse(ref, `is ${describeType(list)}. Only a collection can be emptied.`);
    if (countOf(ref) > 0) this.checkOpen(ref);
    return this.write(ref, false, (owner) => Reflect.set(owner, 'length', 0));
  }

  write(ref: LiveRef, reshapes: boolean, action: (owner: object) => unknown): Edit {
    return {
      ref,
      run(owner): void {
        action(asGameHolds(owner));
        reportWrite(owner, reshapes);
      },
    };
  }

  private removeField(ref: LiveRef, parent: LiveRef): Edit {
    const key = ref.key as PropertyKey;
    this.checkRecorded(ref, parent);
    if (!isImmutable(parent) && !Object.getOwnPropertyDescriptor(parent.value, key)?.configurable)
      this.refuse(ref, 'is a permanent part of its object, so it cannot be removed. Set it instead.');
    return this.write(parent, true, (owner) => Reflect.deleteProperty(owner, key));
  }

  private checkRecorded(ref: LiveRef, owner: LiveRef): void {
    if (owner.policy.mode !== 'fixed') return;
    const reason = 'is a plain field under trackedOnly, so an edit would be neither recorded nor rewound.';
    this.refuse(ref, `${reason} Make it a Tracked, or drop trackedOnly.`);
  }

  private checkOpen(ref: LiveRef): void {
    if (!isImmutable(ref) && !Object.isExtensible(ref.value))
      this.refuse(ref, 'is frozen or sealed. Replace it with another.');
  }
}
