import { CELL_BYTES, type Kind } from '../../store/format.js';
import type { FrameWriter } from '../../store/frame-writer.js';
import { IN_NUMBER_LANE, IN_WORD_LANE, STRIDE_WORDS } from '../../store/lanes/lane-format.js';
import { byteLengthOf, bytesOf } from '../classify/byte-range.js';

/** Fewer words would not be worth the memory that the kernels take, nor the time to start them. */
const MIN_KERNEL_WORDS = 2 ** 12;
/** The kernels see only their own memory, so live words are copied there: this many at a time stay in the cache. */
const PIECE_WORDS = 2 ** 13;

/** Compares the bytes of one view or buffer with its node. */
export class ByteComparer {
  private readonly bytes: Uint8Array;
  /** Over the live bytes, or over a copy when they do not start on a multiple of four. */
  private readonly words: Int32Array;
  private readonly copy: Uint8Array | undefined;
  /** The whole strides among the words, if they are many. */
  private readonly pieces: Uint8Array[] = [];

  constructor(object: object, kind: Kind) {
    const bytes = (this.bytes = bytesOf(object, kind));
    this.copy = bytes.byteOffset % 4 === 0 ? undefined : new Uint8Array(bytes.length);
    const source = this.copy ?? bytes;
    const { length } = (this.words = new Int32Array(source.buffer, source.byteOffset, bytes.length >> 2));
    const end = length < MIN_KERNEL_WORDS ? 0 : length - (length % STRIDE_WORDS);
    for (let first = 0; first < end; first += PIECE_WORDS)
      this.pieces.push(source.subarray(first * 4, Math.min(first + PIECE_WORDS, end) * 4));
  }

  /** False once the buffer has been detached or resized. */
  fits(object: object, storedLength: number): boolean {
    return byteLengthOf(object) === storedLength && this.bytes.length === storedLength;
  }

  compare(writer: FrameWriter, handle: number): void {
    const { dictionary } = writer;
    const { bytes, words } = this;
    const start = (dictionary.position(handle) + dictionary.slots(handle)) * CELL_BYTES;
    this.copy?.set(bytes);
    this.compareWords(writer, handle, start >> 2, this.comparePieces(writer, handle, start >> 2));

    const stored = dictionary.cells.bytes;
    for (let index = words.length * 4; index < bytes.length; index++) {
      if (bytes[index] === stored[start + index]) continue;
      stored[start + index] = bytes[index];
      writer.bytesWritten(handle, start + index, start + index + 1);
    }
  }

  /** Returns how many words are done. `base` is the word of the cells where the node's own start. */
  private comparePieces(writer: FrameWriter, handle: number, base: number): number {
    const { pieces } = this;
    const { arena, cells } = writer.dictionary;
    const kernels = pieces.length > 0 ? arena.open(PIECE_WORDS * 6) : undefined;
    if (!kernels) return 0;
    const { scratch } = arena;
    const stored = cells.bytes.byteOffset + base * 4;
    const flags = writer.flags.byteOffset + (base >> 1);
    const list = new Uint16Array(scratch.buffer, scratch.byteOffset + PIECE_WORDS * 4, PIECE_WORDS);
    let first = 0;
    for (const piece of pieces) {
      scratch.set(piece);
      const count = piece.length >> 2;
      const mark = writer.takesWords ? IN_WORD_LANE : 0;
      const [ours, marks] = [stored + first * 4, flags + (first >> 1)];
      const listed = kernels.followWords(scratch.byteOffset, ours, marks, count, mark, list.byteOffset);
      this.takeListed(writer, handle, base, first, list, listed);
      first += count;
    }
    return first;
  }

  /** Records the words that the kernel has listed, by their distance from the word `first`. */
  private takeListed(
    writer: FrameWriter,
    handle: number,
    base: number,
    first: number,
    list: Uint16Array,
    count: number,
  ): void {
    const { words } = this;
    const stored = writer.dictionary.cells.words;
    for (let at = 0; at < count; at++) {
      const start = first + list[at];
      if (writer.setWord(base + start, words[start])) continue;
      while (at + 1 < count && list[at + 1] === list[at] + 1) at++;
      const end = first + list[at] + 1;
      for (let index = start; index < end; index++) stored[base + index] = words[index];
      writer.bytesWritten(handle, (base + start) * 4, (base + end) * 4);
    }
  }

  private compareWords(writer: FrameWriter, handle: number, base: number, index: number): void {
    const { words } = this;
    const end = words.length;
    const stored = writer.dictionary.cells.words;
    while ((index = skipEqualWords(words, stored, base, index, end)) < end) {
      if (writer.setWord(base + index, words[index])) {
        index = followWords(words, stored, writer.flags, base, index + 1, end);
        continue;
      }
      const first = index;
      for (; index < end && words[index] !== stored[base + index]; index++) stored[base + index] = words[index];
      writer.bytesWritten(handle, (base + first) * 4, (base + index) * 4);
    }
  }
}

/** The first word from `index` on that differs, or else `end`. */
function skipEqualWords(live: Int32Array, stored: Int32Array, base: number, index: number, end: number): number {
  for (; index + 3 < end; index += 4) {
    const at = (base + index) | 0;
    const low = (live[index] ^ stored[at]) | (live[index + 1] ^ stored[at + 1]);
    if ((low | (live[index + 2] ^ stored[at + 2]) | (live[index + 3] ^ stored[at + 3])) !== 0) break;
  }
  while (index < end && live[index] === stored[base + index]) index++;
  return index;
}

/** Stores a run of words that are in the open word lane already, and returns where it ends. */
function followWords(
  live: Int32Array,
  stored: Int32Array,
  flags: Uint8Array,
  base: number,
  index: number,
  end: number,
): number {
  for (; index < end; index++) {
    const at = (base + index) | 0;
    const mark = IN_WORD_LANE << (at & 1);
    if ((flags[at >> 1] & (mark | IN_NUMBER_LANE)) !== mark) break;
    stored[at] = live[index];
  }
  return index;
}
