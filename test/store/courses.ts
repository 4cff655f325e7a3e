import fc from 'fast-check';

export const EXTREMES = [
  ...[0, NaN, Infinity, 1, 0.1, Number.MIN_VALUE, Number.MAX_VALUE, Number.EPSILON, 2 ** -1022, 2 ** -126, 2 ** -149],
  ...[2 ** 30, 2 ** 31 - 1, 2 ** 31, 2 ** 32, 2 ** 53, 3.4028234663852886e38],
].flatMap((value) => [value, -value]);
const aDouble = fc.oneof(fc.constantFrom(...EXTREMES), fc.double(), fc.integer());

function nudged(value, units) {
  const bits = new BigInt64Array(Float64Array.of(value).buffer);
  bits[0] += units;
  return new Float64Array(bits.buffer)[0];
}

/** A number's values over some frames: it jumps, rests, follows a parabola, or misses its last value by some bits. */
const aStretch = fc.oneof(
  fc.array(aDouble, { maxLength: 5 }),
  aDouble.map((value) => [value, value, value]),
  fc.tuple(aDouble, aDouble, aDouble).map(([a, b, c]) => [0, 1, 2, 3, 4].map((t) => a + b * t + c * t * t)),
  fc
    .tuple(aDouble, fc.nat(62), fc.bigInt(-2n, 2n))
    .map(([value, bit, units]) => [value, value, nudged(value, units << BigInt(bit)), nudged(value, units)]),
);
export const someCourses = fc.array(
  fc.array(aStretch, { minLength: 4, maxLength: 12 }).map((stretches) => stretches.flat()),
  { minLength: 1, maxLength: 9 },
);
