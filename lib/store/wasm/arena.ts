import { canStartKernels, type KernelMemory, type Kernels, startKernels } from './kernels.js';
import { hasSpareMemory, leaveMemory, takeMemory } from './spare-memories.js';

/** May move an array into the WebAssembly memory, and returns the array to use from then on. Only its first `used` elements are kept. */
export type Move = <T extends Uint8Array | Int32Array>(array: T, used: number) => T;

/** Something whose arrays the kernels work on. */
export interface ArenaClient {
  moveArrays(move: Move): void;
}

/** The kernels read a little past the end of an array, and a cache line of its own suits each. */
const LINE_BYTES = 64;
/** Room for arrays that grow. It takes no real memory until they do. */
const MAX_SPARE_BYTES = 2 ** 22;

/**
 * Keeps a dictionary's cells and its lanes in one WebAssembly memory, from the first time that they have much work.
 * An array that grows leaves that memory. `open` brings it back, or moves them all to a new one: hold no view across it.
 */
export class Arena {
  /** For the bytes that go to and from the kernels. */
  scratch = new Uint8Array(0);
  private readonly clients: ArenaClient[] = [];
  private wasmMemory: KernelMemory | undefined;
  /** The first free byte of the WebAssembly memory. */
  private top = 0;
  /** The room that all the arrays take, and the room of those outside the WebAssembly memory. */
  private allBytes = 0;
  private bytesOutside = 0;

  add<T extends ArenaClient>(client: T): T {
    this.clients.push(client);
    return client;
  }

  /** Undefined if JavaScript must do the work. */
  open(scratchBytes: number): Kernels | undefined {
    if (!this.wasmMemory && !canStartKernels() && !hasSpareMemory()) return undefined;
    if (scratchBytes > this.scratch.length) this.scratch = new Uint8Array(scratchBytes);
    this.allBytes = this.bytesOutside = 0;
    this.moveAll(this.measure);
    if (this.bytesOutside === 0) return this.wasmMemory!.kernels;
    if (!this.wasmMemory || this.top + this.bytesOutside > this.wasmMemory.buffer.byteLength) {
      const byteLength = this.allBytes + Math.min(this.allBytes, MAX_SPARE_BYTES);
      this.wasmMemory = takeMemory(byteLength) ?? startKernels(byteLength);
      this.top = 0;
    }
    if (this.wasmMemory) this.moveAll(this.moveIntoWasm);
    return this.wasmMemory?.kernels;
  }

  /** Moves the arrays out, and leaves the WebAssembly memory to another arena. This one can still be used. */
  releaseMemory(): void {
    const { wasmMemory } = this;
    if (!wasmMemory) return;
    this.scratch = new Uint8Array(0);
    this.moveAll((array) => (array.buffer === wasmMemory.buffer ? (array.slice() as typeof array) : array));
    this.wasmMemory = undefined;
    leaveMemory(wasmMemory, this.top);
  }

  private moveAll(move: Move): void {
    this.scratch = move(this.scratch, 0);
    for (let index = 0; index < this.clients.length; index++) this.clients[index].moveArrays(move);
  }

  private readonly measure: Move = (array) => {
    this.allBytes += roomFor(array);
    if (array.buffer !== this.wasmMemory?.buffer) this.bytesOutside += roomFor(array);
    return array;
  };

  private readonly moveIntoWasm: Move = (array, used) => {
    const { buffer } = this.wasmMemory!;
    if (array.buffer === buffer) return array;
    const Type = array.constructor as new (buffer: ArrayBuffer, offset: number, length: number) => typeof array;
    const moved = new Type(buffer, this.top, array.length);
    moved.set(array.subarray(0, used));
    this.top += roomFor(array);
    return moved;
  };
}

function roomFor({ byteLength }: ArrayBufferView): number {
  return (Math.ceil(byteLength / LINE_BYTES) + 1) * LINE_BYTES;
}
