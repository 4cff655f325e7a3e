import { STRIDE_WORDS } from '../../lanes/lane-format';

const STRIDE: usize = STRIDE_WORDS * 4;

/**
 * Copies live words over the stored ones for as long as each that differs is in the word lane, where a new value needs
 * no more than that. It goes a stride at a time with no branch inside, so scattered changes cost no mispredictions.
 *
 * @param flags Of the cell at `stored`.
 * @param mark `IN_WORD_LANE`, or 0 to stop at any difference.
 * @returns How many words it passed: up to a stride with another difference, or to the last whole stride's end.
 */
export function skipFollowedWords(live: usize, stored: usize, flags: usize, count: u32, mark: u32): u32 {
  const marks = i32x4(mark, mark << 1, mark << 8, mark << 9);
  let at: usize = 0;
  for (; at + STRIDE <= count << 2; at += STRIDE) {
    let changes = i32x4.splat(0);
    let strays = changes;
    for (let part = at; part < at + STRIDE; part += 16) {
      const change = v128.xor(v128.load(live + part), v128.load(stored + part));
      const isOutside = i32x4.eq(v128.and(v128.load_splat<u16>(flags + (part >> 3)), marks), i32x4.splat(0));
      changes = v128.or(changes, change);
      strays = v128.or(strays, v128.and(change, isOutside));
    }
    if (v128.any_true(strays)) break;
    if (!v128.any_true(changes)) continue;
    for (let part = at; part < at + STRIDE; part += 16) v128.store(stored + part, v128.load(live + part));
  }
  return (<u32>at) >> 2;
}
