// What the banner says of a run from the start.
import type { RerunResult } from '../launch.js';
import type { PageLog } from '../log/types.js';
import type { HandOver } from './hand-over.js';

export interface Report {
  readonly lines: string[];
  readonly isFault: boolean;
}

export function progressText({ purpose, reason }: HandOver, frame: number, frames: number): string {
  const counts = `frame ${frame} of ${frames}`;
  if (purpose === 'view') return `Running the recording: ${counts}`;
  if (purpose === 'edit') return `Running the same inputs through the new code: ${counts}`;
  if (purpose === 'show') return `Running the game from the start: ${counts}`;
  return `A restore cannot bring back ${reason}, so the game is run from the start: ${counts}`;
}

export function reportOf(handOver: HandOver, log: PageLog, result: RerunResult): Report {
  const { refusal, divergence, errors, warnings, comparedUpTo, frame } = result;
  const named = (shown: number): string => nameOf(shown, handOver, result);
  const lines = [refusal?.message ?? headline(handOver, log, result)];
  if (divergence) lines.push(`The run first differed in frame ${named(divergence.frame)}. ${divergence.message}`);
  else if (comparedUpTo < 0) lines.push('Nothing was drawn or shown that could be compared.');
  else if (!refusal)
    lines.push(`Drawing and text are as they were${comparedUpTo < frame - 1 ? `, up to frame ${comparedUpTo}` : ''}.`);
  const others = errors.filter(({ message }) => handOver.purpose !== 'view' || message !== log.crash?.message);
  lines.push(
    ...others.slice(0, 3).map((error) => `Frame ${named(error.frame)} threw ${error.name}: ${error.message}`),
    ...warnings,
  );
  return {
    lines,
    isFault: refusal !== undefined || errors.length > 0 || (divergence !== undefined && handOver.purpose !== 'edit'),
  };
}

/** A timeline also has frames for events, and none for a timer that changes nothing. So it can count otherwise than a log. */
function nameOf(frame: number, { purpose }: HandOver, { loggedFrames }: RerunResult): string {
  const logged = purpose === 'view' ? loggedFrames?.[frame] : undefined;
  return logged === undefined ? String(frame) : `${frame} of the timeline, which is ${logged} in tickback replay`;
}

function headline(handOver: HandOver, { crash }: PageLog, result: RerunResult): string {
  const { purpose, reason } = handOver;
  const { errors } = result;
  const frame = nameOf(result.frame, handOver, result);
  if (purpose === 'edit') return `Back at frame ${frame}, with the new code.`;
  if (purpose === 'show') return `Paused at frame ${frame}, after a run from the start.`;
  if (purpose === 'continue')
    return `The game was run from the start to frame ${frame}, since a restore cannot bring back ${reason}.`;
  if (!crash) return `Paused at frame ${frame}, where the recording ends.`;
  const error = `${crash.name}: ${crash.message}`;
  const hasCrashed = errors.some(({ message }) => message === crash.message);
  return hasCrashed
    ? `Paused at the crash, in frame ${frame}. ${error}`
    : `Paused at frame ${frame}. The recording crashed here, and this run has not. ${error}`;
}
