// Each stretch that is run again needs WebAssembly memories for a moment. Left to the collector, they were all taken
// after a few seeks, and the lanes fell back to JavaScript. So the next arena takes over those that the last has left.
import type { KernelMemory } from './kernels.js';

const MAX_SPARES = 4;
/** A game that needs far less would keep a spare's pages from the system for good. */
const MAX_EXCESS_BYTES = 2 ** 24;

/** Held weakly, so that they take no room once the seeks are over. */
let spares: WeakRef<Spare>[] = [];

interface Spare {
  readonly memory: KernelMemory;
  readonly usedBytes: number;
}

/** No array may lie in the memory any longer. */
export function leaveMemory(memory: KernelMemory, usedBytes: number): void {
  spares = [new WeakRef({ memory, usedBytes }), ...spares].slice(0, MAX_SPARES);
}

/** The largest spare that suits, cleared: arrays that grow then have room. */
export function takeMemory(byteLength: number): KernelMemory | undefined {
  const sizeOf = ({ memory }: Spare): number => memory.buffer.byteLength;
  const [spare] = spares
    .flatMap((reference) => reference.deref() ?? [])
    .filter((each) => sizeOf(each) >= byteLength && sizeOf(each) <= byteLength + MAX_EXCESS_BYTES)
    .sort((a, b) => sizeOf(b) - sizeOf(a));
  if (!spare) return undefined;
  spares = spares.filter((reference) => reference.deref() !== spare);
  new Uint8Array(spare.memory.buffer, 0, spare.usedBytes).fill(0);
  return spare.memory;
}

export function hasSpareMemory(): boolean {
  return spares.some((reference) => reference.deref() !== undefined);
}
