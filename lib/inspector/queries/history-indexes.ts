import type { Task } from '../../base/task.js';
import type { Source } from '../../recording/frame-view.js';
import type { ArgsOf, ResultOf } from '../inspector.js';
import { clamp, windowOf } from '../ranges.js';
import type { Events, GameEvent, Graphs, Line, Mark, SeriesKey } from '../types.js';
import { countUpTo, EventLog } from './event-log.js';
import { partingFrame, readOn } from './history-index.js';
import { Series } from './series.js';
import type { Views } from './views.js';

const MAX_SERIES = 32;
const MAX_BUCKETS = 4000;
const EVENTS_A_STEP = 256;

/** How many frames go in each bucket. */
function stepFor({ from, to, buckets }: ArgsOf<'marks'>): number {
  return Math.max(1, Math.ceil((to - from + 1) / clamp(buckets, 1, MAX_BUCKETS)));
}

/** Answers what needs every frame of a history, reading each frame only once. */
export class HistoryIndexes {
  private readonly log = new EventLog();
  /** The one used longest ago comes first. */
  private readonly series = new Map<string, Series>();
  /** Goes up when the source is replaced, so that a job from before cannot write old frames into the new digests. */
  private generation = 0;

  constructor(
    private readonly views: Views,
    private source: Source,
  ) {}

  /** Goes over to the history that a resume or a load has made, keeping what the two share. */
  follow(source: Source): this {
    if (source === this.source) return this;
    const parting = partingFrame(this.source, source);
    const sharesStart = parting > source.ring.first && source.ring.first >= this.source.ring.first;
    for (const index of [this.log, ...this.series.values()]) {
      index.next = sharesStart ? Math.min(index.next, parting) : 0;
      index.trim(source.ring.first);
    }
    this.source = source;
    this.generation++;
    return this;
  }

  *graphs(args: ArgsOf<'graphs'>, frame: number): Task<Graphs> {
    const all = args.series.slice(0, MAX_SERIES).map((key) => this.seriesFor(key));
    const progress = yield* this.read(all);
    const { first, last } = this.source.ring;

    const [from, to] = [clamp(args.from, first, Math.max(first, last)), clamp(args.to, first, last)];
    const step = stepFor({ from, to, buckets: args.buckets });
    // Buckets start at multiples of their size, or a live graph would shimmer as it scrolls.

    const start = from - (from % step);
    const buckets = { start, step, count: Math.max(0, Math.ceil((to + 1 - start) / step)) };
    const series: Line[][] = [];
    for (const each of all) yield void series.push(each.lines(buckets, frame));
    return { progress, start, step, series };
  }

  *plotNames(): Task<ResultOf<'plotNames'>> {
    return { progress: yield* this.read([this.log]), names: [...this.log.plotNames] };
  }

  *events(args: ArgsOf<'events'>, frame: number): Task<Events> {
    const progress = yield* this.read([this.log]);
    const wanted = args.filter?.trim().toLowerCase();
    const passing: GameEvent[] = [];
    let seen = 0;
    for (const event of this.log.events.slice()) {
      const { kind, text, detail = '' } = event;
      if (args.kinds.includes(kind) && (!wanted || `${text} ${detail}`.toLowerCase().includes(wanted)))
        passing.push(event);
      if (++seen % EVENTS_A_STEP === 0) yield;
    }
    const { from, to } = windowOf(args, passing.length);
    return { progress, total: passing.length, from, rows: passing.slice(from, to), past: countUpTo(passing, frame) };
  }

  *marks({ from, to, buckets }: ArgsOf<'marks'>): Task<ResultOf<'marks'>> {
    const progress = yield* this.read([this.log]);
    const { events } = this.log;
    const step = stepFor({ from, to, buckets });
    const marks: Mark[] = [];
    const lastBucket = { log: -1, crash: -1 };
    for (let at = countUpTo(events, from - 1), end = countUpTo(events, to); at < end; at++) {
      const { frame, kind, text } = events[at];
      if (kind === 'input' || lastBucket[kind] === Math.floor(frame / step)) continue;
      lastBucket[kind] = Math.floor(frame / step);
      marks.push({ frame, kind, text: text.slice(0, 200) });
    }
    return { progress, marks };
  }

  private *read(indexes: (EventLog | Series)[]): Task<number> {
    const { generation } = this;
    const job = readOn(this.views, this.source, indexes);
    try {
      for (; generation === this.generation; yield) {
        const step = job.next();
        if (step.done) return step.value;
      }
      return 0;
    } finally {
      job.return(0);
    }
  }

  private seriesFor(key: SeriesKey): Series {
    const name = 'path' in key ? `path ${key.path}` : `plot ${key.plot}`;
    const series = this.series.get(name) ?? new Series(key);
    this.series.delete(name);
    this.series.set(name, series);
    if (this.series.size > MAX_SERIES) this.series.delete(this.series.keys().next().value!);
    return series;
  }
}
