import { setMethods } from '../capture/classify/foreign-proxies.js';
import type { LiveRef } from './live-reader.js';

/** Copies of the objects that an edit of an immutable state touches, each linked into the copy of its parent. */
export class Drafts {
  private readonly copies = new Map<unknown, object>();

  /** What to write to: the object itself, unless it must never change. */
  of(ref: LiveRef): object {
    const { value, parent, key, slot, cell } = ref;
    if (!isImmutable(ref)) return value as object;
    const draft = this.copies.get(value) ?? shallowCopy(ref);
    this.copies.set(value, draft);
    if (cell) cell.value = draft;
    if (cell || !parent) return draft;
    const owner = this.of(parent);
    if (slot === 'entry') (owner as Map<unknown, unknown>).set(key, draft);
    else if (slot === 'index' && parent.kind === 'set') replaceInSet(owner, key as number, draft);
    else Reflect.set(owner, key as PropertyKey, draft);
    return draft;
  }

  /** Freezes each copy whose original was frozen, and returns the copy of `value` if it has one. */
  finish(value: unknown): object | undefined {
    for (const [original, draft] of this.copies) if (Object.isFrozen(original)) Object.freeze(draft);
    return this.copies.get(value);
  }
}

export function isImmutable({ kind, policy }: LiveRef): boolean {
  return kind !== undefined && policy.mode === 'immutable';
}

/** Keeps the order of the members. */
export function replaceInSet(set: object, index: number, value: unknown): void {
  const members = [...setMethods(set).values.call(set)];
  setMethods(set).clear.call(set);
  members.forEach((member, at) => setMethods(set).add.call(set, at === index ? value : member));
}

function shallowCopy({ kind, value }: LiveRef): object {
  if (kind === 'map') return new Map(value as Map<unknown, unknown>);
  if (kind === 'set') return new Set(value as Set<unknown>);
  if (kind === 'date') return new Date(value as Date);
  if (kind !== 'object') return (value as unknown[]).slice();
  const descriptors = Object.getOwnPropertyDescriptors(value);
  for (const key of Reflect.ownKeys(descriptors) as string[])
    Object.assign(descriptors[key], { configurable: true }, 'value' in descriptors[key] && { writable: true });
  return Object.create(Object.getPrototypeOf(value) as object | null, descriptors) as object;
}
