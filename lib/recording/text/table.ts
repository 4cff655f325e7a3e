import { TickbackError } from '../../base/errors.js';
import { parsePath, type Path } from '../../base/path.js';
import { Kind } from '../../store/format.js';
import type { NodeReader, Value } from '../../store/node-reader.js';
import { type FrameView, MovingView } from '../frame-view.js';
import { BUILT_IN_PLOTS, plotIn } from '../query/read-notes.js';
import { childrenOf, pathOf, readsState, type ValueRef } from '../query/value-ref.js';
import type { History } from '../recording.js';
import type { FrameRange } from '../types.js';
import { framesOf, WantedPaths } from './frames.js';
import { leafJson } from './json.js';
import { isObject, leafText } from './outline.js';
import { printable } from './printable.js';

export const TABLE_FORMATS = ['csv', 'tsv', 'jsonl'] as const;

export interface TableOptions extends FrameRange {
  readonly paths: readonly string[];
  readonly plots: readonly string[];
  readonly format: (typeof TABLE_FORMATS)[number];
}

/** The most that Excel opens. */
const MAX_COLUMNS = 16_384;
const ALL_PLOTS = parsePath('$plots.*');
const FIXED_COLUMNS = ['frame', 'seconds'];
/** Tells an empty cell of a frame without state from a value that was missing. */
const STATE_COLUMN = '$hasState';
/** A spreadsheet runs a cell that starts so, also in full-width forms and after spaces. */
const FORMULA = /^\s*[=+\-@\uff1d\uff0b\uff0d\uff20]/;
/** Some locales split at semicolons. */
const NEEDS_QUOTES = /[",;\n]|^\s|\s$/;

/**
 * A row for each frame, and a column for each leaf that the paths and plots have in any frame. The frames are read twice,
 * first to learn the columns. `onProgress` hears which part of that is done.
 */
export function* tableLines(
  history: History,
  options: TableOptions,
  onProgress?: (part: number) => void,
): Generator<string> {
  const { format, plots } = options;
  const { from = history.first, to = history.last } = options;
  const view = new MovingView(history.source);
  const wanted = new WantedPaths(options.paths);
  const { ring } = history.source;
  const hasGaps = wanted.readsState && ring.withoutState(from, to).length > 0;
  const cellsAt = (frame: number, pass: number): Map<string, Value> => {
    onProgress?.((pass + (frame - from) / (to - from + 1)) / 2);
    const hasState = ring.hasState(frame);
    const cells = cellsOf(
      view.at(frame),
      hasState ? wanted.paths : wanted.paths.filter((path) => !readsState(path)),
      plots,
    );
    return hasGaps ? cells.set(STATE_COLUMN, hasState) : cells;
  };

  const columns = new Set(hasGaps ? [...FIXED_COLUMNS, STATE_COLUMN] : FIXED_COLUMNS);
  for (const frame of framesOf(history, options)) {
    for (const name of cellsAt(frame, 0).keys()) columns.add(name);
    checkWidth(columns.size);
    wanted.unseen.see(view);
  }
  wanted.unseen.check();

  const separator = format === 'tsv' ? '\t' : ',';
  if (format !== 'jsonl') yield [...columns].map(textCell).join(separator);
  for (const frame of framesOf(history, options)) {
    const cells = cellsAt(frame, 1)
      .set('frame', frame)
      .set('seconds', frame / history.tickRate);
    const toJson = (name: string): string => `${JSON.stringify(name)}:${leafJson(view.reader, cells.get(name))}`;
    if (format === 'jsonl') yield printable(`{${[...columns].map(toJson).join(',')}}`);
    else yield [...columns].map((name) => cell(view.reader, cells.get(name))).join(separator);
  }
}

function cellsOf(view: FrameView, paths: readonly Path[], plots: readonly string[]): Map<string, Value> {
  const { reader } = view;
  const cells = new Map<string, Value>();
  const seen = new Set<Value>();
  const stack = [...paths.flatMap((path) => view.resolve(path)), ...plotRefs(view, plots)].reverse();
  const asked = new Set(stack);
  for (let ref: ValueRef | undefined; (ref = stack.pop());) {
    const { value } = ref;
    if (!isObject(reader, value) || (seen.has(value) && !asked.has(ref))) cells.set(columnOf(reader, ref), value);
    else if (reader.kind(value) === Kind.Date) cells.set(columnOf(reader, ref), new Date(reader.time(value)).toJSON());
    else {
      seen.add(value);
      checkWidth(cells.size + reader.entryCount(value));
      stack.push(...childrenOf(reader, ref).reverse());
    }
  }
  for (const name of plots)
    if (BUILT_IN_PLOTS.includes(name)) cells.set(name, plotIn(view, name) as number | undefined);
  return cells;
}

/** The plots are listed once, since a path to each would search the list again. */
function plotRefs(view: FrameView, names: readonly string[]): ValueRef[] {
  const byName = new Map(view.resolve(ALL_PLOTS).map((ref) => [ref.entry!.key, ref]));
  return names.flatMap((name) => byName.get(name) ?? []);
}

/** A root that has the name of one of the table's own columns is written as `["frame"]`, which is the same path. */
function columnOf(reader: NodeReader, ref: ValueRef): string {
  const path = pathOf(reader, ref);
  return FIXED_COLUMNS.includes(path) || BUILT_IN_PLOTS.includes(path) ? `["${path}"]` : path;
}

function checkWidth(columns: number): void {
  if (columns <= MAX_COLUMNS) return;
  throw new TickbackError(
    'TOO_MANY_COLUMNS',
    `The table would have over ${MAX_COLUMNS} columns. Choose narrower paths.`,
  );
}

function cell(reader: NodeReader, value: Value): string {
  if (value === undefined || value === null) return '';
  if (typeof value === 'bigint') return String(value);
  // DuckDB reads `-Infinity` as a number, and a spreadsheet has nothing of that name to run.
  if (typeof value === 'number') return leafText(reader, value);
  return textCell(typeof value === 'string' ? value : leafText(reader, value));
}

function textCell(text: string): string {
  const safe = (FORMULA.test(text) ? "'" : '') + text.split('\n').map(printable).join('\n');
  return NEEDS_QUOTES.test(safe) || safe === '' ? `"${safe.replaceAll('"', '""')}"` : safe;
}
