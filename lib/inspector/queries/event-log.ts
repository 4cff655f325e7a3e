import { appendSegment } from '../../base/path.js';
import type { FrameView } from '../../recording/frame-view.js';
import { BUILT_IN_PLOTS, editsIn, plotNamesIn } from '../../recording/query/read-notes.js';
import { childrenOf, follow, segmentTo, startAt } from '../../recording/query/value-ref.js';
import { Node, type NodeReader, type Value } from '../../store/node-reader.js';
import type { GameEvent } from '../types.js';
import { isCollection, isObject, previewOf } from './describe.js';
import type { HistoryIndex } from './history-index.js';
import { unscoped } from './series.js';

const MAX_EVENTS = 200_000;
const MAX_PLOT_NAMES = 1000;
const MAX_INPUT_LEAVES = 64;
const MAX_INPUT_DEPTH = 3;
const MAX_TEXT = 2000;
/** A number that changes again within this many frames is a stream, as `dt` and a stick are, and not an event. */
const STREAM_FRAMES = 15;

/** The edits, logs, crashes, changes of input and names of plots in every frame. */
export class EventLog implements HistoryIndex {
  next = 0;
  events: GameEvent[] = [];
  readonly plotNames = new Set(BUILT_IN_PLOTS);
  /** By path: an input's last value, and the frame in which it changed. */
  private readonly inputs = new Map<string, { value: Value; since: number }>();
  private leaves = 0;
  private inputsReadAt = -2;

  read(view: FrameView): void {
    const { reader, frame } = view;
    const field = (owner: Value, name: string): Value =>
      owner instanceof Node ? follow(reader, startAt(owner), { type: 'name', name })[0]?.value : undefined;
    const text = (value: Value): string => (typeof value === 'string' ? value.slice(0, MAX_TEXT) : '');

    for (const edit of editsIn(view) ?? []) this.events.push({ frame, kind: 'edit', text: text(edit) });
    this.readInputs(view);
    const logs = view.note('logs');
    for (const { value: log } of logs instanceof Node ? childrenOf(reader, startAt(logs)) : []) {
      const data = field(log, 'data');
      const detail = data === undefined ? undefined : previewOf(reader, data);
      this.events.push({ frame, kind: 'log', text: text(field(log, 'message')), detail });
    }
    const error = view.note('error');
    if (error instanceof Node) {
      const message = `${text(field(error, 'name'))}: ${text(field(error, 'message'))}`;
      const [, topCall] = /^\s*(at .*)/m.exec(text(field(error, 'stack'))) ?? [];
      this.events.push({ frame, kind: 'crash', text: message, detail: topCall });
    }
    for (const name of plotNamesIn(view)) if (this.plotNames.size < MAX_PLOT_NAMES) this.plotNames.add(unscoped(name));
  }

  trim(first: number): void {
    const { events } = this;
    const start = Math.max(countUpTo(events, first - 1), events.length - MAX_EVENTS);
    events.length = countUpTo(events, this.next - 1);
    if (start > 0) events.splice(0, start);
  }

  private readInputs(view: FrameView): void {
    const args = view.note('args');
    const answers = view.note('inputs');
    if (!args && !answers) return;
    // After a resume, what was last read belongs to frames that are gone.
    if (view.frame <= this.inputsReadAt) this.inputs.clear();
    const isFirst = this.inputs.size === 0;
    const count = this.events.length;
    this.leaves = 0;
    this.inputsReadAt = view.frame;
    this.readInput(view.reader, '$args', args, 0);
    this.readInput(view.reader, '$inputs', answers, -1);
    if (isFirst) this.events.length = count;
  }

  private readInput(reader: NodeReader, path: string, value: Value, depth: number): void {
    if (this.leaves >= MAX_INPUT_LEAVES || (depth <= 0 && !(value instanceof Node))) return;
    // A list of held keys or of clicks reads better whole than as members that shift.
    const isWhole = depth >= MAX_INPUT_DEPTH || (depth > 0 && isCollection(reader, value));
    if (!isObject(reader, value) || isWhole) return this.noteInput(reader, path, value);
    for (let index = 0; index < Math.min(reader.entryCount(value), MAX_INPUT_LEAVES); index++) {
      const entry = reader.entry(value, index);
      this.readInput(reader, appendSegment(path, segmentTo(reader, value, entry)), entry.value, depth + 1);
    }
  }

  private noteInput(reader: NodeReader, path: string, stored: Value): void {
    const frame = this.next;
    const value = stored instanceof Node ? previewOf(reader, stored) : stored;
    const old = this.inputs.get(path);
    this.leaves++;
    if (old && Object.is(old.value, value)) return;
    this.inputs.set(path, { value, since: old ? frame : -Infinity });
    if (typeof value === 'number' && old && frame - old.since < STREAM_FRAMES) return;
    this.events.push({ frame, kind: 'input', text: path, detail: previewOf(reader, stored) });
  }
}

/** How many of these events are in or before a frame. */
export function countUpTo(events: readonly GameEvent[], frame: number): number {
  let [low, high] = [0, events.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (events[middle].frame <= frame) low = middle + 1;
    else high = middle;
  }
  return low;
}
