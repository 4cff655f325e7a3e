import { canStartKernels, type Kernels, startKernels } from './kernels.js';

/** Gives an array its place, and returns the array to use from then on. */
export type Move = <T extends Uint8Array | Int32Array>(array: T) => T;

/** Something whose arrays the kernels work on. */
export interface Tenant {
  moveArrays(move: Move): void;
}

/** The kernels read a little past the end of an array, and a cache line of its own suits each. */
const LINE_BYTES = 64;

/**
 * Keeps a dictionary's cells and its lanes in one WebAssembly memory, from the first time that they have much work.
 * An array that grows leaves that memory. `open` then moves them all to a new one, so hold no view across it.
 */
export class Arena {
  /** For the bytes that go to and from the kernels. */
  scratch = new Uint8Array(0);
  private kernels: Kernels | undefined;
  private buffer: ArrayBufferLike | undefined;
  private readonly tenants: Tenant[] = [];
  private isWhole = false;

  add<T extends Tenant>(tenant: T): T {
    this.tenants.push(tenant);
    return tenant;
  }

  /** Undefined if JavaScript must do the work. */
  open(scratchBytes: number): Kernels | undefined {
    this.isWhole = scratchBytes <= this.scratch.length;
    this.moveAll(this.check);
    if (this.isWhole) return this.kernels;
    return canStartKernels() ? this.moveHouse(Math.max(scratchBytes, this.scratch.length)) : undefined;
  }

  private readonly check: Move = (array) => {
    this.isWhole &&= array.buffer === this.buffer;
    return array;
  };

  private moveHouse(scratchBytes: number): Kernels | undefined {
    let end = roomFor(scratchBytes);
    this.moveAll((array) => ((end += roomFor(array.byteLength)), array));
    const started = startKernels(end);
    if (!started) return undefined;
    const { kernels, buffer } = started;
    this.scratch = new Uint8Array(buffer, 0, scratchBytes);
    end = roomFor(scratchBytes);
    this.moveAll(<T extends Uint8Array | Int32Array>(array: T): T => {
      const Type = array.constructor as new (buffer: ArrayBuffer, offset: number, length: number) => T;
      const moved = new Type(buffer, end, array.length);
      moved.set(array);
      end += roomFor(array.byteLength);
      return moved;
    });
    this.buffer = buffer;
    return (this.kernels = kernels);
  }

  private moveAll(move: Move): void {
    for (let index = 0; index < this.tenants.length; index++) this.tenants[index].moveArrays(move);
  }
}

function roomFor(bytes: number): number {
  return (Math.ceil(bytes / LINE_BYTES) + 1) * LINE_BYTES;
}
