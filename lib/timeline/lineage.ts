import { type Bookmark, checkBookmark } from '../recording/bookmarks.js';

/** Frames that were played in one go. Every branch that has some of them has the same object. */
interface Stretch {
  readonly from: number;
  /** Notes by frame. */
  readonly bookmarks: Map<number, string>;
}

/** Tells which frames two branches share. It also holds the bookmarks, so that one on a shared frame is in both. */
export class Lineage {
  private constructor(private readonly stretches: readonly Stretch[]) {}

  static start(bookmarks: readonly Bookmark[] = []): Lineage {
    return new Lineage([{ from: 0, bookmarks: new Map(bookmarks.map(({ frame, note }) => [frame, note])) }]);
  }

  /** For a branch that shares the frames from `first` to `last`. */
  fork(first: number, last: number): Lineage {
    const shared = this.stretches.filter(({ from }, index) => from <= last && this.endOf(index) >= first);
    return new Lineage([...shared, { from: last + 1, bookmarks: new Map() }]);
  }

  /** The frame after which two branches part. It is -1 if they share none. */
  lastShared(other: Lineage): number {
    for (let index = this.stretches.length - 1; index >= 0; index--) {
      const otherIndex = other.stretches.lastIndexOf(this.stretches[index]);
      if (otherIndex >= 0) return Math.min(this.endOf(index), other.endOf(otherIndex));
    }
    return -1;
  }

  /** In the order of their frames. */
  bookmarks(first: number, last: number): Bookmark[] {
    return this.stretches
      .flatMap(({ bookmarks }, index) =>
        [...bookmarks].filter(([frame]) => frame >= first && frame <= Math.min(last, this.endOf(index))),
      )
      .map(([frame, note]) => ({ frame, note }))
      .sort((a, b) => a.frame - b.frame);
  }

  /** With no note, it removes the frame's bookmark. `first` is the history's oldest frame. */
  setBookmark(frame: number, note: string | undefined, first: number): void {
    const { bookmarks } = this.stretchOf(frame);
    if (note === undefined) return void bookmarks.delete(frame);
    checkBookmark(note, bookmarks.has(frame) ? 0 : this.bookmarks(first, Infinity).length);
    bookmarks.set(frame, note);
  }

  stretchOf(frame: number): Stretch {
    let index = this.stretches.length - 1;
    while (index > 0 && this.stretches[index].from > frame) index--;
    return this.stretches[index];
  }

  private endOf(index: number): number {
    return (this.stretches[index + 1]?.from ?? Infinity) - 1;
  }
}
