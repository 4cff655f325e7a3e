import type { Path } from '../../base/path.js';
import type { Task } from '../../base/task.js';
import { type FrameView, MovingView, type Source } from '../../recording/frame-view.js';
import { missingPath } from '../../recording/query/value-ref.js';
import { Kind } from '../../store/format.js';
import { Node } from '../../store/node-reader.js';
import { TickbackError } from '../../base/errors.js';
import { formatPath } from '../../base/path.js';

/** Refuses a path that no frame has, unless it leads through something that play may yet fill. */
export function* checkPaths(source: Source, paths: readonly Path[]): Task<void> {
  const { ring } = source;
  const view = new MovingView(source);
  for (const path of paths) {
    if (path[0].type === 'name' && /^\$(?:args|inputs|plots|logs|error)$/.test(path[0].name)) {
      const message = `${formatPath(path)} is a note on a frame, and the search stores none. Use a path in the game's state.`;
      throw new TickbackError('BAD_PATH', message);
    }
    let isPossible = false;
    for (let frame = ring.first; frame <= ring.last && !isPossible; frame++)
      yield void (isPossible = ring.hasState(frame) && view.at(frame).resolve(path).length > 0);
    if (!isPossible && !mayAppear(view, path)) throw missingPath(view.reader, path, view.frame);
  }
}

/** True if the path stops at a null, at an empty collection, or at a member that a collection does not have yet. */
function mayAppear(view: FrameView, path: Path): boolean {
  for (let length = path.length - 1; length > 0; length--) {
    const [ref] = view.resolve(path.slice(0, length));
    if (!ref) continue;
    if (!(ref.value instanceof Node)) return ref.value === null || ref.value === undefined;
    const kind = view.reader.kind(ref.value);
    const next = path[length];
    const isIndex = next.type !== 'name' || /^-?\d+$/.test(next.name);
    return kind === Kind.Map || (kind === Kind.Object ? view.reader.entryCount(ref.value) === 0 : isIndex);
  }
  return false;
}
