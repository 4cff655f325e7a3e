// WebAssembly keeps state where no scan can read it. However an instance is made, its user has to read these two getters.
import { isOwn } from '../../base/own-objects.js';
import { noteUnreadable } from './waits.js';

const buffers = new WeakSet<object>();

export function isWasmMemory(buffer: object): boolean {
  return buffers.has(buffer);
}

export function watchWasm(): void {
  if (typeof WebAssembly === 'undefined') return;
  watchGetter(WebAssembly.Instance.prototype, 'exports', () => undefined);
  watchGetter(WebAssembly.Memory.prototype, 'buffer', (buffer) => buffers.add(buffer));
}

function watchGetter(prototype: object, key: string, note: (value: object) => void): void {
  const native = Object.getOwnPropertyDescriptor(prototype, key)!.get!;
  Object.defineProperty(prototype, key, {
    get(this: object): object {
      const value = native.call(this) as object;
      if (isOwn(this)) return value;
      noteUnreadable('WebAssembly memory');
      note(value);
      return value;
    },
  });
}
