import type { FrameRunner } from '../../loop/frame-runner.js';
import type { InputFeeder } from '../../replay/input-feeder.js';
import { Handle, hasShape, isBinary, Kind } from '../../store/format.js';
import { canSpyOn, plant } from '../spy.js';
import { runUpdate } from '../tick-runs.js';
import type { Plan } from './focus.js';
import { WriteLog } from './write-log.js';

export interface LoggedRun {
  readonly log: WriteLog;
  /** By live object, the handle that it had when the update began. */
  readonly handles: ReadonlyMap<unknown, number>;
  readonly isFaithful: boolean;
}

/**
 * Runs the frame after the one shown, and logs its writes.
 * `suspects` are the handles of objects that an earlier run saw change with no hook set off.
 */
export function runLogged(
  runner: FrameRunner,
  feeder: InputFeeder,
  plan: Plan,
  suspects: readonly number[] = [],
): LoggedRun {
  const { resolved } = feeder;
  const { dictionary } = resolved;
  const handles = new Map<unknown, number>();
  const log = new WriteLog((object) => handles.has(object), plan.limit);
  const { changed, growing } = plan;

  /** An object that the tick leaves as it was is watched too, for a write that the same tick undoes. */
  function chooseWatched(): number[] {
    const watchable = new Set<number>();
    for (let handle = Handle.Notes + 1; handle < dictionary.rowCount; handle++) {
      const kind = dictionary.kind(handle);
      if (!hasShape(kind) && kind !== Kind.External) continue;
      handles.set(resolved.valueOf(handle), handle);
      const policy = hasShape(kind) ? resolved.layoutOf(handle).policy : undefined;
      if (!policy || policy.mode === 'copy' || policy.takesAsConstant(kind)) continue;
      if (changed.has(handle) || !isBinary(kind)) watchable.add(handle);
    }
    log.isPartial = watchable.size > plan.limit;
    return [...new Set([...plan.preferred, ...watchable])].filter((each) => watchable.has(each)).slice(0, plan.limit);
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
      log.polled = suspects.map((handle) => shadows.get(handle)!);
      feeder.decodeUpdate();
      for (const [handle, spy] of spies) if (feeder.hasLiveObject(handle)) feeder.assign(handle, spy);
      const sample = (): void => runner.timeline.roots.sample();
      return { log, handles, isFaithful: runUpdate(runner, feeder, (update) => log.during(update, sample)) };
    } finally {
      log.stop();
    }
  });
}
