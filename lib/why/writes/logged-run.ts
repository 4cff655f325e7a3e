import { isObject } from '../../base/check.js';
import { Variable } from '../../capture/hidden/variable.js';
import { Root } from '../../capture/root.js';
import type { FrameRunner } from '../../loop/frame-runner.js';
import type { Pair } from '../../recording/query/diff.js';
import type { InputFeeder } from '../../replay/input-feeder.js';
import { Handle, hasShape, isBinary, Kind } from '../../store/format.js';
import { Node } from '../../store/node-reader.js';
import { canSpyOn, plant } from '../spy.js';
import { runUpdate } from '../tick-runs.js';
import { MAX_OBJECTS, WriteLog } from './write-log.js';

/** Rewritten code does not say which variable it wrote, so each write looks at all that are watched. */
const MAX_IDLE_VARIABLES = 2000;

export interface LoggedRun {
  readonly log: WriteLog;
  /** By live object, the handle that it had when the update began. */
  readonly handles: ReadonlyMap<unknown, number>;
  readonly isFaithful: boolean;
}

/**
 * Runs the frame after the one shown, and logs its writes. `changes` are those that the recording has of the update.
 * `suspects` are the handles of objects that an earlier run saw change with no hook set off.
 */
export function runLogged(
  runner: FrameRunner,
  feeder: InputFeeder,
  changes: readonly Pair[],
  suspects: readonly number[] = [],
): LoggedRun {
  const { resolved } = feeder;
  const { dictionary } = resolved;
  const handles = new Map<unknown, number>();
  const log = new WriteLog((object) => handles.has(object));
  const changed = new Set(changes.flatMap(ownersOf).map(({ handle }) => handle));
  const growing = new Set(changes.flatMap((pair) => (pair[0] ? [] : ownersOf(pair))).map(({ handle }) => handle));

  /** What the tick changes comes first. The rest is watched too, for a write that the same tick undoes. */
  function chooseWatched(): number[] {
    const [busy, idle]: number[][] = [[], []];
    let variables = 0;
    for (let handle = Handle.Notes + 1; handle < dictionary.rowCount; handle++) {
      const kind = dictionary.kind(handle);
      if (!hasShape(kind) && kind !== Kind.External) continue;
      const object = resolved.valueOf(handle);
      handles.set(object, handle);
      const policy = hasShape(kind) ? resolved.layoutOf(handle).policy : undefined;
      if (!policy || policy.mode === 'copy' || policy.takesAsConstant(kind)) continue;
      if (changed.has(handle)) busy.push(handle);
      else if (object instanceof Variable && ++variables > MAX_IDLE_VARIABLES) log.isPartial = true;
      else if (!isBinary(kind)) idle.push(handle);
    }
    log.isPartial ||= busy.length + idle.length > MAX_OBJECTS;
    return [...busy, ...idle].slice(0, MAX_OBJECTS);
  }

  return runner.asRerun(undefined, () => {
    try {
      feeder.enterFrame();
      const watch = (handle: number): ReturnType<WriteLog['watch']> =>
        log.watch(resolved.valueOf(handle) as object, dictionary.kind(handle), resolved.layoutOf(handle).policy);
      const shadows = new Map(chooseWatched().map((handle) => [handle, watch(handle)]));
      const spied = suspects.filter((handle) => canSpyOn(resolved, handle));
      const spies = new Map(spied.map((handle) => [handle, log.spy(shadows.get(handle)!)]));
      for (const [handle, spy] of spies) plant(resolved, handle, spy);
      for (const [handle, shadow] of shadows) {
        if (spies.size > 0) shadow.update(() => undefined);
        if (!spies.has(handle)) log.hook(shadow, { changes: changed.has(handle), gainsKeys: growing.has(handle) });
      }
      // Asking a binding for an object can be slow, and may give a new one each time.
      log.polled = suspects
        .map((handle) => shadows.get(handle)!)
        .filter(({ object }) => !(object instanceof Root && isObject(object.current)));
      feeder.decodeUpdate();
      for (const [handle, spy] of spies) if (feeder.hasLiveObject(handle)) feeder.assign(handle, spy);
      const sample = (): void => runner.timeline.roots.sample();
      return { log, handles, isFaithful: runUpdate(runner, feeder, (update) => log.during(update, sample)) };
    } finally {
      log.stop();
    }
  });
}

/** The nodes that a recorded change may have been written into: its holder, its Tracked, or the collection itself. */
export function ownersOf([old, now]: Pair): Node[] {
  const { parent, entry, value } = (old ?? now)!;
  const isInside = value instanceof Node && now?.value instanceof Node && old && value.id === now.value.id;
  const owners = isInside ? [value] : [parent?.value, old && entry?.value !== value && entry?.value];
  return owners.filter((owner) => owner instanceof Node);
}
