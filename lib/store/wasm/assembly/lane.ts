import { BLOCK_SHIFT } from '../../lanes/lane-format';
import { append, cells, copyValue, count, last, positionOf, positions, removeLeaving } from './members';
import { scratch, second, shift, third, written } from './members';
import { applyNumberCodes, decodeNumber, encodeNumber, findNumberCodes } from './number-lane';
import { head, isDamaged, moveTo, readVarint, startAt, unzigzag, writeVarint, zigzag } from './stream';
import { applyWordCodes, decodeWord, encodeWord, findWordCodes } from './word-lane';

export { select } from './members';

/** Writes the lane's part of a frame into the scratch bytes, and returns its length. */
export function encode(settled: u32): usize {
  startAt(scratch);
  for (let index = settled, previous: u32 = 0; index < count; previous = positionOf(index++))
    writeVarint(zigzag(positionOf(index) - previous));
  const codes = head;
  if (shift === 3) findNumberCodes(codes, cells, positions, last, second, third, count);
  else findWordCodes(codes, cells, positions, last, second, third, count);
  // Members are taken four at a time, and the codes past the last must be 0.
  const partial = codes + (count >> 2);
  const kept: u32 = (1 << ((count & 3) << 1)) - 1;
  store<u8>(partial, load<u8>(partial) & kept);
  inline.always(takeEscapes(codes, true));
  endFrame(settled);
  return head - scratch;
}

/**
 * Reads the same from the scratch bytes, and returns its length, or -1 if it is damaged.
 * Only the members that leave are written to their cells. `flush` writes the others.
 */
export function decode(joining: u32, positionLimit: u32): isize {
  const settled = count;
  startAt(scratch);
  for (let position: u32 = 0; joining > 0; joining--) {
    position += unzigzag(readVarint());
    if (position >= positionLimit) return -1;
    store<u8>(written + ((position << shift) >> BLOCK_SHIFT), 1);
    append(position);
  }
  const codes = head;
  if (shift === 3) applyNumberCodes(codes, last, second, third, count);
  else applyWordCodes(codes, last, second, third, count);
  inline.always(takeEscapes(codes, false));
  endFrame(settled);
  return isDamaged ? -1 : head - scratch;
}

export function flush(): void {
  for (let index: u32 = 0; index < count; index++)
    copyValue(cells + (positionOf(index) << shift), last + (index << shift));
}

export function countMembers(): u32 {
  return count;
}

/** Finds the escapes among 32 codes at a time, by their two set bits. Their payloads follow the codes. */
function takeEscapes(codes: usize, encodes: bool): void {
  const members = count;
  const holdsNumbers = shift === 3;
  moveTo(codes + ((members + 3) >> 2));
  for (let first: u32 = 0; first < members; first += 32) {
    const group = load<u64>(codes + (first >> 2));
    for (let escapes = group & (group >> 1) & (<u64>-1 / 3); escapes !== 0; escapes &= escapes - 1) {
      const index = first + <u32>(ctz(escapes) >> 1);
      if (index >= members) return;
      if (encodes && holdsNumbers) encodeNumber(index);
      else if (encodes) encodeWord(index);
      else if (holdsNumbers) decodeNumber(index);
      else decodeWord(index);
    }
  }
}

/** A member that has just joined has two values, so the one before them is made up to continue their line. */
function endFrame(settled: u32): void {
  for (let at = settled << shift; at < count << shift; at += 1 << shift) {
    if (shift === 3) store<f64>(second + at, 2 * load<f64>(last + at) - load<f64>(third + at));
    else store<f32>(second + at, <f32>(2 * <f64>load<f32>(last + at) - <f64>load<f32>(third + at)));
  }
  removeLeaving();
}
