import type { FrameListener } from '../../store/cursor.js';
import { Handle, hasShape, isObjectKind, Kind } from '../../store/format.js';
import { engines } from '../hidden/engines.js';
import type { Root } from '../root.js';
import { areAlike, type Contents, liveContents } from './contents.js';
import type { ResolvedFrame } from './resolved-frame.js';
import { applyBinding, boundValue } from './restore.js';
import { writeContents } from './write-contents.js';

/**
 * Collects the writes of one part of a frame while that part is decoded, and then makes them again on the live
 * objects. Unlike a restore it leaves everything else alone, so it suits a game that has taken another course.
 */
export class Patch implements FrameListener {
  /** By handle. A new node has no contents from before. */
  private readonly before = new Map<number, Contents | undefined>();

  /** The bound roots that have been given another value than the frame's. */
  private readonly edited = new Set<unknown>();

  /** With `yieldsToEdits`, a value that is no longer what the write replaced is left as it is. */
  constructor(
    private readonly resolved: ResolvedFrame,
    private readonly yieldsToEdits = false,
  ) {
    for (const handle of yieldsToEdits ? rootHandles(resolved) : []) {
      const root = resolved.valueOf(handle) as Root;
      if (root.binding && !areAlike(root.binding.sample(), boundValue(resolved, handle), root.policy))
        this.edited.add(root);
    }
  }

  get isEmpty(): boolean {
    return this.before.size === 0;
  }

  willChange(handle: number, isFreed: boolean): void {
    const { resolved, before } = this;
    const kind = resolved.dictionary.kind(handle);
    if (before.has(handle)) return;
    // A node that is being freed cannot be read: its shape and what it refers to may have gone first.
    if (kind === Kind.Free || (isFreed && hasShape(kind))) before.set(handle, undefined);
    else if (hasShape(kind) && resolved.dictionary.kind(resolved.dictionary.shape(handle)) === Kind.Shape) {
      const isCopy = resolved.layoutOf(handle).policy.mode === 'copy';
      const contents = isCopy ? undefined : resolved.contents(handle);
      before.set(handle, contents?.bytes ? { ...contents, bytes: contents.bytes.slice() } : contents);
    }
  }

  apply(): void {
    const { resolved } = this;
    const written: object[] = [];
    for (const [handle, before] of this.before) {
      if (!hasShape(resolved.dictionary.kind(handle))) continue;
      const { kind, policy, file } = resolved.layoutOf(handle);
      // An immutable object is as it was, unless it has just been rebuilt for a file.
      if (policy.mode === 'copy' || (policy.mode === 'immutable' && kind !== Kind.Cell && !file)) continue;
      const object = resolved.valueOf(handle) as object;
      const after = resolved.contents(handle);
      written.push(object);
      const merges = before && (before.kind === kind || (isObjectKind(before.kind) && isObjectKind(kind)));
      writeContents(
        object,
        merges ? merge(liveContents(object, kind, policy), before, after, this.yieldsToEdits) : after,
        policy,
      );
    }
    if (this.isEmpty) return;
    engines.afterOutsideWrites?.forEach((listener) => listener(written));
    for (const handle of rootHandles(resolved)) if (this.wroteBinding(handle)) applyBinding(resolved, handle);
  }

  private wroteBinding(handle: number): boolean {
    const { resolved, before } = this;
    const root = resolved.valueOf(handle) as Root;
    if (!root.binding || this.edited.has(root)) return false;
    if (before.has(handle)) return true;
    for (const { holder } of resolved.copySlots(resolved.dictionary.position(handle)))
      if (before.has(holder)) return true;
    return false;
  }
}

export function rootHandles({ dictionary }: ResolvedFrame): number[] {
  const start = dictionary.position(Handle.Roots);
  return Array.from({ length: dictionary.size(Handle.Roots) / 2 }, (_, index) =>
    dictionary.handleAt(start + index * 2 + 1),
  );
}

function merge(live: Contents, before: Contents, after: Contents, yields: boolean): Contents {
  const { kind } = after;
  const keyed = ({ properties }: Contents): Map<unknown, Contents['properties'][number]> =>
    new Map(properties.map((property) => [property.key, property]));
  const properties = mergeKeyed(
    keyed(live),
    keyed(before),
    keyed(after),
    yields,
    (a, b) => Object.is(a.value, b.value) && a.flags === b.flags,
  );
  let members: readonly unknown[];
  if (kind === Kind.Map || kind === Kind.Set) {
    const [a, b, c] = [live, before, after].map((contents) => entriesOf(contents.members, kind === Kind.Map ? 2 : 1));
    const merged = mergeKeyed(a, b, c, yields, Object.is);
    members = kind === Kind.Map ? [...merged].flatMap((pair) => pair) : [...merged.keys()];
  } else members = mergeList(live.members, before.members, after.members, yields);
  const prototype = before.prototype === after.prototype ? live.prototype : after.prototype;
  return {
    kind,
    prototype,
    properties: [...properties.values()],
    members,
    lock: before.lock === after.lock ? undefined : after.lock,
    bytes: mergeBytes(live.bytes, before.bytes, after.bytes, yields),
  };
}

function entriesOf(members: readonly unknown[], stride: number): Map<unknown, unknown> {
  const entries = new Map<unknown, unknown>();
  for (let at = 0; at < members.length; at += stride) entries.set(members[at], members[at + stride - 1]);
  return entries;
}

function mergeKeyed<T>(
  live: Map<unknown, T>,
  before: Map<unknown, T>,
  after: Map<unknown, T>,
  yields: boolean,
  same: (a: T, b: T) => boolean,
): Map<unknown, T> {
  const agree = (a: Map<unknown, T>, b: Map<unknown, T>, key: unknown): boolean =>
    a.has(key) === b.has(key) && (!a.has(key) || same(a.get(key)!, b.get(key)!));
  const merged = new Map(live);
  for (const key of new Set([...before.keys(), ...after.keys()])) {
    if (agree(before, after, key) || (yields && !agree(live, before, key))) continue;
    if (after.has(key)) merged.set(key, after.get(key)!);
    else merged.delete(key);
  }
  if (!sameList([...live.keys()], [...before.keys()])) return merged;
  const order = [...after.keys(), ...merged.keys()].filter((key) => merged.has(key));
  return new Map(order.map((key) => [key, merged.get(key)!]));
}

function sameList(a: readonly unknown[], b: readonly unknown[]): boolean {
  return a.length === b.length && a.every((value, index) => Object.is(value, b[index]));
}

function mergeList(
  live: readonly unknown[],
  before: readonly unknown[],
  after: readonly unknown[],
  yields: boolean,
): readonly unknown[] {
  if (sameList(live, before)) return after;
  if (before.length === after.length) {
    const isWritten = (value: unknown, index: number): boolean =>
      index < after.length && !Object.is(before[index], after[index]) && (!yields || Object.is(value, before[index]));
    return live.map((value, index) => (isWritten(value, index) ? after[index] : value));
  }
  const shorter = Math.min(before.length, after.length);
  let head = 0;
  while (head < shorter && Object.is(before[head], after[head])) head++;
  let tail = 0;
  while (head + tail < shorter && Object.is(before.at(-1 - tail), after.at(-1 - tail))) tail++;
  // A push goes to the end, wherever that is now.
  const at = head === before.length ? live.length : head;
  return [
    ...live.slice(0, at),
    ...after.slice(head, after.length - tail),
    ...live.slice(at + before.length - tail - head),
  ];
}

function mergeBytes(
  live: Uint8Array | undefined,
  before: Uint8Array | undefined,
  after: Uint8Array | undefined,
  yields: boolean,
): Uint8Array | undefined {
  if (!live || !before || !after || live.length !== after.length || before.length !== after.length) return after;
  return live.map((byte, index) =>
    before[index] !== after[index] && (!yields || byte === before[index]) ? after[index] : byte,
  );
}
