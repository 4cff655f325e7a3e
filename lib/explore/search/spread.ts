import { hashText } from '../../capture/classify/hash-text.js';
import type { Getter } from '../state/quick-paths.js';

/** A flag that takes more values than this is a counter or a timer, and no sign of progress. */
const MAX_FLAG_VALUES = 8;
/** A hash of 30 bits is a small integer to V8, which a Map finds quickest. */
const HASH_MASK = 2 ** 30 - 1;

/** A part of where the player is. Numbers less than about `step` apart count as the same. */
export interface Axis {
  readonly path: string;
  readonly read: Getter;
  readonly step: number;
}

/** A value that seldom changes, such as whether the player has the key. */
export interface Flag {
  readonly path: string;
  readonly read: Getter;
  /** The hashes of the values that it has had. */
  readonly seen: Set<number>;
}

/** Says which states count as the same: those that have the same place and the same progress. */
export class Spread {
  constructor(
    readonly axes: readonly Axis[],
    private flags: readonly Flag[],
  ) {}

  /** The axes, and the flags that have changed so far. */
  get paths(): string[] {
    return [...this.axes, ...this.flags.filter(({ seen }) => seen.size > 1)].map(({ path }) => path);
  }

  place(): number {
    let hash = 0;
    for (const { read, step } of this.axes) hash = mix(hash, hashOf(read(), step));
    return hash;
  }

  /** It reads many values, so it is slower than `place`. */
  progress(): number {
    let hash = 0;
    for (const { read, seen } of this.flags) {
      const value = hashOf(read(), 1);
      hash = mix(hash, value);
      if (!seen.has(value) && seen.add(value).size > MAX_FLAG_VALUES)
        this.flags = this.flags.filter((flag) => flag.seen !== seen);
    }
    return hash;
  }
}

export function hashOf(value: unknown, step: number): number {
  if (typeof value === 'number') return Math.round(value / step) | 0;
  if (typeof value === 'boolean') return value ? 1 : 0;
  if (typeof value === 'string' || typeof value === 'bigint') return hashText(String(value)) | 0;
  return value === undefined || value === null ? -0x3210_abc : 0x3210_abc;
}

export function mix(hash: number, value: number): number {
  const mixed = Math.imul(hash ^ Math.imul(value, 0x21f0aaad), 0x735a2d97) + 1;
  return (mixed ^ (mixed >>> 15)) & HASH_MASK;
}
