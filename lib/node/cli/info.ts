import type { Command } from 'commander';
import { describeBytes } from '../../base/errors.js';
import type { Bookmark } from '../../recording/bookmarks.js';
import { enginesIn } from '../../recording/origin.js';
import type { History } from '../../recording/recording.js';
import { printable, secondsAt } from '../../recording/text/printable.js';
import type { Crash, Loss, PathCost, ReadOptions } from '../../recording/types.js';
import { openRecording, readingCommand } from './arguments.js';
import { print, printJson } from './terminal.js';

const COSTS_SHOWN = 10;

interface Summary {
  first: number;
  last: number;
  frames: number;
  seconds: number;
  tickRate: number;
  bytes: number;
  label: string | null;
  engines: string[];
  crash: Crash | null;
  lost: readonly Loss[];
  bookmarks: readonly Bookmark[];
  costs: PathCost[];
}

export function addInfo(program: Command): void {
  readingCommand(program, 'info', 'show the frames, duration, label, engine, crash, bookmarks and costliest paths')
    .argument('<file>', 'a .tickback file')
    .option('--json', 'print JSON')
    .action((file: string, flags: ReadOptions & { json?: boolean }) => {
      const summary = summarize(openRecording(file, flags).history);
      return flags.json ? printJson(summary) : print(linesOf(summary).map(printable));
    });
}

function summarize(recording: History): Summary {
  const { first, last, tickRate, bytes, label = null, crash = null, lost, bookmarks } = recording;
  const inside = lost.filter(({ from = -1 }) => from > first && from < last);
  const frames = inside.reduce((count, { from, to }) => count - (to! - from! + 1), last - first + 1);
  const seconds = Math.max(0, last - first) / tickRate;
  return {
    first,
    last,
    frames,
    seconds,
    tickRate,
    bytes,
    label,
    engines: enginesIn(recording.source.origin, first, last),
    crash,
    lost,
    bookmarks,
    costs: recording.costs().slice(0, COSTS_SHOWN),
  };
}

function linesOf({ first, last, frames, tickRate, bytes, label, engines, crash, bookmarks, costs }: Summary): string[] {
  const calls = crash?.stack?.split('\n').filter((line) => /^\s+at |@/.test(line)) ?? [];
  const share = (cost: PathCost): string => `${Math.round((cost.bytes / bytes) * 100)}%`.padStart(4);
  return [
    `Frames    ${frames > 0 ? `${frames}, from ${first} to ${last}` : 'none'}`,
    `Duration  ${secondsAt(Math.max(0, last - first), tickRate)} at ${tickRate} ticks a second`,
    `Size      ${describeBytes(bytes)}`,
    `Label     ${label ?? 'none'}`,
    `Engine    ${engines.join(', then ') || 'not recorded'}`,
    `Crash     ${crash ? `at frame ${crash.frame}, ${crash.name}: ${crash.message}` : 'none'}`,
    ...calls.map((line) => `            ${line.trim()}`),
    ...bookmarks.map(({ frame, note }) => `Bookmark  at frame ${frame}${note && `: ${note}`}`),
    ...(costs.length > 0 ? ['', 'Costliest paths, estimated'] : []),
    ...costs.map((cost) => `  ${share(cost)}  ${describeBytes(cost.bytes).padStart(10)}  ${cost.path}`),
  ];
}
