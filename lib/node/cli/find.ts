import type { Command } from 'commander';
import { formatPath } from '../../base/path.js';
import { runSync } from '../../base/task.js';
import type { FrameView } from '../../recording/frame-view.js';
import { parseCondition } from '../../recording/query/condition.js';
import { searchFrames, whereHolds } from '../../recording/query/search.js';
import { UnseenPaths } from '../../recording/query/unseen-paths.js';
import { checkRange, type History } from '../../recording/recording.js';
import { secondsAt } from '../../recording/text/printable.js';
import type { FrameRange } from '../../recording/types.js';
import { noteMissingState, openRecording, type RangeFlags, readingCommand, withRange } from './arguments.js';
import { complain, Exit, print, printJson, progress } from './terminal.js';

export function addFind(program: Command): void {
  withRange(readingCommand(program, 'find', 'print the first frame where a condition holds'))
    .argument('<file>', 'a .tickback file')
    .argument('<condition>', 'such as "player.hp <= 0", "npcs.*.pos.x is NaN" or "any number became NaN"')
    .option('--json', 'print JSON')
    .action((file: string, condition: string, flags: RangeFlags & { json?: boolean }) => {
      const { history } = openRecording(file, flags);
      const { tickRate } = history;
      const { frame, isUnsure } = firstFrame(history, condition, flags);
      const searched = { from: flags.from, to: frame ?? flags.to };
      const unsure = isUnsure && { withoutState: history.withoutState(searched) };
      if (unsure) noteMissingState(history, searched, 'so nothing there was searched');
      if (frame === undefined) process.exitCode = Exit.No;
      if (flags.json)
        return printJson({ frame: frame ?? null, seconds: frame === undefined ? null : frame / tickRate, ...unsure });
      const answer = frame === undefined ? 'It holds in no frame' : `Frame ${frame} (${secondsAt(frame, tickRate)})`;
      return print([unsure ? `${answer}, of those that have state.` : frame === undefined ? `${answer}.` : answer]);
    });
}

function firstFrame({ source }: History, text: string, range: FrameRange): { frame?: number; isUnsure: boolean } {
  const { from, to } = checkRange(source.ring, range);
  const condition = parseCondition(text);
  const [roots, unseen] = [UnseenPaths.roots(condition.paths), new UnseenPaths(condition.paths)];
  const report = progress('Searching');
  function onFrame(view: FrameView): void {
    report((view.frame - from) / (to - from + 1));
    roots.see(view);
    unseen.see(view);
  }
  let isUnsure = false;
  const onUnsure = (): void => void (isUnsure = true);
  const frame = runSync(searchFrames(source, whereHolds(condition), { from, to, onFrame, onUnsure }));
  if (frame !== undefined) return { frame, isUnsure };
  roots.check();
  // Only a warning: such a path may be misspelt, or may never have spawned in this run.
  for (const path of unseen.paths) complain(`None of these frames has ${formatPath(path)}. Check its spelling.`);
  return { isUnsure };
}
