function mix(word: number): number {
  word = Math.imul(word ^ (word >>> 16), 0x21f0aaad);
  word = Math.imul(word ^ (word >>> 15), 0x735a2d97);
  return word ^ (word >>> 15);
}

/**
 * Draw number `index` of a seed's sequence, in [0, 1) with 53 bits. A draw depends on nothing else, so one counter is
 * all that a frame stores. Recordings rely on this function: changing it makes their replays diverge.
 */
export function randomAt(seed: number, index: number): number {
  const key = mix(mix(seed ^ 0x9e3779b9) + Math.floor(seed / 2 ** 32) + (seed % 1) * 2 ** 32);
  const high = mix(mix(index + key) ^ mix(Math.floor(index / 2 ** 32) - key));
  const low = mix(high + mix(index ^ ~key));
  return ((high >>> 5) * 2 ** 26 + (low >>> 6)) / 2 ** 53;
}

export function freshSeed(random: () => number = Math.random): number {
  return Math.floor(random() * 2 ** 32);
}

/** A generator of its own, which gives a seed's draws in order. */
export function randomSequence(seed: number): () => number {
  let draws = 0;
  return () => randomAt(seed, draws++);
}
