import type { Raw } from './wasm-state.js';

/** Rust gives the first megabyte of a WASM memory to the stack. Static data comes next, and Rapier has under 1 MB of it. */
const STATICS_START = 1 << 20;
const STATICS_END = 2 << 20;

/** Returns the present bytes of a WASM memory. They move when it grows. */
export type ReadMemory = () => ArrayBufferLike;

/**
 * Rapier does not export its memory, so this watches while `copyOut` has it hand over some bytes. The glue code of early
 * versions asks the memory for its buffer. That of later ones cuts a view from a buffer that it has kept.
 */
export function findMemory(copyOut: () => void): ReadMemory | undefined {
  const { prototype } = WebAssembly.Memory;
  const buffer = Object.getOwnPropertyDescriptor(prototype, 'buffer')!;
  const { subarray } = Uint8Array.prototype;
  const found: { memory?: WebAssembly.Memory; view?: Uint8Array } = {};
  Object.defineProperty(prototype, 'buffer', {
    get(this: WebAssembly.Memory): unknown {
      found.memory = this;
      return buffer.get!.call(this);
    },
  });
  Uint8Array.prototype.subarray = function (this: Uint8Array<ArrayBuffer>, ...range): Uint8Array<ArrayBuffer> {
    found.view = this;
    return subarray.apply(this, range) as Uint8Array<ArrayBuffer>;
  };
  try {
    copyOut();
  } finally {
    Object.defineProperty(prototype, 'buffer', buffer);
    Reflect.deleteProperty(Uint8Array.prototype, 'subarray');
  }
  const holder = found.memory ?? found.view;
  return holder && ((): ArrayBufferLike => holder.buffer);
}

/** The version of parry, the collision library in Rapier. The file names in its panic messages tell it. */
export function parryVersionIn(memory: ArrayBufferLike): string | undefined {
  const statics = new Uint8Array(memory).slice(STATICS_START, STATICS_END);
  return /parry[23]d-(\d+\.\d+\.\d+)/.exec(new TextDecoder().decode(statics))?.[1];
}

/**
 * The foldhash crate seeds each new hash map from one static word, which it scrambles each time. So that word is the
 * static that jumps whenever `createMap` runs. Returns a function that resets it, unless this build has no such word.
 */
export function findHashSeed(memory: ReadMemory, createMap: () => Raw): (() => void) | undefined {
  const rounds = Array.from({ length: 4 }, () => {
    const raw = createMap();
    const end = Math.min(raw.__wbg_ptr, STATICS_END);
    raw.free();
    return new Uint32Array(memory().slice(STATICS_START, end));
  });
  // The allocator has a counter that moves by one.
  const jumps = (index: number): boolean =>
    rounds.every((words, round) => round === 0 || Math.abs(words[index] - rounds[round - 1][index]) > 16);
  const index = rounds[0].findIndex((_, index) => jumps(index));
  return index < 0 ? undefined : (): void => void (new Uint32Array(memory(), STATICS_START, index + 1)[index] = 0);
}
