import { EMPTY } from 'rxjs';
import {
  A_BOOLEAN,
  A_COUNT,
  A_FUNCTION,
  A_NUMBER,
  A_STRING,
  checkArgument,
  checkOptions,
  type Rule,
} from '../base/check.js';
import { TickbackError } from '../base/errors.js';
import type { Hooks } from '../base/hooks.js';
import { markAsOwn } from '../base/own-objects.js';
import { pageHooks } from '../base/page-root.js';
import { freshSeed } from '../base/random.js';
import { runSync } from '../base/task.js';
import { BlindSpots } from '../blind-spots/blind-spots.js';
import { Harmless } from '../blind-spots/harmless.js';
import { HiddenStateCheck } from '../blind-spots/hidden-state-check.js';
import { conditionTrigger } from '../loop/breakpoints.js';
import { Clock } from '../loop/clock.js';
import { FrameRunner } from '../loop/frame-runner.js';
import { LiveLoop } from '../loop/live-loop.js';
import { Spacing } from '../loop/spacing.js';
import { toRecording } from '../recording/file/read.js';
import { saveRecording } from '../recording/file/save.js';
import type { Recording } from '../recording/types.js';
import { StretchFiller } from '../replay/filler.js';
import { replayTask } from '../replay/replay.js';
import { load } from '../timeline/load/load.js';
import { observe } from '../timeline/observe.js';
import { SOME_NAMES } from '../timeline/roots.js';
import { Timeline } from '../timeline/timeline.js';
import { traceLateWrites } from '../why/late-writes.js';
import { listWritesTask, whyTask } from '../why/why.js';
import type { Rewind, RewindOptions } from './api.js';
import { createInternals } from './create-internals.js';
import { createDisabledRewind } from './disabled.js';
import { INTERNALS } from './internals.js';

const OPTION_RULES: Record<keyof RewindOptions, Rule> = {
  maxFrames: A_COUNT,
  maxBytes: A_COUNT,
  tickRate: [(value) => Number.isFinite(value) && (value as number) > 0, 'a number above 0'],
  stateEvery: [(value) => value === 'auto' || A_COUNT[0](value), `${A_COUNT[1]}, or "auto"`],
  seed: A_NUMBER,
  patchGlobals: A_BOOLEAN,
  outsideWrites: A_BOOLEAN,
  names: SOME_NAMES,
  label: [(value) => typeof value === 'string' || typeof value === 'function', 'a string or a function'],
  harmless: [(value) => Array.isArray(value) && value.every((path) => typeof path === 'string'), 'a list of paths'],
  noticePlots: A_BOOLEAN,
  enabled: A_BOOLEAN,
};

/** Its methods need no `this`, so they can be handed around: `Common.random = rewind.random`. */
export function createRewind(options: RewindOptions = {}): Rewind {
  checkOptions('createRewind', options, OPTION_RULES);
  if (options.enabled === false) return createDisabledRewind(options, EMPTY);
  const { maxFrames = 36_000, maxBytes = 64 * 2 ** 20, tickRate = 60 } = options;
  const { stateEvery = 1, patchGlobals = false, noticePlots = false } = options;
  const skipsState = stateEvery !== 'auto' && stateEvery > 1;
  const { outsideWrites = !skipsState } = options;
  if (skipsState && outsideWrites) {
    const message = `With stateEvery: ${stateEvery}, no scan is made that could see a write between two updates. Leave out outsideWrites and make such writes inside the update, or set stateEvery to 1 or "auto".`;
    throw new TickbackError('BAD_OPTION', message);
  }
  const names = new Map<unknown, string>(Object.entries(options.names ?? {}).map(([name, value]) => [value, name]));
  const clock = new Clock(options.seed ?? freshSeed());
  const timeline = new Timeline({ maxFrames, maxBytes, tickRate }, names, clock);
  const runner = new FrameRunner(timeline, clock, { patchGlobals, outsideWrites, noticePlots });
  const spacing = new Spacing(stateEvery, maxFrames, tickRate);
  const live = new LiveLoop(runner, spacing);
  const filler = (timeline.filler = new StretchFiller(runner, spacing));
  const harmless = new Harmless(options.harmless ?? []);
  const blindSpots = new BlindSpots(runner, harmless);
  if (spacing.maySkip) live.beforeTick.add(new HiddenStateCheck(runner, spacing, harmless).run);
  const { roots, recorder } = timeline;
  const { inputs, annotations } = runner;
  recorder.history.details = { label: options.label };

  const internals = createInternals(runner, live, blindSpots, filler);
  const rewind: Rewind = {
    track: (name, root, trackOptions) => roots.track(name, root, trackOptions),
    proxy: (name, root, trackOptions) => roots.proxy(name, root, trackOptions),
    bind: (name, get, set, bindOptions) => roots.bind(name, get, set, bindOptions),
    untrack: (name) => roots.untrack(name),

    record: () => live.record(),
    loop(update) {
      const frame = live.loop(update);
      roots.code?.noteUpdate(update);
      return frame;
    },
    beginUpdate: () => live.beginUpdate(),
    beforeUpdate: (hook) => addHook(runner.hooksBefore, hook),
    afterUpdate: (hook) => addHook(live.hooksAfter, hook),

    pause: () => timeline.pause(),
    seek: (frame) => timeline.seek(frame),
    step: (frames) => timeline.step(frames),
    play: (speed) => timeline.play(speed),
    resume: () => timeline.resume(),

    get frame(): number {
      return runner.frame;
    },
    get paused(): boolean {
      return timeline.paused && !timeline.isReplaying;
    },
    get replaying(): boolean {
      return timeline.isReplaying;
    },
    history: recorder.history,
    get discarded(): Recording | undefined {
      return recorder.sides.discarded?.history;
    },
    frame$: timeline.events.asObservable(),
    observe: (path) => observe(timeline, path),

    input: (name, read) => inputs.wrap(name, read),
    random: () => clock.random(),
    now: () => clock.now(),
    replay: (replayOptions) => runSync(replayTask(runner, blindSpots, replayOptions)),
    fill: (range) => runSync(filler.fill(range)),
    why: (path, frame) => runSync(whyTask(runner, blindSpots, path, frame)),
    writes: (frame, path) => runSync(listWritesTask(runner, blindSpots, frame, path)),
    breakWhen: (condition) => live.breakpoints.add(conditionTrigger(condition, timeline.view)),

    plot: (name, value) => annotations.plot(name, value),
    enablePlots: (prefix, enabled) => annotations.plots.set(prefix, enabled),
    log: (message, data) => annotations.log(message, data),
    bookmark(note, frame = Math.min(timeline.frame, recorder.history.last)): void {
      checkArgument("A bookmark's note", note, A_STRING);
      if (!timeline.isReplaying) recorder.branch.setBookmark(frame, note);
    },
    draw: (layer, shapes) => annotations.shapes.draw(layer, shapes),
    enableLayers: (prefix, enabled) => annotations.shapes.layers.set(prefix, enabled),
    setProjection: (toScreen, projectionOptions) => internals.projections.add(toScreen, projectionOptions),

    save: () => saveRecording(recorder.history),
    load: (source) => load(timeline, toRecording(source)),
    dispose: () => timeline.dispose(),
  };
  roots.code?.start(rewind);
  traceLateWrites(timeline);
  Object.defineProperty(markAsOwn(rewind), INTERNALS, { value: internals });
  pageHooks.onRewind?.(rewind, createRewind);
  return rewind;
}

function addHook(hooks: Hooks, hook: () => void): () => void {
  checkArgument('The hook', hook, A_FUNCTION);
  return hooks.add(hook);
}
