import type { Screenshot } from './screenshots.js';

/** About what V8 takes for a screenshot and for each of its references to a tile. */
const SCREENSHOT_OVERHEAD = 200;
const REFERENCE_BYTES = 8;

/** What the page's canvases showed at the end of a frame. */
export interface Picture {
  readonly frame: number;
  readonly branch: number;
  readonly screenshots: readonly Screenshot[];
}

/** The stored pictures, within a budget. When that is full, the older ones are thinned out. */
export class ScreenshotStore {
  bytes = 0;
  /** In the order of their frames. */
  private pictures: Picture[] = [];
  /** The pictures of the frames that the last resume discarded, which `load` can bring back. */
  private discarded: Picture[] = [];

  constructor(private readonly maxBytes: number) {}

  /** `first` is the oldest frame that the history still has. */
  add(picture: Picture, first: number): void {
    const { pictures } = this;
    this.count(picture, 1);
    if (pictures.length > 0 && pictures.at(-1)!.frame >= picture.frame) {
      this.dropDiscarded();
      this.discarded = pictures.splice(pictures.findIndex(({ frame }) => frame >= picture.frame));
    }
    pictures.push(picture);
    while (pictures.length > 1 && pictures[1].frame <= first) this.count(pictures.shift()!, -1);
    if (this.bytes > this.maxBytes) this.dropDiscarded();
    while (this.bytes > this.maxBytes) this.count(pictures.splice(this.leastNeeded(), 1)[0], -1);
  }

  /** Call it when the history has been replaced. `belongs` picks the pictures of the new history. */
  regroup(belongs: (picture: Picture) => boolean): void {
    const all = [...this.pictures, ...this.discarded];
    this.pictures = all.filter(belongs).sort((a, b) => a.frame - b.frame);
    this.discarded = all.filter((picture) => !belongs(picture));
  }

  /** The picture of that very frame, or else the nearest that is left. */
  find(frame: number): Picture | undefined {
    const distance = (picture: Picture): number => Math.abs(picture.frame - frame);
    let nearest: Picture | undefined;
    for (const picture of this.pictures) if (!nearest || distance(picture) < distance(nearest)) nearest = picture;
    return nearest;
  }

  /** The index of the picture whose loss leaves the smallest gap for its age. The oldest and the newest go last. */
  private leastNeeded(): number {
    const { pictures } = this;
    const now = pictures.at(-1)!.frame;
    let [best, smallest] = [0, Infinity];
    for (let index = 1; index < pictures.length - 1; index++) {
      const gap = (pictures[index + 1].frame - pictures[index - 1].frame) / (now - pictures[index].frame);
      if (gap < smallest) [best, smallest] = [index, gap];
    }
    return best;
  }

  private dropDiscarded(): void {
    for (const picture of this.discarded.splice(0)) this.count(picture, -1);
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
