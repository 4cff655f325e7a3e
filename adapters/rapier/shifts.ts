/** From `oldStart` on, the old bytes are found `by` bytes later in the new ones. */
export interface Shift {
  readonly oldStart: number;
  readonly by: number;
}

const WORD = 4;
/** Two words that occur once in the old bytes, such as the handles of a contact's colliders, mark a place in them. */
const LANDMARK = 2 * WORD;
/** A shift is taken if, over this many bytes, it makes more words agree than the last one did. */
const TRIAL = 64 * WORD;
const LEAST_GAIN = 16;
/** So many bytes are passed over after each word that is looked up. A shift is still found well within a page. */
const GAP = 6 * WORD;
/** A longer leap is a record that was moved, which says nothing of what follows it. */
const LONGEST_LEAP = 1 << 14;
/** No landmark is this near the start. */
const AMBIGUOUS = 1;

export function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

/** Kept between calls: clearing it takes less time than the first touch of new memory. */
let table = new Int32Array(0);

/**
 * Finds where the content of one snapshot lies in the next. A wrong guess costs memory, and never exactness.
 */
export function findShifts(oldBytes: Uint8Array, newBytes: Uint8Array): Shift[] {
  if (oldBytes.length <= TRIAL) return [];
  const [before, after] = [viewOf(oldBytes), viewOf(newBytes)];
  const landmarks = indexLandmarks(before);
  const shifts: Shift[] = [];
  const [oldEnd, newEnd] = [oldBytes.length - TRIAL, newBytes.length - TRIAL - WORD];
  let by = 0;
  for (let start = 0; (start = findLandmark(landmarks, before, after, start, by, oldEnd, newEnd)) >= 0; start++) {
    const oldStart = landmarks[hashAt(after, start) & (landmarks.length - 1)];
    const present = start - by < oldEnd ? agreement(before, start - by, after, start) : 0;
    if (agreement(before, oldStart, after, start) < present + LEAST_GAIN) continue;
    by = start - oldStart;
    while (shifts.length > 0 && shifts.at(-1)!.oldStart >= oldStart) shifts.pop();
    shifts.push({ oldStart, by });
    // On to the next word.
    start |= WORD - 1;
  }
  return shifts;
}

/** A later byte of a changed word at which a landmark lies with another shift than `by`, or else -1. */
function findLandmark(
  landmarks: Int32Array,
  before: DataView,
  after: DataView,
  from: number,
  by: number,
  oldEnd: number,
  newEnd: number,
): number {
  const mask = landmarks.length - 1;
  for (let at = from & -WORD; at < newEnd; at += WORD) {
    if (at - by < oldEnd && after.getInt32(at, true) === before.getInt32(at - by, true)) continue;
    for (let start = Math.max(at, from); start < at + WORD; start++) {
      const oldStart = landmarks[hashAt(after, start) & mask];
      // Tested first, and for empty entries too, since it nearly always fails: any other order mispredicts branches.
      if (after.getFloat64(start, true) !== before.getFloat64(oldStart, true)) continue;
      const leap = Math.abs(start - oldStart - by);
      if (oldStart > AMBIGUOUS && leap !== 0 && leap <= LONGEST_LEAP) return start;
    }
    at += GAP;
  }
  return -1;
}

/** A hash table of positions, in which 0 is an empty entry. */
function indexLandmarks(view: DataView): Int32Array {
  const size = 2 ** Math.ceil(Math.log2(view.byteLength / WORD + 1));
  const landmarks = (table = table.length === size ? table.fill(0) : new Int32Array(size));
  for (let at = LANDMARK, end = view.byteLength - TRIAL; at < end; at += WORD) {
    const entry = hashAt(view, at) & (size - 1);
    // `at` for an empty entry, and otherwise AMBIGUOUS, without a branch.
    landmarks[entry] = (((landmarks[entry] - 1) >> 31) & (at - AMBIGUOUS)) + AMBIGUOUS;
  }
  return landmarks;
}

function hashAt(view: DataView, at: number): number {
  const mixed = Math.imul(Math.imul(view.getInt32(at, true), 0x9e3779b1) ^ view.getInt32(at + WORD, true), 0x85ebca6b);
  return mixed ^ (mixed >>> 15);
}

function agreement(before: DataView, oldStart: number, after: DataView, newStart: number): number {
  let words = 0;
  for (let offset = 0; offset < TRIAL; offset += WORD) {
    if (before.getInt32(oldStart + offset, true) === after.getInt32(newStart + offset, true)) words++;
  }
  return words;
}
