// Leaves gestures and frames out of a page's run. What the page is owed, such as an answer or a load, always stays.
import { Line, TICKS_PER_MS } from '../../../page/log/format.js';
import type { LoggedRead, Turn } from '../../../page/log/types.js';
import type { Gesture } from './gestures.js';

/** The time of the frames goes too, so that all later turns come that much sooner. */
export function without(turns: readonly Turn[], gestures: readonly Gesture[], frames: ReadonlySet<number>): Turn[] {
  const events = new Set<Turn>(gestures.flat());
  const kept: Turn[] = [];
  /** A source keeps its value until it is read again, so the next turn that stays must be told of these. */
  const unread = new Map<string, LoggedRead>();
  let gained = 0;
  /** When the stretch of frames that is being left out began. */
  let cutAt: number | undefined;
  for (const turn of turns) {
    const isCut = frames.has(turn.frame);
    if (isCut) cutAt ??= turn.time;
    else if (cutAt !== undefined) [gained, cutAt] = [gained + turn.time - cutAt, undefined];
    if (events.has(turn) || (isCut && (turn.kind === Line.Frame || turn.kind === Line.Timer))) {
      for (const read of turn.reads) if (read.source !== 'time') unread.set(read.source, { ...read, nth: 0 });
      continue;
    }
    kept.push(
      earlier({ ...turn, reads: [...unread.values(), ...turn.reads] }, gained + turn.time - (cutAt ?? turn.time)),
    );
    unread.clear();
  }
  return kept;
}

function earlier(turn: Turn, ms: number): Turn {
  const reads = turn.reads.map((read) =>
    read.source === 'time' ? { ...read, value: Number(read.value) - Math.round(ms * TICKS_PER_MS) } : read,
  );
  const moved = { ...turn, time: turn.time - ms, reads };
  if (moved.kind === Line.Timer) return { ...moved, due: moved.due - ms };
  if (moved.kind !== Line.Frame) return moved;
  return { ...moved, timestamp: moved.timestamp - ms, lateTimer: moved.lateTimer && moved.lateTimer - ms };
}
