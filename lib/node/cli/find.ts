import type { Command } from 'commander';
import { TickbackError } from '../../base/errors.js';
import { formatPath } from '../../base/path.js';
import { MovingView } from '../../recording/frame-view.js';
import { parseCondition } from '../../recording/query/condition.js';
import { checkRange, type History } from '../../recording/recording.js';
import { framesOf } from '../../recording/text/frames.js';
import { secondsAt } from '../../recording/text/printable.js';
import type { FrameRange } from '../../recording/types.js';
import { openRecording, type RangeFlags, readingCommand, withRange } from './arguments.js';
import { complain, Exit, print, printJson, progress } from './terminal.js';

/** Progress is shown between slices. */
const SLICE_FRAMES = 512;

export function addFind(program: Command): void {
  withRange(readingCommand(program, 'find', 'print the first frame where a condition holds'))
    .argument('<file>', 'a .tickback file')
    .argument('<condition>', 'such as "player.hp <= 0", "npcs.*.pos.x is NaN" or "any number became NaN"')
    .option('--json', 'print JSON')
    .action((file: string, condition: string, flags: RangeFlags & { json?: boolean }) => {
      const { history } = openRecording(file, flags);
      const { tickRate } = history;
      const frame = findInSlices(history, condition, flags);
      if (frame === undefined) {
        process.exitCode = Exit.No;
        warnOfUnseenPaths(history, condition, flags);
      }
      if (flags.json)
        return printJson({ frame: frame ?? null, seconds: frame === undefined ? null : frame / tickRate });
      return print([frame === undefined ? 'It holds in no frame.' : `Frame ${frame} (${secondsAt(frame, tickRate)})`]);
    });
}

/** Only a warning: such a path may be a misspelling, or something that never spawned in this run. */
function warnOfUnseenPaths(history: History, condition: string, range: FrameRange): void {
  const view = new MovingView(history.source);
  let unseen = parseCondition(condition).paths;
  for (const frame of framesOf(history, range)) {
    if (unseen.length === 0) return;
    unseen = unseen.filter((path) => view.at(frame).resolve(path).length === 0);
  }
  for (const path of unseen) complain(`None of these frames has ${formatPath(path)}. Check its spelling.`);
}

function findInSlices(history: History, condition: string, range: FrameRange): number | undefined {
  const { from, to } = checkRange(history.source.ring, range);
  const report = progress('Searching');
  // Roots come and go, so a root is unknown only if every slice lacks it.
  let missing: TickbackError | undefined;
  let hadRoots = false;
  for (let start = from; start <= to; start += SLICE_FRAMES) {
    report((start - from) / (to - from + 1));
    try {
      const found = history.find(condition, { from: start, to: Math.min(to, start + SLICE_FRAMES - 1) });
      if (found !== undefined) return found;
      hadRoots ||= history.source.ring.chunkAt(start) !== undefined;
    } catch (error) {
      if (!(error instanceof TickbackError) || error.code !== 'PATH_NOT_FOUND') throw error;
      missing = error;
    }
  }
  if (missing && !hadRoots) throw missing;
  return undefined;
}
