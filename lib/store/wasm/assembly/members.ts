// The lane that is being worked on. Each `usize` is the address of the array with that name in lib/store.

/** Turns a position or a member's index into a byte offset: 3 in the number lane, and 2 in the word lane. */
export let shift: u32 = 0;
export let count: u32 = 0;
export let cells: usize = 0;
export let written: usize = 0;
export let flags: usize = 0;
export let scratch: usize = 0;
export let positions: usize = 0;
export let last: usize = 0;
export let second: usize = 0;
export let third: usize = 0;
let marked: usize = 0;
let leaving: u32 = 0;

export function select(
  laneShift: u32,
  members: u32,
  cellsAt: usize,
  writtenAt: usize,
  flagsAt: usize,
  scratchAt: usize,
  positionsAt: usize,
  lastAt: usize,
  secondAt: usize,
  thirdAt: usize,
  markedAt: usize,
): void {
  shift = laneShift;
  count = members;
  cells = cellsAt;
  written = writtenAt;
  flags = flagsAt;
  scratch = scratchAt;
  positions = positionsAt;
  last = lastAt;
  second = secondAt;
  third = thirdAt;
  marked = markedAt;
  leaving = 0;
}

export function positionOf(index: u32): u32 {
  return load<u32>(positions + (index << 2));
}

export function copyValue(to: usize, from: usize): void {
  if (shift === 3) store<u64>(to, load<u64>(from));
  else store<u32>(to, load<u32>(from));
}

/** Adds a member whose last three values are all what its position holds, or 0 in place of a handle. */
export function append(position: u32): void {
  const offset = count << shift;
  store<u32>(positions + (count++ << 2), position);
  copyValue(last + offset, cells + (position << shift));
  if (shift === 3 && isNaN(load<f64>(last + offset))) store<f64>(last + offset, 0);
  copyValue(second + offset, last + offset);
  copyValue(third + offset, last + offset);
}

export function markLeaving(index: u32): void {
  store<u32>(marked + (leaving++ << 2), index);
}

/** From the highest index down, each member that leaves gives its place to the lane's last. */
export function removeLeaving(): void {
  while (leaving > 0) {
    const index = load<u32>(marked + (--leaving << 2));
    const to = index << shift;
    const from = --count << shift;
    store<u32>(positions + (index << 2), positionOf(count));
    copyValue(last + to, last + from);
    copyValue(second + to, second + from);
    copyValue(third + to, third + from);
  }
}
