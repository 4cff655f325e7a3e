import type { Dictionary } from '../store/dictionary.js';
import { BOXED, CELL_BYTES, Kind } from '../store/format.js';
import { bytesOf } from './byte-range.js';
import type { Layout } from './layout.js';
import { memberAt, readMembers } from './members.js';
import type { Policy } from './policy.js';
import { IGNORED, type Property, readProperties } from './properties.js';
import { proxyFor } from './proxy.js';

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
export class Scene {
  constructor(
    readonly dictionary: Dictionary,
    readonly valueOf: (handle: number) => unknown,
  ) {}

  layoutOf(handle: number): Layout {
    return this.valueOf(this.dictionary.shape(handle)) as Layout;
  }

  slot(position: number): unknown {
    const { words, numbers } = this.dictionary.cells;
    const number = numbers[position];
    if (number === number) return number;
    const handle = words[position * 2];
    const value = this.valueOf(handle);
    return words[position * 2 + 1] === BOXED ? value : proxyFor(value as object, this.layoutOf(handle).policy, true);
  }

  /** Its bytes are the dictionary's own, and change with it. */
  contents(handle: number): Contents {
    const { dictionary } = this;
    const { kind, keys, flags, type, gained } = this.layoutOf(handle);
    const { prototype } = type;
    const start = dictionary.position(handle);
    const end = start + dictionary.slots(handle);
    if (kind >= Kind.View) {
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
  const bytes = kind >= Kind.View ? bytesOf(object, kind) : undefined;
  return { kind, prototype, properties: recordedProperties(object, kind, policy), members, bytes };
}
