import { isObject } from '../../base/check.js';
import { damaged } from '../../store/bytes.js';
import type { Dictionary } from '../../store/dictionary.js';
import { BOXED, CELL_BYTES, FIRST_NODE, hasShape, isBinary, Kind } from '../../store/format.js';
import { bytesOf } from '../classify/byte-range.js';
import { classOf, kindOf } from '../classify/class-info.js';
import type { Layout } from '../classify/layout.js';
import { memberAt, readMembers } from '../classify/members.js';
import type { Policy } from '../classify/policy.js';
import { IGNORED, type Property, readProperties } from '../classify/properties.js';
import { proxyFor, proxyOf } from '../observe/proxy.js';

/** All that an object holds, in live values: the form in which the live and the recorded can be compared and merged. */
export interface Contents {
  readonly kind: Kind;
  readonly prototype: object | null;
  /** In order. A Table's entries and a Sparse array's members are among them. */
  readonly properties: readonly Property[];
  /** A Map's go key, value, key, value. A Sparse array has its length here. */
  readonly members: readonly unknown[];
  /** Undefined also for a view whose buffer is a node. */
  readonly bytes?: Uint8Array;
  /** Keys that are no part of this, and stay as they are. */
  readonly gained?: ReadonlySet<PropertyKey>;
}

/** A recorded frame, and the live value of each of its handles. */
export class ResolvedFrame {
  constructor(
    readonly dictionary: Dictionary,
    readonly valueOf: (handle: number) => unknown,
    /** The same by handle, where they are all at hand. */
    readonly values?: readonly unknown[],
  ) {}

  static of(dictionary: Dictionary, values: readonly unknown[]): ResolvedFrame {
    return new ResolvedFrame(dictionary, (handle) => values[handle], values);
  }

  layoutOf(handle: number): Layout {
    return this.valueOf(this.dictionary.shape(handle)) as Layout;
  }

  slot(position: number): unknown {
    const { words, numbers } = this.dictionary.cells;
    if (numbers[position] === numbers[position]) return this.dictionary.numberAt(position);
    const handle = words[position * 2];
    const value = this.valueOf(handle);
    if (words[position * 2 + 1] === BOXED) return value;
    if (handle < FIRST_NODE || !hasShape(this.dictionary.kind(handle))) throw damaged('a proxy has no object');
    // In the middle of a frame, a node may have a shape that a later op creates.
    const layout = this.layoutOf(handle) as Layout | undefined;
    return layout ? proxyFor(value as object, layout.policy, true) : (proxyOf(value) ?? value);
  }

  /** The positions of a slot and of all slots in the rewind's own copies below it, each with the node that has it. */
  *copySlots(position: number): Generator<{ position: number; holder: number }> {
    const { dictionary } = this;
    yield { position, holder: -1 };
    const reached = new Set([dictionary.handleAt(position)]);
    for (const holder of reached) {
      if (holder < 0 || !hasShape(dictionary.kind(holder)) || this.layoutOf(holder).policy.mode !== 'copy') continue;
      const start = dictionary.position(holder);
      for (let at = start; at < start + dictionary.slots(holder); at++) {
        reached.add(dictionary.handleAt(at));
        yield { position: at, holder };
      }
    }
  }

  /** Its bytes are the dictionary's own, and change with it. */
  contents(handle: number): Contents {
    const { dictionary } = this;
    const { kind, keys, flags, type, gained } = this.layoutOf(handle);
    const { prototype } = type;
    const start = dictionary.position(handle);
    const end = start + dictionary.slots(handle);
    if (isBinary(kind)) {
      const length = dictionary.cells.numbers[end - 1];
      const hasBytes = kind === Kind.Buffer || end < start + dictionary.size(handle);
      const bytes = hasBytes ? dictionary.cells.bytes.subarray(end * CELL_BYTES, end * CELL_BYTES + length) : undefined;
      return { kind, prototype, properties: [], members: [], bytes };
    }
    const fields = keys.map((key, index) => ({ key, flags: flags[index], value: this.slot(start + index) }));
    const members: unknown[] = [];
    for (let position = start + keys.length; position < end; position++) members.push(this.slot(position));
    if (kind !== Kind.Table && kind !== Kind.Sparse) return { kind, prototype, properties: fields, members, gained };
    const entries: Property[] = [];
    for (let at = kind === Kind.Sparse ? 2 : 0; at < members.length; at += 2) {
      entries.push({ key: String(members[at]), flags: 0, value: members[at + 1] });
    }
    return { kind, prototype, properties: entries.concat(fields), members: kind === Kind.Sparse ? [members[1]] : [] };
  }
}

export function recordedProperties(object: object, kind: Kind, policy: Policy): Property[] {
  return readProperties(object, kind, policy).filter(({ flags }) => !(flags & IGNORED));
}

export function liveContents(object: object, kind: Kind, policy: Policy): Contents {
  const members: unknown[] = [];
  const list = object as unknown[];
  if (kind === Kind.Array) for (let index = 0; index < list.length; index++) members.push(memberAt(list, index));
  else if (kind === Kind.Sparse) members.push(list.length);
  else readMembers(object, kind, members);
  const prototype = Object.getPrototypeOf(object) as object | null;
  const bytes = isBinary(kind) ? bytesOf(object, kind) : undefined;
  return { kind, prototype, properties: recordedProperties(object, kind, policy), members, bytes };
}

/** Whether two live values hold the same, all the way down, though they may be different objects. */
export function areAlike(first: unknown, second: unknown, policy: Policy): boolean {
  const partners = new Map<unknown, unknown>();
  const pending = [[first, second]];
  for (let pair; (pair = pending.pop());) {
    const [a, b] = pair;
    if (Object.is(a, b) || (partners.has(a) && partners.get(a) === b)) continue;
    const kind = isObject(a) && isObject(b) && classOf(a) === classOf(b) ? kindOf(a, classOf(a)) : undefined;
    if (kind === undefined || partners.has(a)) return false;
    partners.set(a, b);
    const [ours, theirs] = pair.map((object) => {
      const { properties, members, bytes = [] } = liveContents(object as object, kind, policy);
      return { parts: [...properties.flatMap(({ key, value }) => [key, value]), ...members], bytes };
    });
    if (ours.parts.length !== theirs.parts.length || ours.bytes.length !== theirs.bytes.length) return false;
    if (ours.bytes.some((byte, index) => byte !== theirs.bytes[index])) return false;
    ours.parts.forEach((part, index) => pending.push([part, theirs.parts[index]]));
  }
  return true;
}
