import { canStartKernels, type Kernels, startKernels } from './kernels.js';

/** Gives an array its place, and returns the array to use from then on. Only its first `used` elements are kept. */
export type Move = <T extends Uint8Array | Int32Array>(array: T, used: number) => T;

/** Something whose arrays the kernels work on. */
export interface Tenant {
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
  private readonly tenants: Tenant[] = [];
  private home: { kernels: Kernels; buffer: ArrayBuffer } | undefined;
  /** The first free byte there. */
  private top = 0;
  /** The room that all the arrays take, and those that are not at home. */
  private allBytes = 0;
  private strayBytes = 0;

  add<T extends Tenant>(tenant: T): T {
    this.tenants.push(tenant);
    return tenant;
  }

  /** Undefined if JavaScript must do the work. */
  open(scratchBytes: number): Kernels | undefined {
    if (!this.home && !canStartKernels()) return undefined;
    if (scratchBytes > this.scratch.length) this.scratch = new Uint8Array(scratchBytes);
    this.allBytes = this.strayBytes = 0;
    this.moveAll(this.measure);
    if (this.strayBytes === 0) return this.home!.kernels;
    if (!this.home || this.top + this.strayBytes > this.home.buffer.byteLength) {
      this.home = startKernels(this.allBytes + Math.min(this.allBytes, MAX_SPARE_BYTES));
      this.top = 0;
    }
    if (this.home) this.moveAll(this.bringHome);
    return this.home?.kernels;
  }

  private moveAll(move: Move): void {
    this.scratch = move(this.scratch, 0);
    for (let index = 0; index < this.tenants.length; index++) this.tenants[index].moveArrays(move);
  }

  private readonly measure: Move = (array) => {
    this.allBytes += roomFor(array);
    if (array.buffer !== this.home?.buffer) this.strayBytes += roomFor(array);
    return array;
  };

  private readonly bringHome: Move = (array, used) => {
    const { buffer } = this.home!;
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
