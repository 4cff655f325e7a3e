/** A match within this distance is accepted. A farther one needs the next member to match too, or it may be a member that moved. */
const NEAR = 8;

/**
 * Finds where members were inserted into a list or removed from it, as triples: keep, remove, insert. Members that are
 * kept may still differ, so any result is correct, and a good one is short. It takes time in step with the length.
 *
 * @param first Everything before this index matches.
 * @param run A quick count of members that match from there on. It may say fewer.
 */
export function align(
  first: number,
  liveEnd: number,
  oldEnd: number,
  matches: (live: number, old: number) => boolean,
  run: (live: number, old: number, most: number) => number,
): number[] {
  while (liveEnd > first && oldEnd > first && matches(liveEnd - 1, oldEnd - 1)) {
    liveEnd--;
    oldEnd--;
  }
  const edits: number[] = [];
  let live = first;
  let old = first;
  let edited = 0;
  let budget = 4 * (liveEnd + oldEnd - 2 * first);

  function edit(removed: number, inserted: number): void {
    edits.push(old - edited, removed, inserted);
    edited = old += removed;
    live += inserted;
  }

  function resumesAt(liveAt: number, oldAt: number, distance: number): boolean {
    if (liveAt >= liveEnd || oldAt >= oldEnd || !matches(liveAt, oldAt)) return false;
    return distance <= NEAR || liveAt + 1 === liveEnd || (oldAt + 1 < oldEnd && matches(liveAt + 1, oldAt + 1));
  }

  function search(): void {
    const farthest = Math.max(liveEnd - live, oldEnd - old);
    for (let distance = 1; distance < farthest && (budget-- > 0 || distance <= NEAR); distance++) {
      if (resumesAt(live, old + distance, distance)) return edit(distance, 0);
      if (resumesAt(live + distance, old, distance)) return edit(0, distance);
    }
  }

  for (; live < liveEnd && old < oldEnd; live++, old++) {
    const skipped = run(live, old, Math.min(liveEnd - live, oldEnd - old) - 1);
    live += skipped;
    old += skipped;
    if (!matches(live, old) && !resumesAt(live + 1, old + 1, 1)) search();
  }
  if (live < liveEnd || old < oldEnd) edit(oldEnd - old, liveEnd - live);
  return edits;
}
