// Small games with planted failures. Each takes a rewind, and returns a function that plays one tick.
import { createRewind, readRecording } from 'tickback';
import { NO_KEYS } from './maze.js';

/** A walk along a line. `atStep` is called after each move. */
export function walker(atStep = (_state, _keys) => undefined, first = {}) {
  return (rewind) => {
    const state = rewind.track('walker', { x: 0, speed: 1, ...structuredClone(first) });
    return rewind.loop((keys) => {
      state.x += Number(keys.right) - Number(keys.left);
      atStep(state, keys);
    });
  };
}

export const held = (ticks, ...names) =>
  Array(ticks).fill({ ...NO_KEYS, ...Object.fromEntries(names.map((name) => [name, true])) });
export const STROLL = [...held(3, 'right'), ...held(2), ...held(2, 'left')];

/** What `explore` and `shrink` take as `game`. */
export function gameOf(build, options = {}) {
  return () => {
    const rewind = createRewind({ seed: 1, ...options });
    build(rewind);
    return rewind;
  };
}

/** The file of a game that gets one argument in each tick. It ends at a throw. */
export function recordingOf(build, inputs = STROLL, options = {}) {
  const rewind = createRewind({ seed: 1, ...options });
  const tick = build(rewind);
  try {
    for (const input of inputs) tick(input);
  } catch (error) {
    if (!rewind.history.crash) throw error;
  }
  return rewind.save();
}

export function argumentsIn(bytes) {
  const recording = readRecording(bytes);
  return recording.series('$args', { from: recording.first + 1 });
}
