import { ESCAPE, EXPONENT, IN_WORD_LANE, SAME_WORD } from '../../lanes/lane-format';
import { errorsOf, pack } from './codes';
import { cells, flags, last, markLeaving, positionOf, third } from './members';
import { readVarint, unzigzag, writeVarint, zigzag } from './stream';

function asDoubles(address: usize): v128 {
  return f64x2.promote_low_f32x4(v128.load_zero<u64>(address));
}

function guessPair(last: usize, second: usize, third: usize): v128 {
  const slope = f64x2.sub(asDoubles(last), asDoubles(second));
  return f32x4.demote_f64x2_zero(f64x2.add(f64x2.mul(f64x2.splat(3), slope), asDoubles(third)));
}

/** The guesses for the four members at these addresses. */
function guessFour(last: usize, second: usize, third: usize): v128 {
  const front = inline.always(guessPair(last, second, third));
  const guess = i64x2.shuffle(front, inline.always(guessPair(last + 8, second + 8, third + 8)), 0, 2);
  const exponent = i32x4.splat(EXPONENT);
  return v128.bitselect(v128.load(last), guess, i32x4.eq(v128.and(guess, exponent), exponent));
}

/** Leaves in `third` the value of each member that its guess fits, and the guess of each other. */
export function findWordCodes(
  codes: usize,
  cells: usize,
  positions: usize,
  last: usize,
  second: usize,
  third: usize,
  count: u32,
): void {
  for (let at: usize = 0; at < count << 2; at += 16) {
    let value = v128.load_zero<u32>(cells + (load<u32>(positions + at) << 2));
    value = v128.load_lane<u32>(cells + (load<u32>(positions + at, 4) << 2), value, 1);
    value = v128.load_lane<u32>(cells + (load<u32>(positions + at, 8) << 2), value, 2);
    value = v128.load_lane<u32>(cells + (load<u32>(positions + at, 12) << 2), value, 3);
    const guess = inline.always(guessFour(last + at, second + at, third + at));
    const code = i32x4.add(i32x4.sub(value, guess), i32x4.splat(1));
    const fits = v128.andnot(i32x4.le_u(code, i32x4.splat(ESCAPE - 1)), i32x4.eq(value, v128.load(last + at)));
    v128.store(third + at, v128.bitselect(value, guess, fits));
    store<u8>(codes + (at >> 4), pack(v128.bitselect(code, i32x4.splat(ESCAPE), fits)));
  }
}

export function applyWordCodes(codes: usize, last: usize, second: usize, third: usize, count: u32): void {
  for (let at: usize = 0; at < count << 2; at += 16) {
    const guess = inline.always(guessFour(last + at, second + at, third + at));
    v128.store(third + at, i32x4.add(guess, inline.always(errorsOf(codes + (at >> 4)))));
  }
}

export function encodeWord(index: u32): void {
  const position = positionOf(index);
  const word = load<i32>(cells + (position << 2));
  const guess = third + (index << 2);
  const stays = word !== load<i32>(last + (index << 2));
  inline.always(writeVarint(stays ? zigzag(word - load<i32>(guess)) : SAME_WORD));
  store<i32>(guess, word);
  if (stays) return;
  const cellFlags = flags + (position >> 1);
  store<u8>(cellFlags, load<u8>(cellFlags) & (<u8>~(IN_WORD_LANE << (position & 1))));
  markLeaving(index);
}

export function decodeWord(index: u32): void {
  const payload = inline.always(readVarint());
  const guess = third + (index << 2);
  store<i32>(guess, load<i32>(guess) + unzigzag(payload));
  if (payload !== SAME_WORD) return;
  store<i32>(cells + (positionOf(index) << 2), load<i32>(last + (index << 2)));
  markLeaving(index);
}
