import { ESCAPE } from '../../lanes/lane-format';

/** What the four codes in this byte add to their guesses: -1, 0 or 1, and 0 for an escape. */
export function errorsOf(address: usize): v128 {
  const moved = i16x8.mul(v128.load_splat<u8>(address), i32x4(64, 16, 4, 1));
  const codes = v128.and(i32x4.shr_u(moved, 6), i32x4.splat(3));
  return v128.andnot(i32x4.sub(codes, i32x4.splat(1)), i32x4.eq(codes, i32x4.splat(ESCAPE)));
}

/** Four codes as one byte, the first in the low bits. The product moves each to its place in the top byte. */
export function pack(codes: v128): u32 {
  const bytes = i8x16.shuffle(codes, codes, 0, 4, 8, 12, 0, 4, 8, 12, 0, 4, 8, 12, 0, 4, 8, 12);
  return (<u32>i32x4.extract_lane(bytes, 0) * 0x01041040) >> 24;
}
