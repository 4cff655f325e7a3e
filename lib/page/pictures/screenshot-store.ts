import type { Internals } from '../../rewind/internals.js';
import type { Picture } from './screenshots.js';

/** About what V8 takes for a screenshot, with the state of its context, and for each of its references to a tile. */
const SCREENSHOT_OVERHEAD = 600;
const REFERENCE_BYTES = 8;

interface Entry {
  readonly picture: Picture;
  readonly run: object;
}

/** The stored pictures, within a budget. When that is full, those of other branches go, and then the older ones are thinned out. */
export class ScreenshotStore {
  bytes = 0;
  /** Those of the history, in the order of their frames. */
  private entries: Entry[] = [];
  private ofOtherBranches: Entry[] = [];
  /** The run of the newest frame when the entries were last sorted into those two. */
  private sortedFor: object | undefined;

  constructor(
    private readonly maxBytes: number,
    private readonly internals: Pick<Internals, 'runOf' | 'history'>,
  ) {}

  /** It must be the newest of its run. */
  add(picture: Picture, run: object): void {
    const { entries, ofOtherBranches } = this.sorted();
    this.count(picture, 1);
    (run === this.internals.runOf(picture.frame) ? entries : ofOtherBranches).push({ picture, run });
    const { first } = this.internals.history;
    while (entries.length > 1 && entries[1].picture.frame <= first) this.count(entries.shift()!.picture, -1);
    while (this.bytes > this.maxBytes)
      this.count((ofOtherBranches.shift() ?? entries.splice(this.leastNeeded(), 1)[0]).picture, -1);
  }

  /** The last picture up to that frame, and the first one after it. */
  around(frame: number): [before: Picture | undefined, after: Picture | undefined] {
    const { entries } = this.sorted();
    const next = entries.findIndex(({ picture }) => picture.frame > frame);
    return next < 0 ? [entries.at(-1)?.picture, undefined] : [entries[next - 1]?.picture, entries[next].picture];
  }

  nearest(frame: number): Picture | undefined {
    const [before, after] = this.around(frame);
    return !before || (after && after.frame - frame < frame - before.frame) ? after : before;
  }

  private sorted(): { entries: Entry[]; ofOtherBranches: Entry[] } {
    const { history, runOf } = this.internals;
    if (this.sortedFor !== runOf(Infinity)) {
      this.sortedFor = runOf(Infinity);
      const all = [...this.ofOtherBranches, ...this.entries];
      const belongs = ({ picture: { frame }, run }: Entry): boolean => frame <= history.last && runOf(frame) === run;
      this.entries = all.filter(belongs).sort((a, b) => a.picture.frame - b.picture.frame);
      this.ofOtherBranches = all.filter((entry) => !belongs(entry));
    }
    return { entries: this.entries, ofOtherBranches: this.ofOtherBranches };
  }

  /** The index of the picture whose loss leaves the smallest gap for its age. The oldest and the newest go last. */
  private leastNeeded(): number {
    const frameAt = (index: number): number => this.entries.at(index)!.picture.frame;
    let [best, smallest] = [0, Infinity];
    for (let index = 1; index < this.entries.length - 1; index++) {
      const gap = (frameAt(index + 1) - frameAt(index - 1)) / (frameAt(-1) - frameAt(index));
      if (gap < smallest) [best, smallest] = [index, gap];
    }
    return best;
  }

  private count({ screenshots }: Picture, change: 1 | -1): void {
    for (const { tiles, copy } of screenshots) {
      this.bytes +=
        change * (SCREENSHOT_OVERHEAD + tiles.length * REFERENCE_BYTES + (copy ? copy.width * copy.height * 4 : 0));
      for (const tile of tiles) {
        const wasUnused = tile.users === 0;
        tile.users += change;
        if (wasUnused || tile.users === 0) this.bytes += change * tile.bytes;
      }
    }
  }
}
