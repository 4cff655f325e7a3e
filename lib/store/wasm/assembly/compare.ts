import { STRIDE_WORDS } from '../../lanes/lane-format';

const STRIDE: usize = STRIDE_WORDS * 4;

/**
 * Copies the live words that are in the word lane over the stored ones, since a new value needs no more than that there.
 * It lists the other words that differ. There is no branch inside a stride, so scattered changes cost few mispredictions.
 *
 * @param flags Of the cell at `stored`.
 * @param count A whole number of strides, and at most 65,536 words.
 * @param mark `IN_WORD_LANE`, or 0 to list every difference.
 * @param list Takes the indices of the listed words, as 16 bits each.
 * @returns How many it has listed.
 */
export function followWords(live: usize, stored: usize, flags: usize, count: u32, mark: u32, list: usize): u32 {
  const marks = i32x4(mark, mark << 1, mark << 8, mark << 9);
  const zero = i32x4.splat(0);
  let listed: u32 = 0;
  for (let at: usize = 0; at < count << 2; at += STRIDE) {
    let changes = zero;
    let strays = zero;
    for (let part = at; part < at + STRIDE; part += 16) {
      const change = v128.xor(v128.load(live + part), v128.load(stored + part));
      changes = v128.or(changes, change);
      strays = v128.or(strays, v128.and(change, isOutside(flags + (part >> 3), marks)));
    }
    if (!v128.any_true(changes)) continue;
    if (!v128.any_true(strays)) {
      for (let part = at; part < at + STRIDE; part += 16) v128.store(stored + part, v128.load(live + part));
      continue;
    }
    let bits: u64 = 0;
    for (let part = at; part < at + STRIDE; part += 16) {
      const word = v128.load(live + part);
      const old = v128.load(stored + part);
      const stray = v128.andnot(isOutside(flags + (part >> 3), marks), i32x4.eq(word, old));
      v128.store(stored + part, v128.bitselect(old, word, stray));
      bits |= (<u64>i32x4.bitmask(stray)) << ((part - at) >> 2);
    }
    for (; bits !== 0; bits &= bits - 1) store<u16>(list + (listed++ << 1), (at >> 2) + <usize>ctz(bits));
  }
  return listed;
}

/** All bits are set for each of four words that is not in the lane. */
function isOutside(flags: usize, marks: v128): v128 {
  return i32x4.eq(v128.and(v128.load_splat<u16>(flags), marks), i32x4.splat(0));
}
