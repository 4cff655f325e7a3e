import { markAsOwn } from '../../base/own-objects.js';
import { KERNEL_BYTES } from './kernel-bytes.js';

/** What lib/store/wasm/assembly/index.ts exports. An array is passed as its byte offset in the memory. */
export interface Kernels {
  select(shift: number, count: number, ...arrays: number[]): void;
  encode(settled: number): number;
  decode(joining: number, positionLimit: number): number;
  flush(): void;
  countMembers(): number;
  followWords(live: number, stored: number, flags: number, count: number, mark: number, list: number): number;
}

export interface KernelMemory {
  readonly kernels: Kernels;
  readonly buffer: ArrayBuffer;
}

const PAGE_BYTES = 2 ** 16;
/** Each memory reserves gigabytes of address space, and Chrome has room for about 100. The game may need some. */
const MAX_MEMORIES = 32;

let compiled: WebAssembly.Module | undefined;
let collected: FinalizationRegistry<undefined> | undefined;
let memories = 0;
let isRefused = false;

export function canStartKernels(): boolean {
  return !isRefused && memories < MAX_MEMORIES;
}

/**
 * The kernels over a new memory. It never grows, because detaching a buffer slows every typed array in the process.
 * Undefined where WebAssembly or its SIMD is missing or forbidden, or has no room.
 */
export function startKernels(byteLength: number): KernelMemory | undefined {
  if (!canStartKernels()) return undefined;
  try {
    compiled ??= new WebAssembly.Module(Uint8Array.from(atob(KERNEL_BYTES), (character) => character.charCodeAt(0)));
    const pages = Math.ceil(byteLength / PAGE_BYTES);
    const memory = markAsOwn(new WebAssembly.Memory({ initial: pages, maximum: pages }));
    const { exports } = markAsOwn(new WebAssembly.Instance(compiled, { env: { memory } }));
    (collected ??= new FinalizationRegistry(() => memories--)).register(memory.buffer, undefined);
    memories++;
    return { kernels: exports as unknown as Kernels, buffer: memory.buffer };
  } catch {
    isRefused = true;
    return undefined;
  }
}
