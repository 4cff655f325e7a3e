// The arguments of a page's frame: `[steps, beat, time, turn, isMadeUp]`. Recordings store the names of these fields.
import type { Rewind } from 'tickback';
import type { EarlyLog } from '../../rewind/internals.js';
import type { EventRecord } from '../input/records.js';

/** The turn of a timer, by the time at which it was due. Ids would shift if a library set other timers in a replay. */
export interface TimerBeat {
  due: number;
}

/** The turn of an animation callback, by the function's name. */
export interface AnimationBeat {
  timestamp: number;
  name: string;
  /** In a frame's last turn: when the first of the pending timers was due. */
  nextDue?: number;
}

/** From the first release: all the timers that are due and then, with a timestamp, all the animation callbacks. */
export interface BatchBeat {
  timestamp?: number;
}

export type Beat = TimerBeat | AnimationBeat | BatchBeat;

/**
 * Game code that runs before the update that stores it, and inside that update in a replay. An update is synchronous,
 * so only a frame's last turn can run in it. Each earlier turn is a step, with the browser's microtasks after it.
 */
export interface Step {
  /** For people who read the frame's inputs. */
  what: string;
  serial: number;
  turn: EarlyLog & { time: number };
  event?: EventRecord;
  beat?: Beat;
  /** A replay cannot run the steps up to this one, and must say so. */
  isSkipped?: true;
}

/** The log's last turn that a frame includes. A frame that had no update stands where the one before it does. */
export function lastTurnOf({ history }: Rewind, frame: number): number {
  for (let at = frame; at >= history.first; at--) {
    const turn = history.inputs(at).args[3];
    if (typeof turn === 'number') return turn;
  }
  return 0;
}

export function describeBeat(beat: Beat): string {
  return 'due' in beat ? 'a timer' : 'an animation callback';
}
