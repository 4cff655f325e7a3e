import { copyBytes } from './bytes.js';
import type { Keyframe } from './dictionary.js';

/** What the heap spends on a typed array and its buffer, beside the bytes. */
const ARRAY_OVERHEAD = 200;
const FIRST_SEGMENT = 1024;
const MAX_SEGMENT = 2 ** 16;

/** A keyframe and the frames after it. It decodes without any other chunk. */
export class Chunk {
  /** What its frames take. */
  frameBytes = 0;
  /** Bytes used in the last segment. */
  private used = 0;

  /**
   * @param keyframe The state before frame `first`.
   * @param segments Runs of whole frames. Several small ones grow without a pause, where one would be copied.
   */
  constructor(
    readonly keyframe: Keyframe,
    readonly first: number,
    public count = 0,
    readonly segments: Uint8Array[] = [],
  ) {
    for (const segment of segments) this.frameBytes += segment.length + ARRAY_OVERHEAD;
    this.used = segments.at(-1)?.length ?? 0;
  }

  get last(): number {
    return this.first + this.count - 1;
  }

  append(frame: Uint8Array, length: number): void {
    const { segments } = this;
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
    this.count++;
  }

  /** Gives back the unused end of the last segment. */
  trim(): void {
    const last = this.segments.length - 1;
    if (last >= 0 && this.used < this.segments[last].length)
      this.segments[last] = this.segments[last].slice(0, this.used);
  }

  /** The segments with no unused end. They are not copied, and later frames do not change them. */
  storedSegments(): Uint8Array[] {
    return this.segments.map((segment, index, all) =>
      index < all.length - 1 ? segment : segment.subarray(0, this.used),
    );
  }

  /** A chunk of the frames up to `frame`, which ends at that offset of that segment. */
  cut(frame: number, segment: number, offset: number): Chunk {
    const kept = [...this.segments.slice(0, segment), this.segments[segment].slice(0, offset)];
    return new Chunk(this.keyframe, this.first, frame - this.first + 1, kept);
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
