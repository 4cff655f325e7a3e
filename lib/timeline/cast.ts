import type { Capture } from '../capture/capture.js';
import type { Grave } from '../capture/graves.js';
import type { Dictionary } from '../store/dictionary.js';
import { FIRST_NODE, Kind } from '../store/format.js';
import { readText } from '../store/text.js';

/** Supplies the live values for frames that came from a file, up to `last`. */
export interface Understudies {
  readonly last: number;
  valueOf(dictionary: Dictionary, handle: number): unknown;
}

/** Knows the live value of every node in a branch's frames: the capture has the present ones, and graves the rest. */
export class Cast {
  bytes = 0;
  /** The graves before this one are evicted. They are taken out in batches, since `shift` moves a long list whole. */
  private oldest = 0;

  constructor(
    private readonly capture: Capture,
    private readonly graves: Grave[] = [],
    private understudies?: Understudies,
  ) {
    for (const grave of graves) this.bytes += grave.bytes;
  }

  bury(grave: Grave): void {
    this.graves.push(grave);
    this.bytes += grave.bytes;
  }

  /** Lets go of what no frame from `first` on holds. */
  evictBefore(first: number): void {
    const { graves } = this;
    for (; this.oldest < graves.length && graves[this.oldest].frame <= first; this.oldest++) {
      this.bytes -= graves[this.oldest].bytes;
      graves[this.oldest] = EVICTED;
    }
    if (this.oldest * 2 > graves.length) this.oldest -= graves.splice(0, this.oldest).length;
    if (this.understudies && this.understudies.last < first) this.understudies = undefined;
  }

  /** The cast of the frames up to `frame`, for a capture that goes on from there. */
  upTo(frame: number, capture: Capture): Cast {
    const { understudies: all } = this;
    const understudies = all && { last: Math.min(all.last, frame), valueOf: all.valueOf };
    return new Cast(capture, this.graves.slice(this.oldest, this.indexOf(frame + 1)), understudies);
  }

  bytesApartFrom(other: Cast): number {
    const shared = new Set(other.graves);
    return this.graves.reduce((sum, grave) => sum + (shared.has(grave) ? 0 : grave.bytes), 0);
  }

  /** `dictionary` holds `frame`, or any part of it. */
  valueAt(dictionary: Dictionary, handle: number, frame: number): unknown {
    const value = this.present(dictionary, handle, frame);
    if (value !== DEPARTED) return value;
    for (let index = this.indexOf(frame); index <= this.graves.length; index++) {
      const entries = this.entriesAt(index);
      for (let at = 0; at < entries.length; at += 2) if (entries[at] === handle) return entries[at + 1];
    }
    return undefined;
  }

  /** The same for every handle at once. */
  valuesAt(dictionary: Dictionary, frame: number): unknown[] {
    const live = this.capture.dictionary;
    const values = this.capture.nodes.values.slice(0, dictionary.rowCount);
    let missing = 0;
    for (let handle = FIRST_NODE; (handle = dictionary.skipSameIds(live, handle)) < dictionary.rowCount; handle++) {
      values[handle] = dictionary.id(handle) === 0 ? undefined : this.present(dictionary, handle, frame);
      if (values[handle] === DEPARTED) missing++;
    }
    // A handle's first grave from this frame on is that of the node which had the handle in this frame.
    for (let index = this.indexOf(frame); missing > 0 && index <= this.graves.length; index++) {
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

  private present(dictionary: Dictionary, handle: number, frame: number): unknown {
    const { capture, understudies } = this;
    if (capture.dictionary.id(handle) === dictionary.id(handle)) return capture.nodes.values[handle];
    const kind = dictionary.kind(handle);
    if (kind === Kind.Text) return readText(dictionary, handle);
    if (kind === Kind.BigInt) return BigInt(readText(dictionary, handle));
    return understudies && frame <= understudies.last ? understudies.valueOf(dictionary, handle) : DEPARTED;
  }

  /** One past the last grave stands for the open frame. */
  private entriesAt(index: number): readonly unknown[] {
    return index < this.graves.length ? this.graves[index].entries : this.capture.graveyard.entries;
  }

  /** The first grave of this frame or a later one. */
  private indexOf(frame: number): number {
    let low = 0;
    for (let high = this.graves.length; low < high;) {
      const middle = (low + high) >> 1;
      if (this.graves[middle].frame < frame) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}

const EVICTED: Grave = { frame: -1, entries: [], bytes: 0 };
const DEPARTED = Symbol('departed');
