import { CELL_BYTES, type Kind } from '../store/format.js';
import type { FrameWriter } from '../store/frame-writer.js';
import { IntStack } from '../store/int-stack.js';
import { IN_WORD_LANE } from '../store/word-lane.js';
import { byteLengthOf, bytesOf } from './byte-range.js';

/** Below this many words, a list of the moving ones saves less than it costs. */
const MIN_WORDS_TO_FOLLOW = 1024;

interface Words {
  readonly words: Int32Array;
  readonly numbers: Float64Array;
}

/** Compares the bytes of one view or buffer with its node. */
export class ByteComparer {
  private readonly bytes: Uint8Array;
  /** Over the live bytes, or over a copy when they do not start on a multiple of eight. */
  private readonly live: Words;
  private readonly copy: Uint8Array | undefined;
  /** The words that changed last tick. */
  private readonly moving: IntStack | undefined;

  constructor(object: object, kind: Kind) {
    const bytes = (this.bytes = bytesOf(object, kind));
    this.copy = bytes.byteOffset % CELL_BYTES === 0 ? undefined : new Uint8Array(bytes.length);
    const source = this.copy ?? bytes;
    const words = new Int32Array(source.buffer, source.byteOffset, bytes.length >> 2);
    this.live = { words, numbers: new Float64Array(source.buffer, source.byteOffset, bytes.length >> 3) };
    this.moving = words.length >= MIN_WORDS_TO_FOLLOW ? new IntStack() : undefined;
  }

  /** False once the buffer has been detached or resized. */
  fits(object: object, storedLength: number): boolean {
    return byteLengthOf(object) === storedLength && this.bytes.length === storedLength;
  }

  compare(writer: FrameWriter, handle: number): void {
    const { dictionary } = writer;
    const { bytes, live } = this;
    const { words } = live;
    const start = (dictionary.position(handle) + dictionary.slots(handle)) * CELL_BYTES;
    const base = start >> 2;
    const stored = dictionary.cells.words;
    this.copy?.set(bytes);
    if (this.moving && writer.takesWords) followMoving(writer, words, base, this.moving);

    for (let index = 0; (index = nextDifference(live, dictionary.cells, base, index)) < words.length; index++) {
      if (writer.takesWords) {
        writer.setWord(base + index, words[index]);
        this.moving?.push(index);
        continue;
      }
      const first = index;
      for (; index < words.length && words[index] !== stored[base + index]; index++)
        stored[base + index] = words[index];
      writer.bytesWritten(handle, start + first * 4, start + index * 4);
    }

    const storedBytes = dictionary.cells.bytes;
    for (let index = words.length * 4; index < bytes.length; index++) {
      if (bytes[index] === storedBytes[start + index]) continue;
      storedBytes[start + index] = bytes[index];
      writer.bytesWritten(handle, start + index, start + index + 1);
    }
  }
}

/**
 * Takes the words that keep changing first. The search that follows then finds few differences, and so mispredicts few
 * branches, which is most of what comparing a partly changed array costs.
 */
function followMoving(writer: FrameWriter, words: Int32Array, base: number, moving: IntStack): void {
  const stored = writer.dictionary.cells.words;
  const { items, length } = moving;
  const { flags } = writer;
  let kept = 0;
  for (let at = 0; at < length; at++) {
    const index = items[at];
    const position = (base + index) | 0;
    const word = words[index];
    // One that is no longer in the lane is left for the search to find.
    if (word === stored[position] || (flags[position >> 1] & (IN_WORD_LANE << (position & 1))) === 0) continue;
    stored[position] = word;
    items[kept++] = index;
  }
  moving.length = kept;
}

/** The first word from `index` on that differs. Runs of equal words are skipped as doubles, eight words a turn. */
function nextDifference(live: Words, { words, numbers }: Words, base: number, index: number): number {
  const { length } = live.words;
  while (index < length && live.words[index] === words[base + index]) {
    if ((++index & 1) !== 0) continue;
    index = 2 * skipEqualNumbers(live.numbers, numbers, base >> 1, index >> 1);
    index = skipEqualWords(live.words, words, base, index);
  }
  return index;
}

/** It stops at a NaN, whose bits it cannot see, and at a zero, whose sign it cannot. */
function skipEqualNumbers(live: Float64Array, stored: Float64Array, base: number, index: number): number {
  for (const end = live.length - 3; index < end; index += 4) {
    const at = (base + index) | 0;
    const a = live[index],
      b = live[index + 1],
      c = live[index + 2],
      d = live[index + 3];
    if (a !== stored[at] || b !== stored[at + 1] || c !== stored[at + 2] || d !== stored[at + 3]) break;
    if (a === 0 || b === 0 || c === 0 || d === 0) break;
  }
  return index;
}

/** For what the doubles stop at. It gives way to them again after a while. */
function skipEqualWords(live: Int32Array, stored: Int32Array, base: number, index: number): number {
  for (const end = Math.min(live.length - 3, index + 256); index < end; index += 4) {
    const at = (base + index) | 0;
    const low = (live[index] ^ stored[at]) | (live[index + 1] ^ stored[at + 1]);
    if ((low | (live[index + 2] ^ stored[at + 2]) | (live[index + 3] ^ stored[at + 3])) !== 0) break;
  }
  return index;
}
