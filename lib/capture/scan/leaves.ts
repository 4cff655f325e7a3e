import { hashText } from '../classify/hash-text.js';

/** V8 hashes a longer string by its length alone. */
export const MAX_HASHED_LENGTH = 16_383;
/** Comparing a long string with this many others is quicker than hashing it. */
const MAX_OF_ONE_LENGTH = 8;

/** The handles of the values that are never entered. It is a Map that stays quick with many long strings of one length. */
export class Leaves {
  private readonly handles = new Map<unknown, number>();
  /** How many long strings of each length are in `handles`. */
  private readonly lengthCounts = new Map<number, number>();
  /** The other long strings, by a hash of all their characters. */
  private readonly byHash = new Map<number, Map<string, number>>();

  get(value: unknown): number | undefined {
    const handle = this.handles.get(value);
    if (handle !== undefined || this.byHash.size === 0 || !isLong(value)) return handle;
    return this.byHash.get(hashText(value))?.get(value);
  }

  has(value: unknown): boolean {
    return this.get(value) !== undefined;
  }

  /** Every leaf, except some long strings. */
  keys(): Iterable<unknown> {
    return this.handles.keys();
  }

  /** `value` is not among the leaves yet. */
  add(value: unknown, handle: number): void {
    if (!isLong(value)) this.handles.set(value, handle);
    else if ((this.lengthCounts.get(value.length) ?? 0) < MAX_OF_ONE_LENGTH) {
      this.handles.set(value, handle);
      this.countLength(value.length, 1);
    } else {
      const hash = hashText(value);
      this.byHash.set(hash, (this.byHash.get(hash) ?? new Map<string, number>()).set(value, handle));
    }
  }

  delete(value: unknown): void {
    const wasInHandles = this.handles.delete(value);
    if (!isLong(value)) return;
    if (wasInHandles) return this.countLength(value.length, -1);
    const hash = hashText(value);
    const others = this.byHash.get(hash);
    if (others?.delete(value) && others.size === 0) this.byHash.delete(hash);
  }

  private countLength(length: number, change: number): void {
    const count = (this.lengthCounts.get(length) ?? 0) + change;
    if (count > 0) this.lengthCounts.set(length, count);
    else this.lengthCounts.delete(length);
  }
}

function isLong(value: unknown): value is string {
  return typeof value === 'string' && value.length > MAX_HASHED_LENGTH;
}
