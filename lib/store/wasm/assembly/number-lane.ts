import { ESCAPE, IN_NUMBER_LANE, INTEGER, MAX_NUMBER_PAYLOAD } from '../../lanes/lane-format';
import { RAW, RELEASED, SAME_NUMBER } from '../../lanes/lane-format';
import { errorsOf } from './codes';
import { cells, flags, last, markLeaving, positionOf, third } from './members';
import { head, moveTo, readVarint, unzigzag, writeVarint, zigzag } from './stream';

/** The guesses for the two members at this byte offset. */
function guessPair(last: usize, second: usize, third: usize, at: usize): v128 {
  const slope = f64x2.sub(v128.load(last + at), v128.load(second + at));
  return f64x2.add(f64x2.mul(f64x2.splat(3), slope), v128.load(third + at));
}

/** Returns four bits: the codes of the two members from `index` on. */
function findPair(cells: usize, positions: usize, third: usize, index: u32, guess: v128): u32 {
  const first = v128.load_zero<u64>(cells + (load<u32>(positions + (index << 2)) << 3));
  const value = v128.load_lane<u64>(cells + (load<u32>(positions + (index << 2), 4) << 3), first, 1);
  // As words: the low one may be off by one, and the high one must be equal.
  const code = i32x4.add(i32x4.sub(value, guess), i32x4(1, 0, 1, 0));
  const fits = i64x2.eq(i32x4.le_u(code, i32x4(ESCAPE - 1, 0, ESCAPE - 1, 0)), i64x2.splat(-1));
  v128.store(third + (index << 3), v128.bitselect(value, guess, fits));
  const codes = v128.bitselect(code, i32x4.splat(ESCAPE), fits);
  return i32x4.extract_lane(codes, 0) | (i32x4.extract_lane(codes, 2) << 2);
}

/** Leaves in `third` the value of each member that its guess fits, and the guess of each other. */
export function findNumberCodes(
  codes: usize,
  cells: usize,
  positions: usize,
  last: usize,
  second: usize,
  third: usize,
  count: u32,
): void {
  for (let index: u32 = 0; index < count; index += 4) {
    const front = inline.always(findPair(cells, positions, third, index, guessPair(last, second, third, index << 3)));
    const next = index + 2;
    const back = inline.always(findPair(cells, positions, third, next, guessPair(last, second, third, next << 3)));
    store<u8>(codes + (index >> 2), front | (back << 4));
  }
}

export function applyNumberCodes(codes: usize, last: usize, second: usize, third: usize, count: u32): void {
  for (let index: u32 = 0; index < count; index += 4) {
    const errors = inline.always(errorsOf(codes + (index >> 2)));
    const at = index << 3;
    v128.store(third + at, i32x4.add(guessPair(last, second, third, at), i64x2.extend_low_i32x4_u(errors)));
    v128.store(third + at, i32x4.add(guessPair(last, second, third, at + 16), i64x2.extend_high_i32x4_u(errors)), 16);
  }
}

export function encodeNumber(index: u32): void {
  const position = positionOf(index);
  const value = load<f64>(cells + (position << 3));
  const bits = reinterpret<i64>(value);
  const before = load<f64>(last + (index << 3));
  const at = head;
  if (isNaN(value) || bits === reinterpret<i64>(before)) {
    store<u8>(at, isNaN(value) ? RELEASED : SAME_NUMBER);
    moveTo(at + 1);
    store<u8>(flags + position, load<u8>(flags + position) & (<u8>~IN_NUMBER_LANE));
    markLeaving(index);
    return;
  }
  const error = bits - guessBits(index);
  const code = <u64>((error << 1) ^ (error >> 63));
  const length = (64 - <u32>clz(code) + 10) >> 3;
  store<f64>(third + (index << 3), value);
  if (length > 2 && reinterpret<i64>(<f64>(<i32>value)) === bits) {
    store<u8>(at, INTEGER);
    moveTo(at + 1);
    writeVarint(zigzag(<i32>value - wrapToInteger(before)));
  } else if (length < 8) {
    store<u64>(at, (code << 3) | (length - 1));
    moveTo(at + length);
  } else {
    store<u8>(at, RAW);
    store<f64>(at, value, 1);
    moveTo(at + MAX_NUMBER_PAYLOAD);
  }
}

export function decodeNumber(index: u32): void {
  const at = head;
  const first: u32 = load<u8>(at);
  const more = first & 7;
  const value = third + (index << 3);
  moveTo(at + 1);
  if (more !== 7) {
    const code = (load<u64>(at) & ((<u64>-1) >> (56 - (more << 3)))) >> 3;
    store<i64>(value, guessBits(index) + ((code >> 1) ^ -(code & 1)));
    moveTo(at + 1 + more);
  } else if (first === RAW) {
    store<u64>(value, load<u64>(at, 1));
    moveTo(at + MAX_NUMBER_PAYLOAD);
  } else if (first === INTEGER) {
    store<f64>(value, wrapToInteger(load<f64>(last + (index << 3))) + unzigzag(readVarint()));
  } else {
    if (first !== RELEASED) store<u64>(cells + (positionOf(index) << 3), load<u64>(last + (index << 3)));
    markLeaving(index);
  }
}

function guessBits(index: u32): i64 {
  const guess = load<f64>(third + (index << 3));
  return isNaN(guess) ? 0 : reinterpret<i64>(guess);
}

/** JavaScript's `value | 0`. Each step is exact, and what is not finite ends as NaN, which converts to 0. */
function wrapToInteger(value: f64): i32 {
  const whole = trunc(value);
  return <i32>(<i64>(whole - trunc(whole / 4294967296.0) * 4294967296.0));
}
