import { isObject } from '../../base/check.js';
import type { Task } from '../../base/task.js';
import type { BlindSpots } from '../../blind-spots/blind-spots.js';
import { Root } from '../../capture/root.js';
import type { FrameRunner } from '../../loop/frame-runner.js';
import type { Source } from '../../recording/frame-view.js';
import {
  type Focus,
  readTick,
  recordedWrites,
  type TickWrites,
  writesAround,
} from '../../recording/query/writes/tick.js';
import { GONE, otherCourse } from '../reasons.js';
import { runUpdate, TickRuns } from '../tick-runs.js';
import { FEW_OBJECTS, planFor } from './focus.js';
import { type LoggedRun, runLogged } from './logged-run.js';
import { Reconciler } from './reconcile.js';
import type { LoggedWrite } from './write-log.js';

/** Each is put in place of its object by a search of the whole state. */
const MAX_SUSPECTS = 64;
const PARTIAL =
  'The state is too large to watch it all. Every change is listed, but some may have no line, and a write that the same tick undid may be missing.';
const SLOWER = 'The objects that were watched stay slower until the game is started again.';

/** The writes of the tick that made a frame, in order. Undefined if the history lacks the frame before it. */
export function* writesTask(
  runner: FrameRunner,
  blindSpots: BlindSpots,
  source: Source,
  frame: number,
  focus: Focus,
): Task<TickWrites | undefined> {
  const tick = yield* readTick(source, frame);
  if (!tick?.update) return tick && recordedWrites(tick);
  const { update } = tick;
  const plan = planFor(tick, update, focus);
  const runs = new TickRuns(runner, source, frame);

  function* reconcile(run: LoggedRun): Task<TickWrites & { disagreements: number }> {
    const reconciler = new Reconciler(run, update, otherCourse(runner));
    const writes = writesAround(tick!, yield* reconciler.writes());
    const isPartial = run.log.isPartial || run.log.isFull;
    const caveat = [isPartial && PARTIAL, plan.limit > FEW_OBJECTS && SLOWER].filter(Boolean).join(' ') || undefined;
    const { disagreements } = reconciler;
    return { tick: tick!, writes, unreadNaNs: reconciler.unreadNaNs(), isPartial, caveat, disagreements };
  }

  const feeder = yield* runs.prepare();
  if (runs.isThere) blindSpots.tracing(feeder.view, feeder.opening);
  const first = yield* runs.run([feeder], () => runLogged(runner, feeder, plan));
  if (!first?.isFaithful) return recordedWrites(tick, first ? otherCourse(runner) : GONE);
  const plain = yield* reconcile(first);
  const suspects = suspectsOf(first);
  if (suspects.length === 0) return plain;

  // The first run has filled the game's caches, and the last one overwrites whatever still holds a spy.
  const second = yield* runs.run([yield* runs.prepare(), yield* runs.prepare()], (each, index) => {
    if (index === 0) return runLogged(runner, each, plan, suspects);
    runner.asRerun(undefined, () => {
      each.enterFrame();
      each.decodeUpdate();
      runUpdate(runner, each, (run) => run());
    });
    return undefined;
  });
  const spied = second?.isFaithful ? yield* reconcile(second) : undefined;
  return spied && spied.disagreements <= plain.disagreements ? { ...spied, unreadNaNs: plain.unreadNaNs } : plain;
}

/** The handles of the objects that changed with no hook set off. */
function suspectsOf({ log, handles }: LoggedRun): number[] {
  const unseen = log.isFull
    ? []
    : log.writes.filter((write, index) => !write.stack && (index < log.sampledAt || isBoundValue(write)));
  return [...new Set(unseen.flatMap(({ shadow }) => handles.get(shadow.object) ?? []))].slice(0, MAX_SUSPECTS);
}

/** Asking a binding for an object can be slow, and may give a new one each time. So only these are polled. */
function isBoundValue({ shadow, before, after }: LoggedWrite): boolean {
  return shadow.object instanceof Root && !isObject(before) && !isObject(after);
}
