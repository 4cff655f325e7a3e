import { A_BOOLEAN, checkArgument, checkOptions, type Rule } from '../../base/check.js';
import type { Pause, Task } from '../../base/task.js';
import { keeping, MovingView } from '../frame-view.js';
import { childrenOf, topOf } from '../query/value-ref.js';
import { A_RECORDING, checkRange, historyOf, RANGE_RULES } from '../recording.js';
import type { FrameRange, Recording } from '../types.js';
import { changeLine, changesUnder } from './changes.js';
import { eventLines, inputLines, plotLines } from './events.js';
import { framesOf, WantedPaths } from './frames.js';
import { type Line, Outline } from './outline.js';
import { printable, secondsAt } from './printable.js';

export interface DumpOptions extends FrameRange {
  /** The state to show. Default: every root. */
  paths?: readonly string[];
  /** After the first tick, show only what changed, and leave out the ticks where nothing did. Default false. */
  changes?: boolean;
}

const RULES: Record<keyof DumpOptions, Rule> = {
  ...RANGE_RULES,
  paths: [(value) => Array.isArray(value) && value.every((path) => typeof path === 'string'), 'an array of paths'],
  changes: A_BOOLEAN,
};

const NO_STATE: Line = ['state', 'not stored'];

/** A recording as readable text, line by line and made as it is read. The lines hold no control characters. */
export function dump(recording: Recording, options: DumpOptions = {}): IterableIterator<string> {
  checkArgument('The recording', recording, A_RECORDING);
  checkOptions('dump', options, RULES);
  return dumpLines(recording, options);
}

/** @param onFrame Hears of each frame that is read, whether or not it is shown. */
export function* dumpLines(
  history: Recording,
  options: DumpOptions,
  onFrame?: (frame: number) => void,
): Generator<string> {
  for (const line of dumpTask(history, options, onFrame)) if (typeof line === 'string') yield line;
}

/** The lines, and between them the pauses of long work. */
export function* dumpTask(
  history: Recording,
  options: DumpOptions,
  onFrame?: (frame: number) => void,
): Generator<string | Pause> {
  if (history.last < history.first) return yield 'No ticks were recorded.';
  historyOf(history).source.storeState?.();
  const source = keeping(historyOf(history).source);
  const { tickRate } = source;
  const range = checkRange(source.ring, options);
  const wanted = new WantedPaths(options.paths ?? []);
  const readsState = wanted.paths.length === 0 || wanted.readsState;
  const [view, previous] = [new MovingView(source), new MovingView(source)];
  for (const frame of framesOf({ source }, range)) {
    if (wanted.unseen.paths.length === 0) break;
    wanted.unseen.see(view.at(frame));
  }
  wanted.unseen.check();
  yield* headerOf(history, range).map(printable);

  let last: { frame: number; inputs: string; plots: Map<string, string> } | undefined;
  for (const frame of framesOf({ source }, range)) {
    onFrame?.(frame);
    const before = source.ring.chunkAt(frame - 1) && previous.at(frame - 1);
    const inputs = inputLines(view.at(frame), before);
    const events = eventLines(view);
    const plots = plotLines(view);
    const shown = options.changes && last?.frame === frame - 1 ? last : undefined;
    last = { frame, inputs: String(inputs), plots: new Map(plots) };
    const newPlots = plots.filter(([path, text]) => shown?.plots.get(path) !== text);
    const [hadState, hasState] = [frame - 1, frame].map((each) => !readsState || source.ring.hasState(each));
    let changes = shown && hadState && hasState ? changesUnder(previous, view, wanted.paths) : undefined;
    if (shown && !hadState && !hasState) changes = [];
    yield;
    if (changes?.length === 0 && events.length + newPlots.length === 0 && shown?.inputs === last.inputs) continue;

    yield '';
    yield `tick ${frame} (${secondsAt(frame, tickRate)})`;
    const state = !hasState
      ? [NO_STATE]
      : (changes?.map((pair) => changeLine(previous, view, pair)) ?? (yield* outlineOf(view, wanted)).lines());
    for (const lines of [inputs, events, newPlots, state]) for (const line of lines) yield indented(line);
  }
}

export function indented([path, text]: Line): string {
  return printable(`  ${path}: ${text}`);
}

function outlineOf(view: MovingView, { paths }: WantedPaths): Task<Outline> {
  const { reader } = view;
  const starts = paths.length > 0 ? paths.flatMap((path) => view.resolve(path)) : childrenOf(reader, topOf(reader));
  return Outline.of(reader, starts, paths.length > 0);
}

function headerOf({ label, crash, lost, tickRate }: Recording, { from, to }: Required<FrameRange>): string[] {
  return [
    `Ticks ${from} to ${to} (${secondsAt(from, tickRate)} to ${secondsAt(to, tickRate)}), ${tickRate} a second`,
    ...(label === undefined ? [] : [`Label: ${label}`]),
    ...(crash ? [`Crash at tick ${crash.frame}: ${crash.name}: ${crash.message}`] : []),
    ...lost.map(({ message }) => message),
  ];
}
