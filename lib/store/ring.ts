import { type Chunk, keyframeBytes } from './chunk.js';
import { MAX_CELLS } from './format.js';

/** The chunks of one history, oldest first. New frames go in at one end while old chunks leave at the other. */
export class Ring {
  readonly chunks: Chunk[] = [];
  /** The first frame shown. The oldest chunk may hold earlier ones. */
  first = 0;
  /** No frame may place a node beyond this cell. A reader of files lowers it. */
  maxCells: number = MAX_CELLS;
  /** Everything but the frames of the newest chunk, which is still growing. */
  private closedBytes = 0;

  constructor(chunks: readonly Chunk[] = [], first = chunks[0]?.first ?? 0) {
    for (const chunk of chunks) this.push(chunk);
    this.first = first;
  }

  /** Below `first` while the ring is empty. */
  get last(): number {
    return this.chunks.length > 0 ? this.newest.last : -1;
  }

  get newest(): Chunk {
    return this.chunks[this.chunks.length - 1];
  }

  get bytes(): number {
    return this.chunks.length > 0 ? this.closedBytes + this.newest.frameBytes : 0;
  }

  push(chunk: Chunk): void {
    const previous = this.chunks.at(-1);
    previous?.trim();
    this.closedBytes += (previous?.frameBytes ?? 0) + keyframeBytes(chunk.keyframe, previous?.keyframe);
    this.chunks.push(chunk);
  }

  /** Hides the frames before `frame`, and drops the chunks that then show none. The newest chunk stays. */
  evictBefore(frame: number): void {
    const { chunks } = this;
    this.first = frame;
    while (chunks.length > 1 && chunks[0].last < frame) {
      const [{ keyframe, frameBytes }, { keyframe: next }] = chunks;
      this.closedBytes -= frameBytes + keyframeBytes(keyframe) + keyframeBytes(next, keyframe) - keyframeBytes(next);
      chunks.shift();
    }
  }

  /** The chunk that holds a frame. A damaged file can lack some between `first` and `last`. */
  chunkAt(frame: number): Chunk | undefined {
    const { chunks } = this;
    let low = 0;
    for (let high = chunks.length - 1; low < high;) {
      const middle = (low + high + 1) >> 1;
      if (chunks[middle].first <= frame) low = middle;
      else high = middle - 1;
    }
    const chunk = chunks[low] as Chunk | undefined;
    return chunk && frame >= Math.max(chunk.first, this.first) && frame <= chunk.last ? chunk : undefined;
  }

  /** The bytes of its parts that `seen` lacks. It adds them to `seen`. */
  bytesNotIn(seen: Set<unknown>): number {
    const isNew = (part: unknown): boolean => seen.size < seen.add(part).size;
    let bytes = 0;
    for (const { keyframe, segments } of this.chunks.filter(isNew))
      for (const part of [...keyframe.rows, ...keyframe.cells, ...segments].filter(isNew)) bytes += part?.length ?? 0;
    return bytes;
  }
}
