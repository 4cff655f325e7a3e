import { formatPath, parsePath, type Path } from '../../base/path.js';
import type { MovingView } from '../frame-view.js';
import { missingPath } from '../query/value-ref.js';
import { checkRange, type History } from '../recording.js';
import type { FrameRange } from '../types.js';

/** The frames of a range, without those that a damaged file has lost. */
export function* framesOf({ source: { ring } }: Pick<History, 'source'>, range: FrameRange): Generator<number> {
  const { from, to } = checkRange(ring, range);
  for (const chunk of [...ring.chunks]) {
    for (let frame = Math.max(from, chunk.first); frame <= Math.min(to, chunk.last); frame++) yield frame;
  }
}

/** Paths that a user asked for. One that no frame has is a misspelling, and printing nothing would hide that. */
export class WantedPaths {
  readonly paths: readonly Path[];
  private unseen: Path[];

  constructor(texts: readonly string[]) {
    this.paths = [...new Map(texts.map(parsePath).map((path) => [formatPath(path), path])).values()];
    // A collection that stays empty is no misspelling.
    this.unseen = this.paths
      .map((path) => (path.at(-1)!.type === 'all' ? path.slice(0, -1) : path))
      .filter((path) => path.length > 0);
  }

  get areSeen(): boolean {
    return this.unseen.length === 0;
  }

  see(view: MovingView): void {
    if (!this.areSeen) this.unseen = this.unseen.filter((path) => view.resolve(path).length === 0);
  }

  check(view: MovingView): void {
    if (!this.areSeen) throw missingPath(view.reader, this.unseen[0], view.frame);
  }
}
