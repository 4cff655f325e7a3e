import { CELL_BYTES, type Kind } from '../store/format.js';
import type { FrameWriter } from '../store/frame-writer.js';
import { IntStack } from '../store/int-stack.js';
import { byteLengthOf, bytesOf } from './byte-range.js';

/** Below this many words, a list of the moving ones saves less than it costs. */
const MIN_WORDS_TO_FOLLOW = 1024;
const STRIDE = 8;

/** Compares the bytes of one view or buffer with its node. */
export class ByteComparer {
  private readonly bytes: Uint8Array;
  /** Over the live bytes, or over a copy when they do not start on a word. */
  private readonly words: Int32Array;
  private readonly copy: Uint8Array | undefined;
  /** The words that changed last tick. */
  private readonly moving: IntStack | undefined;

  constructor(object: object, kind: Kind) {
    const bytes = (this.bytes = bytesOf(object, kind));
    this.copy = bytes.byteOffset % 4 === 0 ? undefined : new Uint8Array(bytes.length);
    const source = this.copy ?? bytes;
    this.words = new Int32Array(source.buffer, source.byteOffset, bytes.length >> 2);
    this.moving = this.words.length >= MIN_WORDS_TO_FOLLOW ? new IntStack() : undefined;
  }

  /** False once the buffer has been detached or resized. */
  fits(object: object, storedLength: number): boolean {
    return byteLengthOf(object) === storedLength && this.bytes.length === storedLength;
  }

  compare(writer: FrameWriter, handle: number): void {
    const { dictionary } = writer;
    const { bytes, words } = this;
    const start = (dictionary.position(handle) + dictionary.slots(handle)) * CELL_BYTES;
    const base = start / 4;
    const stored = dictionary.cells.words;
    this.copy?.set(bytes);
    if (this.moving && writer.takesWords) followMoving(writer, words, base, this.moving);

    for (let index = 0; (index = nextDifference(words, stored, base, index)) < words.length; index++) {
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
  let kept = 0;
  for (let at = 0; at < length; at++) {
    const index = items[at];
    if (words[index] === stored[base + index]) continue;
    writer.setWord(base + index, words[index]);
    items[kept++] = index;
  }
  moving.length = kept;
}

function nextDifference(live: Int32Array, stored: Int32Array, base: number, index: number): number {
  const { length } = live;
  for (; index + STRIDE <= length; index += STRIDE) {
    const at = base + index;
    const low =
      (live[index] ^ stored[at]) |
      (live[index + 1] ^ stored[at + 1]) |
      (live[index + 2] ^ stored[at + 2]) |
      (live[index + 3] ^ stored[at + 3]);
    const high =
      (live[index + 4] ^ stored[at + 4]) |
      (live[index + 5] ^ stored[at + 5]) |
      (live[index + 6] ^ stored[at + 6]) |
      (live[index + 7] ^ stored[at + 7]);
    if ((low | high) !== 0) break;
  }
  while (index < length && live[index] === stored[base + index]) index++;
  return index;
}
