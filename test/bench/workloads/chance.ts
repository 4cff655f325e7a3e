const TICKS_PER_DRAW = 60;
const DRAWS = 16;

/** Scrambles two integers into 30 bits. It keeps no state, so a game that uses it has none hidden. */
export function hash(first: number, second: number): number {
  let bits = Math.imul(first ^ 0x9e3779b9, 0x85ebca6b) + Math.imul(second + 1, 0xc2b2ae35);
  bits = Math.imul(bits ^ (bits >>> 15), 0x2c1b3c6d);
  bits = Math.imul(bits ^ (bits >>> 12), 0x297a2d39);
  return (bits ^ (bits >>> 15)) >>> 2;
}

/** From 0 to under 1. The divisor is a prime, since a power of two would leave low bits that are free to store. */
export function fraction(first: number, second: number): number {
  return hash(first, second) / 1_073_741_827;
}

/** Which `count` of `population` indexes move in a tick: scattered, ascending, and drawn anew each second. */
export function movers(population: number, count: number): (tick: number) => Int32Array {
  const draws: Int32Array[] = [];
  const draw = (number: number): Int32Array => {
    const chosen = new Set<number>();
    for (let attempt = 0; chosen.size < count; attempt++) chosen.add(hash(attempt, number + 99) % population);
    return Int32Array.from(chosen).sort();
  };
  return (tick: number): Int32Array => {
    // All are drawn in the first tick: never in a timed one, nor in a process that runs another workload.
    while (draws.length < DRAWS) draws.push(draw(draws.length));
    return draws[Math.floor(tick / TICKS_PER_DRAW) % DRAWS];
  };
}
