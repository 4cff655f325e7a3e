import { A_STRING, checkArgument, checkOptions, type Rule } from '../base/check.js';
import { messageOf, TickbackError } from '../base/errors.js';
import { hasWildcard, parsePath, type Path } from '../base/path.js';
import { runSync } from '../base/task.js';
import { frameOutside } from '../store/cursor.js';
import type { Ring } from '../store/ring.js';
import type { Bookmark } from './bookmarks.js';
import { type FrameView, MovingView, type Source, type WorldRecord } from './frame-view.js';
import { parseCondition } from './query/condition.js';
import { costsOf } from './query/costs.js';
import { coverageOf } from './query/coverage.js';
import { diffRefs, pairsAt } from './query/diff.js';
import { BUILT_IN_PLOTS, inputsIn, logsIn, plotIn, plotNamesIn } from './query/read-notes.js';
import { searchFrames, whereHolds } from './query/search.js';
import { UnseenPaths } from './query/unseen-paths.js';
import { missingPath, readsState, topOf } from './query/value-ref.js';
import type {
  Change,
  Crash,
  FrameInputs,
  FrameRange,
  LogEntry,
  Loss,
  PathCost,
  Recording,
  RootCoverage,
} from './types.js';

const A_FRAME: Rule = [(value) => typeof value === 'number', 'a frame number'];
export const RANGE_RULES = { from: A_FRAME, to: A_FRAME };
export const A_RECORDING: Rule = [
  (value) => typeof (value as Partial<Recording> | undefined)?.series === 'function',
  'rewind.history, or what readRecording() returned',
];

/** Fills in a range's missing ends, and refuses one that is not within the history. */
export function checkRange(ring: Ring, { from = ring.first, to = ring.last }: FrameRange = {}): Required<FrameRange> {
  for (const frame of [from, to]) {
    if (!Number.isInteger(frame) || frame < ring.first || frame > ring.last) throw frameOutside(ring, frame);
  }
  if (from > to) throw new TickbackError('BAD_RANGE', `The range from ${from} to ${to} runs backwards. Swap its ends.`);
  return { from, to };
}

/** What a history knows beside its frames. */
export interface Details {
  readonly label?: string | (() => string);
  readonly crash?: Crash;
  readonly lost?: readonly Loss[];
  /** The input log of the page that it was recorded in, deflated. */
  readonly pageLog?: () => Uint8Array | undefined;
}

/** The one implementation of Recording. It asks for its source each time, since a resume replaces a live history's. */
export class History implements Recording {
  details: Details = {};
  readonly #getSource: () => Source;
  #views: MovingView[] = [];

  constructor(getSource: () => Source) {
    this.#getSource = getSource;
  }

  get source(): Source {
    return this.#getSource();
  }

  get first(): number {
    return this.source.ring.first;
  }

  get last(): number {
    return this.source.ring.last;
  }

  get bytes(): number {
    return this.source.bytes;
  }

  get tickRate(): number {
    return this.source.tickRate;
  }

  get label(): string | undefined {
    const { label } = this.details;
    try {
      return typeof label === 'function' ? String(label()) : label;
    } catch (error) {
      // After a crash the game's state may be broken, and that is when its recording must be saved.
      return `The label threw: ${messageOf(error)}`;
    }
  }

  get crash(): Crash | undefined {
    const { last } = this;
    if (this.details.crash || last < 0) return this.details.crash;
    const view = this.view();
    const error = view.copy(view.note('error')) as Partial<Record<string, unknown>> | undefined;
    const text = (key: string): string | undefined => (typeof error?.[key] === 'string' ? error[key] : undefined);
    return error && { frame: last, name: text('name') ?? '', message: text('message') ?? '', stack: text('stack') };
  }

  get lost(): readonly Loss[] {
    return this.details.lost ?? [];
  }

  get bookmarks(): readonly Bookmark[] {
    return this.source.bookmarks ?? [];
  }

  /** A frame, valid until the next call with the same `slot`. */
  view(frame: number = this.last, slot: 0 | 1 = 0): FrameView {
    const { source } = this;
    if (this.#views[0]?.source !== source) this.#views = [new MovingView(source), new MovingView(source)];
    return this.#views[slot].at(frame);
  }

  /** Lets go of the frames that it has decoded, and of their source. */
  release(): void {
    this.#views = [];
  }

  withoutState(range?: FrameRange): Required<FrameRange>[] {
    this.#storeState(range?.to);
    const { from, to } = this.#range(range);
    return this.source.ring.withoutState(from, to);
  }

  get(path: string, frame?: number): unknown {
    const segments = parsePath(path);
    if (readsState(segments)) this.#storeState(frame);
    const view = this.view(frame);
    const isEmptyList =
      hasWildcard(segments) &&
      view.resolve(segments.slice(0, segments.findIndex(({ type }) => type === 'all') || 1)).length > 0;
    if (view.resolve(segments).length === 0 && !isEmptyList) throw missingPath(view.reader, segments, view.frame);
    return valueAt(view, segments);
  }

  series(path: string, range?: FrameRange): unknown[] {
    const segments = parsePath(path);
    if (readsState(segments)) this.#storeState(range?.to);
    return this.#frames(range).map((frame) => (this.#has(frame) ? valueAt(this.view(frame), segments) : undefined));
  }

  changes(path: string, range?: FrameRange): Change[] {
    const segments = parsePath(path);
    if (readsState(segments)) this.#storeState(range?.to);
    const frames = this.#frames(range).filter((frame) => this.#has(frame) && this.#has(frame - 1));
    const roots = UnseenPaths.roots([segments]);
    const changes = frames.flatMap((frame) => {
      const [before, after] = [this.view(frame - 1, 1), this.view(frame)];
      roots.see(before);
      roots.see(after);
      return diffRefs(before, after, pairsAt(before, after, segments));
    });
    roots.check();
    return changes;
  }

  diff(from: number, to: number): Change[] {
    checkArgument('The first frame of diff', from, A_FRAME);
    checkArgument('The second frame of diff', to, A_FRAME);
    this.#storeState(Math.max(from, to));
    const [before, after] = [this.view(from, 1), this.view(to)];
    return diffRefs(before, after, [[topOf(before.reader), topOf(after.reader)]]);
  }

  find(text: string, range?: FrameRange): number | undefined {
    const condition = parseCondition(text);
    const roots = UnseenPaths.roots(condition.paths);
    this.#storeState(range?.to);
    const options = { ...this.#range(range), onFrame: roots.see, fills: false };
    const found = runSync(searchFrames(this.source, whereHolds(condition), options));
    if (found === undefined) roots.check();
    return found;
  }

  plotNames(range?: FrameRange): string[] {
    const names = new Set(BUILT_IN_PLOTS);
    for (const frame of this.#frames(range))
      if (this.#has(frame)) for (const name of plotNamesIn(this.view(frame))) names.add(name);
    return [...names];
  }

  plot(name: string, range?: FrameRange): unknown[] {
    checkArgument("A plot's name", name, A_STRING);
    return this.#frames(range).map((frame) => (this.#has(frame) ? plotIn(this.view(frame), name) : undefined));
  }

  logs(range?: FrameRange): LogEntry[] {
    return this.#frames(range).flatMap((frame) => (this.#has(frame) ? logsIn(this.view(frame)) : []));
  }

  inputs(frame?: number): FrameInputs {
    return inputsIn(this.view(frame));
  }

  costs(): PathCost[] {
    return costsOf(this.source);
  }

  coverage(frame?: number): RootCoverage[] {
    this.#storeState(frame);
    return coverageOf(this.view(frame).reader);
  }

  /** The newest frame of a live game can always be given its state. */
  #storeState(frame: number | undefined): void {
    if (frame === undefined || frame === this.last) this.source.storeState?.();
  }

  /** False also for a frame that a damaged file has lost. */
  #has(frame: number): boolean {
    return this.source.ring.chunkAt(frame) !== undefined;
  }

  #range(range: FrameRange | undefined): Required<FrameRange> {
    checkOptions('a range', range, RANGE_RULES);
    const isEmpty = this.last < this.first && range?.from === undefined && range?.to === undefined;
    return isEmpty ? { from: 0, to: -1 } : checkRange(this.source.ring, range);
  }

  #frames(range: FrameRange | undefined): number[] {
    const { from, to } = this.#range(range);
    return Array.from({ length: to - from + 1 }, (_, index) => from + index);
  }
}

/** The frames that a history has now, with no tie to its game. `world` is saved with them. */
export function copyOfHistory(history: History, world?: readonly WorldRecord[]): History {
  history.source.storeState?.();
  const { ring, bytes, tickRate, origin, bookmarks } = history.source;
  const copy = ring.with(ring.chunks.map((chunk) => chunk.snapshot()));
  // A fill holds objects of the game.
  copy.fills = [];
  return historyOver(
    { ring: copy, bytes, tickRate, origin, bookmarks, world },
    { ...history.details, label: history.label },
  );
}

/** A function of its own, so that the closure holds nothing but the source. */
function historyOver(source: Source, details: Details): History {
  return Object.assign(new History(() => source), { details });
}

export function valueAt(view: FrameView, path: Path): unknown {
  const refs = view.resolve(path);
  if (!hasWildcard(path)) return view.copy(refs[0]?.value);
  const copies = new Map();
  return refs.map(({ value }) => view.copy(value, copies));
}

/** The History behind a Recording, which the other copy of the package (ES modules or CommonJS) may have made. */
export function historyOf(recording: Recording): History {
  if (recording instanceof History) return recording;
  const hasFrames = (value: unknown): boolean => (value as Partial<History> | undefined)?.source?.ring !== undefined;
  checkArgument('The recording', recording, [hasFrames, A_RECORDING[1]]);
  // The other copy's views would give nodes of its own classes, so only its stored frames are shared.
  const other = recording as History;
  return Object.assign(new History(() => other.source), { details: other.details });
}
