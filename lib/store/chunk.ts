import { copyBytes } from './bytes.js';
import type { Keyframe } from './dictionary.js';
import { Op } from './format.js';

/** What the heap spends on a typed array and its buffer, beside the bytes. */
const ARRAY_OVERHEAD = 200;
const FIRST_SEGMENT = 1024;
const MAX_SEGMENT = 2 ** 16;

/** A keyframe and the frames after it. It decodes without any other chunk. */
export class Chunk {
  /** What its frames take. */
  frameBytes = 0;
  /** What the last frame takes, if it was appended to this chunk. */
  lastFrameBytes = 0;
  /** Goes up when the last frame is taken out, so that a cursor knows to decode the chunk again. */
  revision = 0;
  /** Bytes used in the last segment. */
  private used = 0;

  /**
   * @param keyframe The state before frame `first`.
   * @param segments Runs of whole frames. Several small ones grow without a pause, where one would be copied.
   * @param stateless The runs of frames that hold only their notes: first, last, first, last.
   */
  constructor(
    readonly keyframe: Keyframe,
    readonly first: number,
    public count = 0,
    readonly segments: Uint8Array[] = [],
    readonly stateless: number[] = [],
  ) {
    for (const segment of segments) this.frameBytes += segment.length + ARRAY_OVERHEAD;
    this.used = segments.at(-1)?.length ?? 0;
  }

  get last(): number {
    return this.first + this.count - 1;
  }

  /** The index in `stateless` of the run that has this frame, or -1. */
  statelessRunAt(frame: number): number {
    const { stateless } = this;
    let low = 0;
    for (let high = stateless.length >> 1; low < high;) {
      const middle = (low + high) >> 1;
      if (stateless[middle * 2 + 1] < frame) low = middle + 1;
      else high = middle;
    }
    return low * 2 < stateless.length && stateless[low * 2] <= frame ? low * 2 : -1;
  }

  /** The part of `stateless` that lies within a range. */
  statelessIn(from: number, to: number): number[] {
    const runs: number[] = [];
    for (let at = 0; at < this.stateless.length; at += 2) {
      const [first, last] = [Math.max(from, this.stateless[at]), Math.min(to, this.stateless[at + 1])];
      if (first <= last) runs.push(first, last);
    }
    return runs;
  }

  append(frame: Uint8Array, length: number, hasState = true): void {
    const { segments, stateless } = this;
    if (segments.length === 0 || this.used + length > segments[segments.length - 1].length) {
      this.trim();
      const room = Math.min(Math.max(this.frameBytes >> 1, FIRST_SEGMENT), MAX_SEGMENT);
      segments.push(new Uint8Array(length * 4 > MAX_SEGMENT ? length : Math.max(room, length)));
      this.used = 0;
      this.frameBytes += ARRAY_OVERHEAD;
    }
    copyBytes(frame, 0, length, segments[segments.length - 1], this.used);
    this.used += length;
    this.frameBytes += length;
    this.lastFrameBytes = length;
    this.count++;
    if (hasState) return;
    if (stateless.at(-1) === this.last - 1) stateless[stateless.length - 1]++;
    else stateless.push(this.last, this.last);
  }

  /** Takes out the last frame, which has no state, so that it can be appended again with its state. Returns its bytes. */
  takeLastFrame(): Uint8Array {
    const { stateless, lastFrameBytes } = this;
    const segment = this.segments[this.segments.length - 1];
    const start = this.used - lastFrameBytes;
    const frame = segment.slice(start, this.used);
    segment.fill(Op.NextSegment, start, this.used);
    this.used = start;
    this.frameBytes -= lastFrameBytes;
    this.count--;
    this.revision++;
    if (--stateless[stateless.length - 1] < stateless[stateless.length - 2]) stateless.length -= 2;
    return frame;
  }

  /** Gives back the unused end of the last segment. */
  trim(): void {
    const last = this.segments.length - 1;
    if (last >= 0 && this.used < this.segments[last].length)
      this.segments[last] = this.segments[last].slice(0, this.used);
  }

  /** The segments with no unused end. They are not copied, and only `takeLastFrame` changes them. */
  storedSegments(): Uint8Array[] {
    return this.segments.map((segment, index, all) =>
      index < all.length - 1 ? segment : segment.subarray(0, this.used),
    );
  }

  /** A chunk of the frames up to `frame`, which ends at that offset of that segment. */
  cut(frame: number, segment: number, offset: number): Chunk {
    const kept = [...this.segments.slice(0, segment), this.segments[segment].slice(0, offset)];
    const chunk = new Chunk(this.keyframe, this.first, frame - this.first + 1, kept, this.statelessIn(0, frame));
    if (frame === this.last) chunk.lastFrameBytes = this.lastFrameBytes;
    return chunk;
  }

  /** The frames that it has now, perhaps without the last. It shares their bytes. */
  snapshot(hasLastFrame = true): Chunk {
    const segments = this.storedSegments();
    const count = hasLastFrame ? this.count : this.count - 1;
    if (!hasLastFrame) segments.push(segments.pop()!.subarray(0, this.used - this.lastFrameBytes));
    return new Chunk(this.keyframe, this.first, count, segments, this.statelessIn(0, this.first + count - 1));
  }
}

/** What a keyframe takes, without the blocks that it shares with `other`. */
export function keyframeBytes(keyframe: Keyframe, other?: Keyframe): number {
  let bytes = ARRAY_OVERHEAD * 2;
  for (const part of ['rows', 'cells'] as const) {
    keyframe[part].forEach((block, index) => {
      bytes += block && block !== other?.[part][index] ? block.length + ARRAY_OVERHEAD : 8;
    });
  }
  return bytes;
}
