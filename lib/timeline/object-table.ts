import type { RemovedObjects } from '../capture/scan/removal-log.js';
import type { Dictionary } from '../store/dictionary.js';
import { FIRST_NODE, Kind } from '../store/format.js';
import { readText } from '../store/text.js';
import type { Rebuilder } from './load/rebuilder.js';

/** Supplies the live values for frames that came from a file, up to `last`. */
export interface LoadedObjects {
  readonly last: number;
  readonly rebuilder: Rebuilder;
}

/** The newest frame's nodes and their values: a capture, or what a fill keeps of one. */
interface Tip {
  readonly dictionary: Dictionary;
  readonly nodes: { readonly values: readonly unknown[] };
  readonly removalLog: { readonly entries: readonly unknown[] };
}

/** A fill has a table of its own, for its frames from `first` on. */
function fillOf({ fill }: Dictionary): { readonly first: number; readonly objects: ObjectTable } | undefined {
  return fill as ReturnType<typeof fillOf>;
}

/** What `valueAt` has read for one frame, so that many look-ups take one pass over the removals. */
interface Search {
  readonly frame: number;
  /** How many entries the open frame had. */
  readonly openLength: number;
  /** By handle: the values in the removals before the index `next`. */
  readonly found: Map<unknown, unknown>;
  next: number;
  lookups: number;
}

/** Maps a recorded node to its JavaScript value. Objects still in the game come from the capture, and despawned ones from the removal log. */
export class ObjectTable {
  bytes = 0;
  /** Memory that the removed objects may keep alive beyond `bytes`. */
  uncountedBytes = 0;
  /** The removals before this one are evicted. They are taken out in batches, since `shift` moves a long list whole. */
  private oldest = 0;
  private search: Search | undefined;

  constructor(
    private readonly capture: Tip,
    private readonly removals: RemovedObjects[] = [],
    private loaded?: LoadedObjects,
  ) {
    for (const removed of removals) this.count(removed, 1);
  }

  retain(removed: RemovedObjects): void {
    this.search = undefined;
    this.removals.push(removed);
    this.count(removed, 1);
  }

  /** Lets go of what no frame from `first` on holds. */
  evictBefore(first: number): void {
    const { removals } = this;
    this.search = undefined;
    for (; this.oldest < removals.length && removals[this.oldest].frame <= first; this.oldest++) {
      this.count(removals[this.oldest], -1);
      removals[this.oldest] = EVICTED;
    }
    if (this.oldest * 2 > removals.length) this.oldest -= removals.splice(0, this.oldest).length;
    if (this.loaded && this.loaded.last < first) this.loaded = undefined;
  }

  /** Makes the table of the frames up to `frame`, which `dictionary` holds, for a capture that goes on from there. */
  upTo(dictionary: Dictionary, frame: number): (capture: Tip) => ObjectTable {
    const { loaded: all } = this;
    const fill = fillOf(dictionary);
    const last = fill?.first ?? frame;
    const loaded = all && { last: Math.min(all.last, last), rebuilder: all.rebuilder };
    const filled = fill?.objects.removals.slice(0, fill.objects.indexOf(frame + 1)) ?? [];
    const removals = [...this.removals.slice(this.oldest, this.indexOf(last + 1)), ...filled];
    return (capture) => new ObjectTable(capture, removals, loaded);
  }

  removalsAfter(frame: number): RemovedObjects[] {
    return this.removals.slice(this.indexOf(frame + 1));
  }

  /** Call it when a new branch takes the objects of a frame, which `dictionary` holds. */
  noteFork(dictionary: Dictionary): void {
    this.loaded?.rebuilder.lend(dictionary);
  }

  /** The bytes of its removals that `seen` lacks. It adds them to `seen`. */
  bytesNotIn(seen: Set<unknown>): number {
    return this.removals.reduce((sum, removed) => sum + (seen.size < seen.add(removed).size ? removed.bytes : 0), 0);
  }

  /** `dictionary` holds `frame`, or any part of it. */
  valueAt(dictionary: Dictionary, handle: number, frame: number): unknown {
    const table = fillOf(dictionary)?.objects ?? this;
    if (table !== this) return table.valueAt(dictionary, handle, frame);
    const value = this.present(dictionary, handle, frame);
    if (value !== DEPARTED) return value;
    const search = this.searchFrom(frame);
    // Filling the map is slower than one search, and pays only when many handles of one frame are asked for.
    const found = ++search.lookups > DIRECT_LOOKUPS ? search.found : undefined;
    for (let index = search.next; !found?.has(handle) && index <= this.removals.length; index++) {
      const entries = this.entriesAt(index);
      for (let at = 0; at < entries.length; at += 2) {
        if (!found && entries[at] === handle) return entries[at + 1];
        if (found && !found.has(entries[at])) found.set(entries[at], entries[at + 1]);
      }
      if (found) search.next++;
    }
    return found?.get(handle);
  }

  /** The same for every handle at once. */
  valuesAt(dictionary: Dictionary, frame: number): unknown[] {
    const table = fillOf(dictionary)?.objects ?? this;
    if (table !== this) return table.valuesAt(dictionary, frame);
    const live = this.capture.dictionary;
    const values = this.capture.nodes.values.slice(0, dictionary.rowCount);
    let missing = 0;
    for (let handle = FIRST_NODE; (handle = dictionary.skipSameIds(live, handle)) < dictionary.rowCount; handle++) {
      values[handle] = dictionary.id(handle) === 0 ? undefined : this.present(dictionary, handle, frame);
      if (values[handle] === DEPARTED) missing++;
    }
    // A handle's first removal from this frame on is that of the node which had the handle in this frame.
    for (let index = this.indexOf(frame); missing > 0 && index <= this.removals.length; index++) {
      const entries = this.entriesAt(index);
      for (let at = 0; at < entries.length; at += 2) {
        const handle = entries[at] as number;
        if (handle >= values.length || values[handle] !== DEPARTED) continue;
        values[handle] = entries[at + 1];
        missing--;
      }
    }
    return values;
  }

  private searchFrom(frame: number): Search {
    const openLength = this.capture.removalLog.entries.length;
    if (this.search?.frame !== frame || this.search.openLength !== openLength)
      this.search = { frame, openLength, next: this.indexOf(frame), found: new Map(), lookups: 0 };
    return this.search;
  }

  private count({ bytes, uncounted }: RemovedObjects, sign: 1 | -1): void {
    this.bytes += sign * bytes;
    this.uncountedBytes += sign * (uncounted?.bytes ?? 0);
  }

  private present(dictionary: Dictionary, handle: number, frame: number): unknown {
    const { capture, loaded } = this;
    if (capture.dictionary.id(handle) === dictionary.id(handle)) return capture.nodes.values[handle];
    const kind = dictionary.kind(handle);
    if (kind === Kind.Text) return readText(dictionary, handle);
    if (kind === Kind.BigInt) return BigInt(readText(dictionary, handle));
    return loaded && frame <= loaded.last ? loaded.rebuilder.valueOf(dictionary, handle, frame) : DEPARTED;
  }

  /** One past the last removal stands for the open frame. */
  private entriesAt(index: number): readonly unknown[] {
    return index < this.removals.length ? this.removals[index].entries : this.capture.removalLog.entries;
  }

  /** The first removal of this frame or a later one. */
  private indexOf(frame: number): number {
    let low = 0;
    for (let high = this.removals.length; low < high;) {
      const middle = (low + high) >> 1;
      if (this.removals[middle].frame < frame) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}

const DIRECT_LOOKUPS = 16;
const EVICTED: RemovedObjects = { frame: -1, entries: [], bytes: 0 };
const DEPARTED = Symbol('departed');
