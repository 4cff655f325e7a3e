import { A_BOOLEAN, A_COUNT, A_NUMBER, checkOptions, type Rule } from '../base/check.js';
import { toRecording } from '../recording/file/read.js';
import { saveRecording } from '../recording/file/save.js';
import type { Recording } from '../recording/types.js';
import { replay } from '../replay/replay.js';
import { load } from '../timeline/load/load.js';
import { observe } from '../timeline/observe.js';
import { SOME_NAMES } from '../timeline/roots.js';
import { why } from '../why/why.js';
import type { Rewind, RewindOptions } from './api.js';
import { createDisabledRewind } from './disabled.js';
import { assemble, PARTS } from './internals.js';

const OPTION_RULES: Record<keyof RewindOptions, Rule> = {
  maxFrames: A_COUNT,
  maxBytes: A_COUNT,
  tickRate: [(value) => Number.isFinite(value) && (value as number) > 0, 'a number above 0'],
  seed: A_NUMBER,
  patchGlobals: A_BOOLEAN,
  outsideWrites: A_BOOLEAN,
  names: SOME_NAMES,
  label: [(value) => typeof value === 'string' || typeof value === 'function', 'a string or a function'],
  noticePlots: A_BOOLEAN,
  enabled: A_BOOLEAN,
};

/** Its methods need no `this`, so they can be handed around: `Common.random = rewind.random`. */
export function createRewind(options: RewindOptions = {}): Rewind {
  checkOptions('createRewind', options, OPTION_RULES);
  if (options.enabled === false) return createDisabledRewind(options);
  const parts = assemble(options);
  const { roots, recorder, timeline, driver, clock, inputs, annotations, breakpoints } = parts;
  const rewind: Rewind = {
    track: (name, root, trackOptions) => roots.track(name, root, trackOptions),
    proxy: (name, root, trackOptions) => roots.proxy(name, root, trackOptions),
    bind: (name, get, set, bindOptions) => roots.bind(name, get, set, bindOptions),
    untrack: (name) => roots.untrack(name),

    record: () => driver.record(),
    loop: (update) => driver.loop(update),
    beginUpdate: () => driver.beginUpdate(),
    beforeUpdate: (hook) => driver.addHook(driver.hooksBefore, hook),
    afterUpdate: (hook) => driver.addHook(driver.hooksAfter, hook),

    pause: () => timeline.pause(),
    seek: (frame) => timeline.seek(frame),
    step: (frames) => timeline.step(frames),
    play: (speed) => timeline.play(speed),
    resume: () => timeline.resume(),

    get frame(): number {
      return timeline.frame;
    },
    get paused(): boolean {
      return timeline.isStill && !driver.replaying;
    },
    get replaying(): boolean {
      return driver.replaying;
    },
    history: recorder.history,
    get discarded(): Recording | undefined {
      return recorder.discarded?.history;
    },
    frame$: timeline.events.asObservable(),
    observe: (path) => observe(timeline, path),

    input: (name, read) => inputs.wrap(name, read),
    random: () => clock.random(),
    now: () => clock.now(),
    replay: (replayOptions) => replay(driver, replayOptions),
    why: (path, frame) => why(driver, path, frame),
    breakWhen: (condition) => breakpoints.add(condition, timeline.view),

    plot: (name, value) => annotations.plot(name, value),
    enablePlots: (prefix, enabled) => annotations.enablePlots(prefix, enabled),
    log: (message, data) => annotations.log(message, data),

    save: () => saveRecording(recorder.history),
    load: (source) => load(timeline, toRecording(source)),
    dispose: () => timeline.dispose(),
  };
  return Object.defineProperty(rewind, PARTS, { value: parts });
}
