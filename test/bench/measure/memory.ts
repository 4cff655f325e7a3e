import { GCProfiler, getHeapStatistics } from 'node:v8';

/**
 * The bytes that stay after a full collection: the JS heap, and what it holds outside itself.
 * `external` is `arrayBuffers` and also WASM memory, which `arrayBuffers` leaves out.
 */
export function retainedBytes(): number {
  if (!globalThis.gc) throw new Error('Memory can only be measured under node --expose-gc.');
  // Dead buffers are swept in the background, and only the next collection waits for that.
  globalThis.gc();
  globalThis.gc();
  const { heapUsed, external } = process.memoryUsage();
  return heapUsed + external;
}

/** The bytes that `action` allocates on the JS heap, whether or not they are collected meanwhile. */
export function allocatedBytes(action: () => void): number {
  // The first call allocates several kB itself.
  getHeapStatistics();
  const profiler = new GCProfiler();
  profiler.start();
  const before = getHeapStatistics().used_heap_size;
  action();
  let bytes = getHeapStatistics().used_heap_size - before;
  for (const { beforeGC, afterGC } of profiler.stop().statistics) {
    bytes += beforeGC.heapStatistics.usedHeapSize - afterGC.heapStatistics.usedHeapSize;
  }
  return bytes;
}
