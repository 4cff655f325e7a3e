import { type Chunk, keyframeBytes } from './chunk.js';
import { MAX_CELLS } from './format.js';

/** Both ends are included. */
export interface Stretch {
  readonly from: number;
  readonly to: number;
}

/** The chunks of one history, oldest first. New frames go in at one end while old chunks leave at the other. */
export class Ring {
  readonly chunks: Chunk[] = [];
  /** The first frame shown. The oldest chunk may hold earlier ones. */
  first = 0;
  /** No frame may place a node beyond this cell. A reader of files lowers it. */
  maxCells: number = MAX_CELLS;
  /** Whether any frame has been stored without its state, here or in the history that this one goes on from. */
  isSparse = false;
  /** Stretches without state that have been run again, each as a ring of ordinary frames. The newest comes last. */
  fills: readonly Ring[] = [];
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

  /** Takes out the newest chunk, which is empty. */
  pop(): Chunk {
    const chunk = this.chunks.pop()!;
    this.closedBytes -= this.newest.frameBytes + keyframeBytes(chunk.keyframe, this.newest.keyframe);
    return chunk;
  }

  /** A ring of these chunks that is otherwise like this one, with the fills that end within them. */
  with(chunks: readonly Chunk[]): Ring {
    const ring = new Ring(chunks, this.first);
    ring.maxCells = this.maxCells;
    ring.isSparse = this.isSparse;
    ring.fills = this.fills.filter((fill) => fill.last <= ring.last);
    return ring;
  }

  /** Hides the frames before `frame`, and drops the chunks that then show none. The newest chunk stays. */
  evictBefore(frame: number): void {
    const { chunks } = this;
    this.first = frame;
    if (this.fills.some(({ first }) => first < frame)) this.fills = this.fills.filter(({ first }) => first >= frame);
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

  /** Whether it has this frame, and that frame was stored with its state. */
  storesState(frame: number): boolean {
    return this.chunkAt(frame)?.statelessRunAt(frame) === -1;
  }

  /** The same, or the frame has been filled in. */
  hasState(frame: number): boolean {
    return this.lineAt(frame).storesState(frame);
  }

  /** The ring to decode a frame from: a fill, if the frame needs one and has one. */
  lineAt(frame: number): Ring {
    if (this.fills.length === 0 || !this.chunkAt(frame) || this.storesState(frame)) return this;
    return this.fills.find((fill) => fill.storesState(frame)) ?? this;
  }

  /** The frames around this one that were stored without state, as it was. */
  stretchAt(frame: number): Stretch {
    const endOfRun = (inside: number, end: 0 | 1): number | undefined => {
      const chunk = this.chunkAt(inside);
      const run = chunk?.statelessRunAt(inside) ?? -1;
      return run < 0 ? undefined : chunk!.stateless[run + end];
    };
    let [from, to] = [frame, frame];
    for (let next; (next = endOfRun(from - 1, 0)) !== undefined;) from = Math.max(next, this.first);
    for (let next; (next = endOfRun(to + 1, 1)) !== undefined;) to = next;
    return { from, to };
  }

  /** The nearest frame in that direction, this one included, that was stored with its state. */
  storedState(frame: number, direction: 1 | -1): number | undefined {
    if (this.chunkAt(frame) && !this.storesState(frame))
      frame = direction > 0 ? this.stretchAt(frame).to + 1 : this.stretchAt(frame).from - 1;
    return this.storesState(frame) ? frame : undefined;
  }

  /** The frames of a range that have no state, stored or filled in. */
  withoutState(from = this.first, to = this.last): Stretch[] {
    const stretches: Stretch[] = [];
    for (const chunk of this.chunks) {
      const runs = chunk.statelessIn(Math.max(from, this.first), to);
      for (let at = 0; at < runs.length; at += 2) {
        if (this.hasState(runs[at]) && this.hasState(runs[at + 1])) continue;
        const continued = stretches.at(-1)?.to === runs[at] - 1 ? stretches.pop() : undefined;
        stretches.push({ from: continued?.from ?? runs[at], to: runs[at + 1] });
      }
    }
    return stretches;
  }

  /** The bytes of its parts that `seen` lacks. It adds them to `seen`. */
  bytesNotIn(seen: Set<unknown>): number {
    const isNew = (part: unknown): boolean => seen.size < seen.add(part).size;
    let bytes = 0;
    for (const { keyframe, segments } of this.chunks.filter(isNew))
      for (const part of [...keyframe.rows, ...keyframe.cells, ...segments].filter(isNew)) bytes += part?.length ?? 0;
    for (const fill of this.fills) bytes += fill.bytesNotIn(seen);
    return bytes;
  }
}
