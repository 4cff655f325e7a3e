import type { Path } from '../../base/path.js';
import { type FrameView, MovingView } from '../frame-view.js';
import { missingPath, readsState } from './value-ref.js';

/** The paths that no frame so far has had. Such a path is usually misspelt, and an empty answer would hide that. */
export class UnseenPaths {
  private latest: { view: FrameView; frame: number } | undefined;

  /** @param partOf The part of a path that a frame must have. Default: all of it. */
  constructor(
    public paths: readonly Path[],
    private readonly partOf = (path: Path): Path => path,
  ) {}

  /** Asks only for each path's root, since the rest may never have spawned in this run. */
  static roots(paths: readonly Path[]): UnseenPaths {
    const named = paths.filter(([first]) => first.type === 'name' || first.type === 'key');
    return new UnseenPaths(named, (path) => path.slice(0, 1));
  }

  readonly see = (view: FrameView): void => {
    const hasState = view.reader.dictionary.noState === undefined;
    const isUnseen = (path: Path): boolean =>
      (!hasState && readsState(path)) || view.resolve(this.partOf(path)).length === 0;
    if (hasState) this.latest = { view, frame: view.frame };
    if (this.paths.length > 0) this.paths = this.paths.filter(isUnseen);
  };

  /** Throws for the first unseen path, and says what the latest frame has in its place. */
  check(): void {
    const { latest, paths } = this;
    if (!latest || paths.length === 0) return;
    const { view, frame } = latest;
    // It may have moved on to a frame without state.
    if (view instanceof MovingView && view.reader.dictionary.noState) view.at(frame);
    throw missingPath(view.reader, paths[0], view.frame);
  }
}
