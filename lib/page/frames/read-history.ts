interface Change {
  /** The time of its turn, and how many reads of the source came before it at that time. */
  readonly time: number;
  readonly nth: number;
  readonly value: unknown;
}

/** A source that changes in every frame keeps about twenty minutes. */
const MAX_CHANGES = 2 ** 17;

/** What the game has read of sizes, sound and the like, so that a replay in place is given what its frame was. */
export class ReadHistory {
  private readonly changes = new Map<string, Change[]>();
  private readonly counts = new Map<string, number>();
  private countedAt = NaN;

  add(source: string, time: number, value: unknown): void {
    const nth = this.count(source, time);
    if (!this.changes.has(source)) this.changes.set(source, []);
    const changes = this.changes.get(source)!;
    // The game has gone on from an earlier frame.
    while (changes.length > 0 && changes.at(-1)!.time > time) changes.pop();
    if (changes.length === 0 || !Object.is(changes.at(-1)!.value, value)) changes.push({ time, nth, value });
    if (changes.length > MAX_CHANGES) changes.splice(0, MAX_CHANGES / 2);
  }

  /** The answer to the next read of a source at that time. */
  find(source: string, time: number): Change | undefined {
    const nth = this.count(source, time);
    const changes = this.changes.get(source) ?? [];
    let [low, high] = [0, changes.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      const change = changes[middle];
      if (change.time < time || (change.time === time && change.nth <= nth)) low = middle + 1;
      else high = middle;
    }
    return changes[low - 1];
  }

  /** Call it at each restore and before each replayed frame, since the same time may then come again. */
  restart(): void {
    this.countedAt = NaN;
  }

  private count(source: string, time: number): number {
    if (time !== this.countedAt) this.counts.clear();
    this.countedAt = time;
    const nth = this.counts.get(source) ?? 0;
    this.counts.set(source, nth + 1);
    return nth;
  }
}
