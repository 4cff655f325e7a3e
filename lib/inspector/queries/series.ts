import { hasWildcard, parsePath, type Path } from '../../base/path.js';
import type { FrameView } from '../../recording/frame-view.js';
import { BUILT_IN_PLOTS, plotIn } from '../../recording/query/read-notes.js';
import { childrenOf, pathOf, readsState, startAt } from '../../recording/query/value-ref.js';
import { HOLE, Kind } from '../../store/format.js';
import { Node, type NodeReader, type Value } from '../../store/node-reader.js';
import type { Line, SeriesKey } from '../types.js';
import { isCollection, isObject, labelOf, textOf } from './describe.js';
import type { HistoryIndex } from './history-index.js';
import { type Buckets, Samples } from './samples.js';

const MAX_LINES = 16;
const MAX_LABEL = 60;
const SCOPE = '::';

/** The values of one path or plot in every frame: a line for each part of a vector, and for each scope. */
export class Series implements HistoryIndex {
  next = 0;
  /** The frames that had no state when they were read. */
  gaps: { from: number; to: number }[] = [];
  /** The frame being read. */
  private frame = 0;
  private readonly parts = new Map<string, Samples>();
  private readonly subject: Path | string;

  constructor(key: SeriesKey) {
    this.subject = 'path' in key ? parsePath(key.path) : key.plot;
  }

  read(view: FrameView): void {
    const { subject } = this;
    const { reader, frame } = view;
    this.frame = frame;
    if (typeof subject === 'string') return this.readPlot(view, subject);
    if (reader.dictionary.noState && readsState(subject)) {
      const from = this.gaps.at(-1)?.to === frame - 1 ? this.gaps.pop()!.from : frame;
      return void this.gaps.push({ from, to: frame });
    }
    for (const ref of view.resolve(subject).slice(0, MAX_LINES))
      this.take(reader, hasWildcard(subject) ? pathOf(reader, ref) : '', ref.value);
  }

  trim(first: number): void {
    this.gaps = this.gaps.filter(({ from }) => from >= first && from < this.next);
    for (const gap of this.gaps) gap.to = Math.min(gap.to, this.next - 1);
    for (const [name, samples] of this.parts) if (!samples.trim(first, this.next)) this.parts.delete(name);
  }

  lines(buckets: Buckets, frame: number): Line[] {
    return [...this.parts].map(([name, samples]) => ({
      name,
      now: samples.textAt(frame),
      ...samples.summarize(buckets),
    }));
  }

  private readPlot(view: FrameView, name: string): void {
    const { reader } = view;
    const plots = view.note('plots');
    if (BUILT_IN_PLOTS.includes(name)) return this.take(reader, '', plotIn(view, name) as Value);
    for (const { entry, value } of plots instanceof Node ? childrenOf(reader, startAt(plots)) : []) {
      const key = String(entry!.key);
      if (key === name || key.startsWith(name + SCOPE)) this.take(reader, key.slice(name.length + SCOPE.length), value);
    }
  }

  private take(reader: NodeReader, name: string, value: Value, depth = 0): void {
    if (value === undefined || value === HOLE) return;
    if (!isObject(reader, value)) return this.put(name, sampleOf(reader, value));
    if (reader.kind(value) === Kind.Date) return this.put(name, reader.time(value));
    const count = reader.entryCount(value);
    const partOf = (part: string): string => (name ? `${name}.${part}` : part);
    const isVector =
      reader.kind(value) === Kind.View || (count > 0 && typeof reader.entry(value, 0).value === 'number');
    if (isCollection(reader, value) && !(isVector && count <= MAX_LINES))
      return this.put(partOf('length'), reader.length(value));
    for (let index = 0; index < Math.min(count, MAX_LINES) && depth < 2; index++) {
      const entry = reader.entry(value, index);
      this.take(reader, partOf(labelOf(reader, entry)), reader.unwrap(entry.value), depth + 1);
    }
  }

  private put(name: string, sample: number | string): void {
    if (!this.parts.has(name) && this.parts.size < MAX_LINES) this.parts.set(name, new Samples());
    this.parts.get(name)?.put(this.frame, sample);
  }
}

function sampleOf(reader: NodeReader, value: Value): number | string {
  if (typeof value === 'number' || typeof value === 'bigint') return Number(value);
  return typeof value === 'string' ? value.slice(0, MAX_LABEL) : textOf(reader, value);
}

/** A plot's name without its scope. */
export function unscoped(name: string): string {
  return name.split(SCOPE)[0] || name;
}
