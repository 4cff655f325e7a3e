import { isObject } from '../base/check.js';
import { appendSegment, type Segment } from '../base/path.js';
import { hashText } from '../capture/classify/hash-text.js';
import { fieldsOfScope } from '../capture/hidden/scope.js';
import { rawOf } from '../capture/observe/proxy.js';
import { rootHandles } from '../capture/restore/patch.js';
import type { ResolvedFrame } from '../capture/restore/resolved-frame.js';
import type { Root } from '../capture/root.js';
import { FIRST_NODE, Flag, hasShape, isMapOrSet, Kind } from '../store/format.js';
import type { Notes } from './notes.js';

// Files hold these checksums, so the choice of values and their hash are part of the format.
const MAX_VALUES = 64;
const MAX_FIELDS = 16;
const MAX_MEMBERS = 4;
const MAX_CHARACTERS = 256;
const HALF_BITS = 26;
const HALF = 2 ** HALF_BITS;

/** A value to read: a key of the value at an earlier spot. A root has no parent. */
interface Spot {
  readonly parent: number;
  readonly key: string | number;
  /** The Tracked or variable that is found there holds the value. */
  readonly isCell: boolean;
  /** What the stored state had there, if that is an object. */
  readonly handle: number;
}

interface Difference {
  readonly path: string;
  readonly actual?: unknown;
}

type Checksums = Pick<Notes, 'check' | 'textCheck'>;

const bits = new Float64Array(1);
const words = new Int32Array(bits.buffer);
const hashes = new Int32Array(MAX_VALUES);

/**
 * A checksum of the few values nearest to the roots, which each frame without state stores. The next stored state shows
 * whether a re-run ended right. This catches one that goes astray and comes back, as a flash that fades does.
 */
export class SpotCheck {
  private readonly spots: Spot[] = [];
  private readonly roots: Root[] = [];
  private readonly values: unknown[] = [];
  /** Those of the values that are texts, as they were when `textCheck` was made. */
  private readonly texts: string[] = [];
  private textCheck = 0;

  /** `stored` is the last stored state. */
  constructor(stored: ResolvedFrame) {
    const { dictionary } = stored;
    const add = (parent: number, key: Spot['key'], position = -1): void => {
      const inSlot = position < 0 ? -1 : dictionary.handleAt(position);
      const isCell = inSlot >= FIRST_NODE && dictionary.kind(inSlot) === Kind.Cell;
      const handle = isCell ? dictionary.handleAt(dictionary.position(inSlot)) : inSlot;
      if (this.spots.length < MAX_VALUES) this.spots.push({ parent, key, isCell, handle });
    };
    // A binding that is left out may fill a collection when it is read, as Rapier's does its table of bodies.
    let hasStaleCollections = false;
    for (const handle of rootHandles(stored)) {
      const root = stored.valueOf(handle) as Root;
      const position = dictionary.position(handle);
      // The getter of any other binding may be slow, as one that takes a snapshot is.
      const isQuick = !root.binding || root.policy.mode === 'immutable' || dictionary.handleAt(position) < FIRST_NODE;
      hasStaleCollections ||= !isQuick;
      if (!isQuick || !root.policy.isCompared) continue;
      this.roots.push(root);
      add(-1, root.name, position);
    }
    const seen = new Set<number>();
    for (let parent = 0; parent < this.spots.length && this.spots.length < MAX_VALUES; parent++) {
      const { handle } = this.spots[parent];
      if (handle < FIRST_NODE || !hasShape(dictionary.kind(handle)) || seen.size === seen.add(handle).size) continue;
      const { kind, keys, flags, policy } = stored.layoutOf(handle);
      if (!policy.isCompared) continue;
      const start = dictionary.position(handle);
      keys.slice(0, MAX_FIELDS).forEach((key, index) => {
        if (typeof key === 'string' && !(flags[index] & (Flag.Accessor | Flag.Decorated)))
          add(parent, key, start + index);
      });
      if (isMapOrSet(kind) && !hasStaleCollections) add(parent, 'size');
      if (kind === Kind.Array) add(parent, 'length');
      const members = kind === Kind.Array ? dictionary.size(handle) - keys.length : kind === Kind.View ? Infinity : 0;
      for (let index = 0; index < Math.min(members, MAX_MEMBERS); index++)
        add(parent, index, kind === Kind.Array ? start + keys.length + index : -1);
    }
  }

  /** Gives `notes` the checksums of the live objects. Texts have their own, which seldom changes and so takes no room. */
  stamp(notes: Checksums): void {
    const { spots, values, texts } = this;
    let hasNewText = false;
    for (let index = 0; index < spots.length; index++) {
      const value = (values[index] = this.read(spots[index], index));
      const text = typeof value === 'string' ? value : '';
      hasNewText ||= text !== texts[index];
      texts[index] = text;
      hashes[index] = hashOf(value, index);
    }
    notes.check = checksumOf(hashes, spots.length);
    if (hasNewText) {
      hashes.set(texts.map((text) => hashText(text.slice(-MAX_CHARACTERS), 0)));
      this.textCheck = checksumOf(hashes, spots.length);
    }
    notes.textCheck = this.textCheck;
  }

  /** Undefined if the live objects have the recorded checksums. Otherwise the value that differs or, if several do, the first root. */
  compare(note: (name: keyof Checksums) => unknown): Difference | undefined {
    const actual: Checksums = {};
    this.stamp(actual);
    return this.locate(actual.check!, note('check')) ?? this.locate(actual.textCheck!, note('textCheck'));
  }

  private locate(actual: number, recorded: unknown): Difference | undefined {
    if (typeof recorded !== 'number' || actual === recorded) return undefined;
    const plain = Math.floor(actual / HALF) - Math.floor(recorded / HALF);
    const weighted = (actual % HALF) - (recorded % HALF);
    const index = this.spots.findIndex((_, at) => ((Math.imul(plain, at + 1) - weighted) & (HALF - 1)) === 0);
    const isKnown = index >= 0 && !isObject(this.values[index]);
    return { path: this.pathOf(Math.max(0, index)), ...(isKnown && { actual: this.values[index] }) };
  }

  private read({ parent, key, isCell }: Spot, index: number): unknown {
    let value: unknown;
    if (parent < 0) value = this.roots[index].binding ? this.roots[index].binding.sample() : this.roots[index].current;
    else if (isObject(this.values[parent])) {
      const owner = rawOf(this.values[parent]) as Record<PropertyKey, unknown>;
      value = owner[key] ?? fieldsOfScope(owner)?.find(([name]) => name === key)?.[1] ?? owner[key];
    }
    return isCell && isObject(value) ? (value as { current: unknown }).current : value;
  }

  private pathOf(index: number): string {
    if (index >= this.spots.length) return '*';
    const { parent, key } = this.spots[index];
    const segment: Segment = { type: 'name', name: String(key) };
    return appendSegment(parent < 0 ? '' : this.pathOf(parent), segment);
  }
}

/** Two sums. The second is weighted, so that one wrong hash can be found. */
function checksumOf(hashes: Int32Array, count: number): number {
  let plain = 0;
  let weighted = 0;
  for (let index = 0; index < count; index++) {
    plain = (plain + hashes[index]) | 0;
    weighted = (weighted + Math.imul(hashes[index], index + 1)) | 0;
  }
  return (plain & (HALF - 1)) * HALF + (weighted & (HALF - 1));
}

/** All objects hash alike, and a text by its length and its ends. */
function hashOf(value: unknown, index: number): number {
  let hash: number;
  if (typeof value === 'number') {
    bits[0] = value;
    hash = value === value ? words[0] ^ Math.imul(words[1], 0x2c1b3c6d) : 1;
  } else if (typeof value === 'string')
    hash = (value.length << 20) ^ (value.charCodeAt(0) << 10) ^ value.charCodeAt(value.length - 1) ^ 2;
  else hash = value === true ? 3 : value === false ? 4 : value === undefined || value === null ? 5 : 6;
  hash = Math.imul(hash ^ (hash >>> 15) ^ (index << 24), 0x297a2d39);
  return hash ^ (hash >>> 13);
}
