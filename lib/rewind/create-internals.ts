import { SHARING_VERSION } from '../base/shared.js';
import type { BlindSpots } from '../blind-spots/blind-spots.js';
import { conditionTrigger } from '../loop/breakpoints.js';
import { runEarly } from '../loop/early-run.js';
import type { FrameRunner } from '../loop/frame-runner.js';
import type { LiveLoop } from '../loop/live-loop.js';
import type { StretchFiller } from '../replay/filler.js';
import { replayTask } from '../replay/replay.js';
import { Simulator } from '../replay/simulator.js';
import { LiveNodes } from '../timeline/live-nodes.js';
import { presentTask } from '../timeline/present.js';
import { Probe } from '../timeline/probe.js';
import { loadTask, resumeTask, switchTask, undoTask } from '../timeline/sliced-moves.js';
import { traceTask } from '../why/trace.js';
import { whyTask } from '../why/why.js';
import { writesTask } from '../why/writes/writes.js';
import type { Internals, SideBranch } from './internals.js';
import { Projections } from './projections.js';
import { revisit } from './revisit.js';

export function createInternals(
  runner: FrameRunner,
  live: LiveLoop,
  blindSpots: BlindSpots,
  filler: StretchFiller,
): Internals {
  const { timeline } = runner;
  const { recorder } = timeline;
  const { breakpoints } = live;
  return {
    version: SHARING_VERSION,
    history: recorder.history,
    nodes: new LiveNodes(timeline),
    clock: runner.clock,
    breakpoints,
    blindSpots,
    branches: recorder.sides,
    projections: new Projections(),

    status: () => ({
      mode: timeline.mode,
      frame: timeline.frame,
      speed: timeline.speed,
      showsReplay: timeline.showsReplay,
      hasUnrecordedEdits: timeline.hasUnrecordedEdits,
      isStopped: recorder.isStopped,
      isAhead: live.isAhead,
      hasLoop: runner.update !== undefined,
      maxBytes: recorder.settings.maxBytes,
    }),
    recordingCost: () => live.recordingCost,
    stateEvery: () => live.spacing.every,
    noteOverhead: (ms) => live.spacing.noteOverhead(ms),
    lostStretches: () => filler.lostIn(recorder.branch),
    onRefusedFrame: (listener) => void filler.refusalListeners.push(listener),
    stopSkippingState: () => live.spacing.distrust('divergence'),
    withoutRunning: (action) => filler.withoutRunning(action),
    guard: () => timeline.guard(),
    roots: () => timeline.roots.table,
    shownView: () => timeline.view,
    newestView: () => (recorder.isEmpty ? undefined : recorder.branch.tip),
    shownSource: () => timeline.shownBranch,
    runOf: (frame) => timeline.shownBranch.lineage.stretchOf(frame),

    edit: (action, text) => timeline.edit(action, text === undefined ? [] : [text]),
    onEdit: (hook) => void timeline.beforeEdit.add(hook),
    onResumeFromPresent: (hook) => void timeline.beforeResumeFromPresent.add(hook),
    onResume: (hook) => void timeline.beforeResume.add(hook),
    setBookmark: (frame, note) => recorder.branch.setBookmark(frame, note),
    breakWhen: (condition, label) => void breakpoints.add(conditionTrigger(condition, timeline.view), label),

    startAt: (frame) => recorder.startAt(frame),
    setReplayAside(name, frame): SideBranch {
      const replayed = timeline.shownBranch;
      timeline.seek(frame);
      return recorder.sides.add(replayed, { name });
    },

    createProbe: (parts) => new Probe(timeline, parts),
    createSimulator: (branch) => new Simulator(runner, branch),
    beginUpdate: (endUpdate) => live.beginUpdate(endUpdate),
    storeOutsideWrites: () => live.storeOutsideWrites(),
    expectOutsideWrites: () => live.expectOutsideWrites(),
    runEarly: (log, action) => runEarly(runner, log, action),
    revisit: (action) => revisit(runner, action),
    beforeScan: (hook) => void timeline.roots.beforeScan.add(hook),

    resume: () => resumeTask(timeline),
    undoResume: () => undoTask(timeline),
    switchTo: (side) => switchTask(timeline, side),
    load: (file, onFrame) => loadTask(timeline, file, onFrame),
    replay: (options, onProgress) => replayTask(runner, blindSpots, options, onProgress),
    fill: (range, maxBytes) => filler.fill(range, maxBytes),
    why: (path, frame) => whyTask(runner, blindSpots, path, frame),
    trace: (source, change) => traceTask(runner, blindSpots, source, change),
    writes: (source, frame, focus) => writesTask(runner, blindSpots, source, frame, focus),
    present: () => presentTask(timeline),
  };
}
