import { realRandom } from '../base/host.js';
import { freshSeed } from '../base/random.js';
import { blocksOf, Encoder, frameBytesOf, type Info } from '../recording/file/encoder.js';
import type { Source } from '../recording/frame-view.js';
import { isSameOrigin, type Origin } from '../recording/origin.js';
import type { Chunk } from '../store/chunk.js';
import type { Ring } from '../store/ring.js';

/** The game waits while this runs, so speed counts for more than size. */
const LEVEL = 1;
/** The key of the record that describes the run. Each new one replaces the last, and it sorts first. */
export const INFO_KEY = 0;
const ORIGIN_KEY = 1;

/** A record under a key. The header and the records in the order of their keys are a file. */
export interface Piece {
  readonly key: number;
  readonly bytes: Uint8Array;
}

/** How to bring a stored copy up to date. */
export interface Batch {
  /** In an order that can be appended to the file, which is then sound wherever it is cut. */
  readonly added: readonly Piece[];
  readonly removed: readonly number[];
  /** The removed records contradict the added ones, so the two must never be in one file. */
  readonly conflicts: boolean;
  /** It is a whole recording, and replaces everything stored so far. */
  readonly isWhole: boolean;
  /** Some frames lack their state, which the file's header must say. */
  readonly isSparse: boolean;
}

/** One batch that does what these two do in turn, whether or not the first has been stored. */
export function mergeBatches(first: Batch, second: Batch): Batch {
  const outdated = new Set([...second.removed, ...second.added.map(({ key }) => key)]);
  return {
    added: [...first.added.filter(({ key }) => !outdated.has(key)), ...second.added],
    removed: first.isWhole ? [] : [...first.removed, ...second.removed],
    conflicts: first.conflicts || second.conflicts,
    isWhole: first.isWhole,
    isSparse: second.isSparse,
  };
}

interface Written {
  readonly keys: number[];
  frames: number;
  bytes: number;
}

/** Follows a growing history, and encodes each part of it once. */
export class Journal {
  private readonly encoder = new Encoder(freshSeed(realRandom), LEVEL);
  private readonly chunks = new Map<Chunk, Written>();
  /** A block's id is also the key of its record. */
  private readonly blockIds = new Map<Uint8Array, number>();
  private nextKey = ORIGIN_KEY + 1;
  private ring: Ring | undefined;
  private isSparse = false;
  private info = '';
  private origin: Origin | undefined;

  /** Undefined if nothing has changed since the last call. The frames after `info.last` are left for later. */
  next({ ring, origin }: Source, info: Info): Batch | undefined {
    const isWhole = this.ring === undefined;
    const conflicts = ring !== this.ring || ring.isSparse !== this.isSparse;
    const removed = this.forgetAllBut(ring.chunks);
    const added: Piece[] = [];
    const add = (bytes: Uint8Array): number => {
      added.push({ key: this.nextKey, bytes });
      return this.nextKey++;
    };
    if (origin && (conflicts || !isSameOrigin(origin, this.origin)))
      added.push({ key: ORIGIN_KEY, bytes: this.encoder.origin(origin) });
    this.origin = origin;
    for (const chunk of ring.chunks) if (chunk.first <= info.last) this.catchUp(chunk, info.last, add);
    const text = JSON.stringify(info);
    if (!conflicts && added.length === 0 && text === this.info) return undefined;
    this.ring = ring;
    this.isSparse = ring.isSparse;
    this.info = text;
    // This record goes last, because it hides the frames before `first`. A file that is cut earlier still needs them.
    added.push({ key: INFO_KEY, bytes: this.encoder.info(info) });
    return { added, removed, conflicts, isWhole, isSparse: ring.isSparse };
  }

  private catchUp(chunk: Chunk, last: number, add: (record: Uint8Array) => number): void {
    const { encoder, blockIds } = this;
    let written = this.chunks.get(chunk);
    if (!written) {
      const ids = blocksOf(chunk).map((block) => {
        if (block && !blockIds.has(block)) blockIds.set(block, add(encoder.block(this.nextKey, block)));
        return block ? blockIds.get(block)! : 0;
      });
      written = { keys: [add(encoder.keyframe(chunk, ids))], frames: 0, bytes: 0 };
      this.chunks.set(chunk, written);
    }
    const part = chunk.last > last ? chunk.snapshot(false) : chunk;
    if (written.frames >= part.count) return;
    const bytes = frameBytesOf(part, written.bytes);
    written.keys.push(add(encoder.frames(part, written.frames, bytes)));
    written.frames = part.count;
    written.bytes += bytes.length;
  }

  /** A block stays for as long as any chunk uses it. Returns the keys of what went. */
  private forgetAllBut(chunks: readonly Chunk[]): number[] {
    const kept = new Set(chunks);
    const gone = [...this.chunks].filter(([chunk]) => !kept.has(chunk));
    if (gone.length === 0) return [];
    const used = new Set(chunks.flatMap(blocksOf));
    const unused = [...this.blockIds].filter(([block]) => !used.has(block));
    for (const [chunk] of gone) this.chunks.delete(chunk);
    for (const [block] of unused) this.blockIds.delete(block);
    return [...gone.flatMap(([, { keys }]) => keys), ...unused.map(([, id]) => id)];
  }
}
