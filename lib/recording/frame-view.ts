import type { Path } from '../base/path.js';
import type { Task } from '../base/task.js';
import { Cursor } from '../store/cursor.js';
import { detach } from '../store/detach.js';
import type { Dictionary } from '../store/dictionary.js';
import { External, Handle, Kind } from '../store/format.js';
import { type Node, NodeReader, type Value } from '../store/node-reader.js';
import type { Ring } from '../store/ring.js';
import type { Bookmark } from './bookmarks.js';
import type { Origin } from './origin.js';
import { resolve, type ValueRef } from './query/value-ref.js';

/** A part of what a server's layers drew: deflated JSON for `count` frames or, with none, the description. */
export interface WorldRecord {
  readonly first: number;
  readonly count: number;
  readonly size: number;
  readonly deflated: Uint8Array;
}

/** Where a Recording gets its frames: a live history, or a file. */
export interface Source {
  readonly ring: Ring;
  readonly bytes: number;
  /** The same without its fills, if it counts them apart. */
  readonly storedBytes?: number;
  readonly tickRate: number;
  /** Older files have none. */
  readonly origin?: Origin;
  readonly bookmarks?: readonly Bookmark[];
  /** Only in a file that was downloaded from a server. */
  readonly world?: readonly WorldRecord[];
  /** The frame after which it parts from another history of the same game. */
  lastShared?(other: Source): number;
  /** The live value of a handle in a frame. A file has none. */
  liveValue?(dictionary: Dictionary, handle: number, frame: number): unknown;
  /** The newest frame has no state yet, and the live objects still hold it. */
  readonly owesState?: boolean;
  /** Stores that state, unless the game is in the middle of an update. */
  storeState?(): void;
  /** Runs the stretch around a frame again, so that the frame has its state. Undefined where the game may not be run. */
  fill?(frame: number): Task<void> | undefined;
}

/** A source that keeps the frames which `source` has now, even if the game evicts them while they are being read. */
export function keeping(source: Source): Source {
  const { ring, bytes, tickRate, origin } = source;
  return {
    ring: ring.with(ring.chunks),
    bytes,
    tickRate,
    origin,
    // Once a frame is evicted, its handles lead to the live values of later ones.
    liveValue: (dictionary, handle, frame) =>
      ring.chunkAt(frame) ? source.liveValue?.(dictionary, handle, frame) : undefined,
  };
}

/** Reads values by path from a dictionary that holds one frame of a source. */
export class FrameView {
  readonly reader: NodeReader;

  constructor(
    readonly source: Source,
    dictionary: Dictionary,
    public frame: number,
  ) {
    this.reader = new NodeReader(dictionary);
  }

  resolve(path: Path): ValueRef[] {
    return resolve(this.reader, path);
  }

  /**
   * A detached copy. Functions, symbols and host objects are themselves if the game is at hand.
   * Pass one `copies` for all values of one answer, or each entity that refers to its world gets a world of its own.
   */
  copy(value: Value, copies?: Map<Node, unknown>): unknown {
    return detach(this.reader, value, { live: this.reference, copies });
  }

  /** One of the rewind's notes on this frame. */
  note(name: string): Value {
    const notes = this.reader.value(Handle.Notes) as Node;
    const index = this.reader.shape(notes).keys.indexOf(name);
    return index < 0 ? undefined : this.reader.slotOf(notes, index);
  }

  /** The live value behind something kept by reference. */
  readonly reference = (node: Node): unknown => {
    const { reader } = this;
    const isReference = reader.dictionary.kind(node.handle) === Kind.External;
    if (!isReference || reader.external(node).type >= External.Accessor) return undefined;
    return this.source.liveValue?.(reader.dictionary, node.handle, this.frame);
  };
}

/** A view that can move to any frame. Moving one frame forwards is cheap. */
export class MovingView extends FrameView {
  readonly cursor: Cursor;

  constructor(source: Source, cursor = new Cursor(source.ring)) {
    super(source, cursor.dictionary, -1);
    this.cursor = cursor;
  }

  at(frame: number, line?: Ring): this {
    this.cursor.seek(frame, line);
    this.frame = frame;
    return this;
  }
}
