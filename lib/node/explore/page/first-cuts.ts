// An attempt costs a run of the page, so the cuts that are likely to gain much come before the blind halving.
import { type Gesture, subjectOf } from './gestures.js';

/** After a gesture, a game gets this many frames to act on it. */
const FRAMES_TO_ACT = 2;

/** The gestures of each key, and of the pointer. The largest group comes first. */
export function groupsOf(gestures: readonly Gesture[]): Gesture[][] {
  const groups = new Map<string, Gesture[]>();
  for (const gesture of gestures) {
    const subject = subjectOf(gesture[0]) ?? gesture[0].type;
    groups.set(subject, [...(groups.get(subject) ?? []), gesture]);
  }
  return [...groups.values()].sort((a, b) => b.length - a.length);
}

/** The stretches of frames in which the player changes nothing, longest first. Frame `last` has the failure. */
export function waitsIn(gestures: readonly Gesture[], last: number): number[][] {
  const busy = new Set(gestures.flat().map(({ frame }) => frame));
  const waits: number[][] = [[]];
  for (let frame = 1, busyAt = -Infinity; frame < last; frame++) {
    if (busy.has(frame - 1)) busyAt = frame - 1;
    if (frame > busyAt + FRAMES_TO_ACT && !busy.has(frame)) waits.at(-1)!.push(frame);
    else if (waits.at(-1)!.length > 0) waits.push([]);
  }
  return waits.filter(({ length }) => length > 0).sort((a, b) => b.length - a.length);
}
