import { BLOCK_SHIFT } from './lanes/lane-format.js';
import type { ArenaClient, Move } from './wasm/arena.js';

export const BLOCK_BYTES = 2 ** BLOCK_SHIFT;

/** A copy of a memory, cut into blocks. A block is never written again, so copies share the ones that did not change. */
export type Blocks = readonly (Uint8Array | undefined)[];

/** One contiguous buffer, seen as bytes, words and numbers, that knows which of its blocks were written. */
export class Memory implements ArenaClient {
  bytes = new Uint8Array(1024);
  words = new Int32Array(this.bytes.buffer);
  numbers = new Float64Array(this.bytes.buffer);
  /** For each block, 1 if it differs from `base`. */
  written = new Uint8Array(1);
  /** The last copy taken or loaded. */
  private base: Blocks = [];

  /** Growing replaces the three views. */
  reserve(byteLength: number): void {
    if (byteLength <= this.bytes.length) return;
    const bytes = new Uint8Array(Math.ceil(Math.max(byteLength, this.bytes.length * 1.5) / 1024) * 1024);
    bytes.set(this.bytes);
    const written = new Uint8Array(Math.ceil(bytes.length / BLOCK_BYTES));
    written.set(this.written);
    this.written = written;
    this.use(bytes);
  }

  moveArrays(move: Move): void {
    this.written = move(this.written, this.written.length);
    this.use(move(this.bytes, this.bytes.length));
  }

  touch(byte: number): void {
    this.written[byte >>> BLOCK_SHIFT] = 1;
  }

  touchRange(start: number, end: number): void {
    for (let block = start >>> BLOCK_SHIFT; block << BLOCK_SHIFT < end; block++) this.written[block] = 1;
  }

  /** Blocks for which `isUnused` holds are left out. */
  copy(byteLength: number, isUnused?: (start: number, end: number) => boolean): Blocks {
    const blocks = Array.from({ length: Math.ceil(byteLength / BLOCK_BYTES) }, (_, index) => {
      const start = index * BLOCK_BYTES;
      const end = Math.min(start + BLOCK_BYTES, byteLength);
      if (isUnused?.(start, end)) return undefined;
      const kept = this.base[index];
      const isCurrent = !this.written[index] && index < this.base.length && (!kept || kept.length === end - start);
      return isCurrent ? kept : this.bytes.slice(start, end);
    });
    this.rebase(blocks);
    return blocks;
  }

  load(blocks: Blocks, byteLength: number): void {
    this.reserve(byteLength);
    blocks.forEach((block, index) => {
      if (block && (this.written[index] || block !== this.base[index])) this.bytes.set(block, index * BLOCK_BYTES);
    });
    this.rebase(blocks);
  }

  private use(bytes: Uint8Array<ArrayBuffer>): void {
    if (bytes === this.bytes) return;
    this.bytes = bytes;
    this.words = new Int32Array(bytes.buffer, bytes.byteOffset, bytes.length >> 2);
    this.numbers = new Float64Array(bytes.buffer, bytes.byteOffset, bytes.length >> 3);
  }

  private rebase(blocks: Blocks): void {
    this.base = blocks;
    this.written.fill(0);
  }
}
