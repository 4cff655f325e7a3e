// A removed object stays alive for the history, and so does all that it refers to: also what no node describes, such as
// the value of an ignored key, the inside of an opaque object, or the rest of a view's buffer.
import { isArrayKind, isMapOrSet, Kind } from '../../store/format.js';
import { classOf, kindOf, ownValue } from '../classify/class-info.js';
import { mapMethods, setMethods } from '../classify/foreign-proxies.js';
import { hasGetter } from '../classify/properties.js';
import { MAX_HASHED_LENGTH } from './leaves.js';

/** V8 copies a shorter part of a string. */
const MIN_SLICE_LENGTH = 13;
const NO_KEYS = Object.create(null) as object;

/**
 * In V8, a part of a string keeps the whole string alive. Using the part as a key turns it into a copy of its own,
 * wherever the game holds it.
 */
export function releaseSource(text: string): void {
  if (text.length >= MIN_SLICE_LENGTH && text.length <= MAX_HASHED_LENGTH) hasGetter(NO_KEYS, text);
}

/** One estimate looks at this many objects, and at this many values in each. */
const MAX_OBJECTS = 48;
const MAX_SAMPLES = 16;
const OBJECT_BYTES = 48;
const VALUE_BYTES = 12;
/** Shorter strings are nearly always constants. */
const MIN_COUNTED_LENGTH = 256;
const RECENT_TEXTS = 8;

/** Each object counts once, so the scene or the texture that all sprites share does not count for each sprite. */
const counted = new WeakSet<object>();

/** Estimates the memory behind a value that is not recorded. It runs no getter. */
export class HiddenMemory {
  /** A WeakSet cannot hold strings, so a shared one is known by being among the latest, which are kept by length. */
  private readonly recentTexts = new Map<number, string>();

  /** `isRecorded` says that an object has a node, which accounts for it. */
  constructor(private readonly isRecorded: (object: object) => boolean) {}

  bytesBehind(start: unknown): number {
    if (typeof start !== 'object' || start === null) return this.textBytes(start);
    if (counted.has(start)) return 0;
    const queue: [object: object, weight: number][] = [[start, 1]];
    let bytes = 0;
    for (let next = 0; next < queue.length && next < MAX_OBJECTS; next++) {
      const [object, weight] = queue[next];
      if (counted.has(object) || this.isRecorded(object)) continue;
      counted.add(object);
      const { ownBytes, samples, count } = inspect(object);
      bytes += ownBytes * weight;
      samples.forEach((value, index) => {
        // The other samples stand for the values that were skipped. The first does not: it brings in what they share.
        const share = index === 0 ? weight : (weight * (count - 1)) / (samples.length - 1);
        if (typeof value === 'object' && value !== null) queue.push([value, share]);
        else bytes += this.textBytes(value) * share;
      });
    }
    return Math.round(bytes);
  }

  private textBytes(value: unknown): number {
    if (typeof value !== 'string' || value.length < MIN_COUNTED_LENGTH) return 0;
    const { recentTexts } = this;
    if (recentTexts.get(value.length) === value) return 0;
    if (recentTexts.size === RECENT_TEXTS) recentTexts.clear();
    recentTexts.set(value.length, value);
    return value.length;
  }
}

interface Inspection {
  readonly ownBytes: number;
  /** How many values it holds, and some of them. */
  readonly count: number;
  readonly samples: readonly unknown[];
}

const UNKNOWN: Inspection = { ownBytes: OBJECT_BYTES, count: 0, samples: [] };

function inspect(object: object): Inspection {
  try {
    const kind = kindOf(object, classOf(object));
    if (kind === undefined) return UNKNOWN;
    if (kind === Kind.Buffer) return { ...UNKNOWN, ownBytes: 3 * OBJECT_BYTES + (object as ArrayBuffer).byteLength };
    if (kind === Kind.View) return holding(1, [(object as ArrayBufferView).buffer]);
    if (isArrayKind(kind)) {
      const { length } = object as unknown[];
      return holding(
        length,
        spreadOver(length).map((index) => ownValue(object, index)),
      );
    }
    if (isMapOrSet(kind)) {
      const methods = kind === Kind.Map ? mapMethods(object) : setMethods(object);
      const samples: unknown[] = [];
      for (const value of methods.values.call(object)) if (samples.push(value) === MAX_SAMPLES) break;
      return holding(Reflect.get(methods, 'size', object), samples);
    }
    // Fields are unlike each other, so none stands for another.
    const values = Reflect.ownKeys(object)
      .slice(0, MAX_OBJECTS)
      .map((key) => ownValue(object, key));
    return holding(values.length, values);
  } catch {
    // A revoked proxy, or a window of another origin.
    return UNKNOWN;
  }
}

function holding(count: number, samples: readonly unknown[]): Inspection {
  return { ownBytes: OBJECT_BYTES + count * VALUE_BYTES, count, samples };
}

/** Up to `MAX_SAMPLES` indices, evenly spaced. */
function spreadOver(length: number): number[] {
  const count = Math.min(length, MAX_SAMPLES);
  return Array.from({ length: count }, (_, index) => Math.floor((index * length) / count));
}
