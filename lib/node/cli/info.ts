import type { Command } from 'commander';
import { describeBytes } from '../../base/errors.js';
import { type LogSummary, summaryOf } from '../../page/log/text.js';
import type { Bookmark } from '../../recording/bookmarks.js';
import { enginesIn } from '../../recording/origin.js';
import type { History } from '../../recording/recording.js';
import { printable, secondsAt } from '../../recording/text/printable.js';
import type { Crash, FrameRange, Loss, PathCost, ReadOptions } from '../../recording/types.js';
import { describeMissing, openAnyRecording, pageLogOf, readingCommand } from './arguments.js';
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
  /** Absent if every frame has state. */
  withoutState?: Required<FrameRange>[];
  costs: PathCost[];
  /** Only for a file with a page's input log. */
  page?: LogSummary;
}

export function addInfo(program: Command): void {
  readingCommand(program, 'info', 'show the frames, duration, label, engine, crash, bookmarks and costliest paths')
    .argument('<file>', 'a .tickback file')
    .option('--json', 'print JSON')
    .action((file: string, flags: ReadOptions & { json?: boolean }) => {
      const { history } = openAnyRecording(file, flags);
      const log = pageLogOf(file, history);
      const summary = log ? withPage(summarize(history), summaryOf(log)) : summarize(history);
      return flags.json ? printJson(summary) : print(linesOf(summary).map(printable));
    });
}

function summarize(recording: History): Summary {
  const { first, last, tickRate, bytes, label = null, crash = null, lost, bookmarks } = recording;
  const inside = lost.filter(({ from = -1 }) => from > first && from < last);
  const frames = inside.reduce((count, { from, to }) => count - (to! - from! + 1), last - first + 1);
  const withoutState = recording.withoutState();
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
    ...(withoutState.length > 0 && { withoutState }),
    costs: recording.costs().slice(0, COSTS_SHOWN),
  };
}

function withPage(summary: Summary, page: LogSummary): Summary {
  const crash = summary.crash ?? (page.crash && { stack: undefined, ...page.crash });
  return { ...summary, label: summary.label ?? page.label, crash, page };
}

function pageLines({
  address,
  title,
  build,
  userAgent,
  width,
  height,
  pixelRatio,
  frames,
  seconds,
  assets,
  cut,
}: LogSummary): string[] {
  return [
    `Page      ${address}${title ? `, titled ${title}` : ''}`,
    `Inputs    ${frames} frames in ${seconds.toFixed(1)} s, from the page's start${cut ? `. ${cut}` : ''}`,
    `Build     ${build ?? 'not named'}, with ${assets.length} files`,
    `Browser   ${userAgent}`,
    `Window    ${width} × ${height}, at the pixel ratio ${pixelRatio}`,
  ];
}

function linesOf(summary: Summary): string[] {
  const { first, last, frames, tickRate, bytes, label, engines, crash, bookmarks, withoutState, costs, page } = summary;
  const ofState = (...lines: string[]): string[] => (page && frames <= 0 ? [] : lines);
  const calls = crash?.stack?.split('\n').filter((line) => /^\s+at |@/.test(line)) ?? [];
  const share = (cost: PathCost): string => `${Math.round((cost.bytes / bytes) * 100)}%`.padStart(4);
  return [
    ...(page ? pageLines(page) : []),
    ...ofState(
      `Frames    ${frames > 0 ? `${frames}, from ${first} to ${last}` : 'none'}`,
      `Duration  ${secondsAt(Math.max(0, last - first), tickRate)} at ${tickRate} ticks a second`,
    ),
    ...(withoutState ? [`No state  ${describeMissing(withoutState)}. Run tickback fill to add it.`] : []),
    `Size      ${describeBytes(bytes)}`,
    `Label     ${label ?? 'none'}`,
    ...ofState(`Engine    ${engines.join(', then ') || 'not recorded'}`),
    `Crash     ${crash ? `at frame ${crash.frame}, ${crash.name}: ${crash.message}` : 'none'}`,
    ...calls.map((line) => `            ${line.trim()}`),
    ...bookmarks.map(({ frame, note }) => `Bookmark  at frame ${frame}${note && `: ${note}`}`),
    ...(costs.length > 0 ? ['', 'Costliest paths, estimated'] : []),
    ...costs.map((cost) => `  ${share(cost)}  ${describeBytes(cost.bytes).padStart(10)}  ${cost.path}`),
  ];
}
