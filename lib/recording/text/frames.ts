import { formatPath, parsePath, type Path } from '../../base/path.js';
import { UnseenPaths } from '../query/unseen-paths.js';
import { readsState } from '../query/value-ref.js';
import { checkRange, type History } from '../recording.js';
import type { FrameRange } from '../types.js';

/** The frames of a range, without those that a damaged file has lost. */
export function* framesOf({ source: { ring } }: Pick<History, 'source'>, range: FrameRange): Generator<number> {
  const { from, to } = checkRange(ring, range);
  for (const chunk of [...ring.chunks]) {
    for (let frame = Math.max(from, chunk.first); frame <= Math.min(to, chunk.last); frame++) yield frame;
  }
}

/** The paths that a user asked for, each once. */
export class WantedPaths {
  readonly paths: readonly Path[];
  readonly unseen: UnseenPaths;
  /** Whether any of them leads elsewhere than into the notes. */
  readonly readsState: boolean;

  constructor(texts: readonly string[]) {
    this.paths = [...new Map(texts.map(parsePath).map((path) => [formatPath(path), path])).values()];
    this.readsState = this.paths.some(readsState);
    // A collection that stays empty is no misspelling.
    const needed = this.paths.map((path) => (path.at(-1)!.type === 'all' ? path.slice(0, -1) : path));
    this.unseen = new UnseenPaths(needed.filter((path) => path.length > 0));
  }
}
