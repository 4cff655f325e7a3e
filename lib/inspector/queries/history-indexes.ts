import type { Task } from '../../base/task.js';
import type { Source } from '../../recording/frame-view.js';
import type { ArgsOf, ResultOf } from '../inspector.js';
import { clamp, windowOf } from '../ranges.js';
import type { Events, GameEvent, Graphs, Line, Mark, SeriesKey } from '../types.js';
import { countUpTo, EventLog } from './event-log.js';
import { countUnread, readGaps } from './gaps.js';
import { firstUnsharedFrame, readMore } from './history-index.js';
import { Series } from './series.js';
import type { Views } from './views.js';

const MAX_SERIES = 32;
const MAX_BUCKETS = 4000;
const EVENTS_PER_YIELD = 256;

/** How many frames go in each bucket. */
function bucketSizeFor({ from, to, buckets }: ArgsOf<'marks'>): number {
  return Math.max(1, Math.ceil((to - from + 1) / clamp(buckets, 1, MAX_BUCKETS)));
}

/** Answers the queries that need every frame of a history, reading each frame only once. */
export class HistoryIndexes {
  private readonly log = new EventLog();
  /** The one used longest ago comes first. */
  private readonly series = new Map<string, Series>();
  /** Goes up when the source is replaced, so that a read which began earlier stops adding the old source's frames. */
  private generation = 0;

  constructor(
    private readonly views: Views,
    private source: Source,
  ) {}

  /** Switches to the history that a resume or a load has made, and keeps what was read of the frames that both share. */
  follow(source: Source): this {
    if (source === this.source) return this;
    const unshared = firstUnsharedFrame(this.source, source);
    const sharesStart = unshared > source.ring.first && source.ring.first >= this.source.ring.first;
    for (const index of [this.log, ...this.series.values()]) {
      index.next = sharesStart ? Math.min(index.next, unshared) : 0;
      index.trim(source.ring.first);
    }
    this.source = source;
    this.generation++;
    return this;
  }

  *graphs(args: ArgsOf<'graphs'>, frame: number): Task<Graphs> {
    const all = args.series.slice(0, MAX_SERIES).map((key) => this.seriesFor(key));
    const read = yield* this.read(all);
    const progress = read < 1 ? read : yield* this.whileFollowed(readGaps(this.views, this.source, all, args.fillsTo));
    const { first, last } = this.source.ring;

    const [from, to] = [clamp(args.from, first, Math.max(first, last)), clamp(args.to, first, last)];
    const bucketSize = bucketSizeFor({ from, to, buckets: args.buckets });
    // Buckets start at multiples of their size, or a live graph would shimmer as it scrolls.

    const start = from - (from % bucketSize);
    const buckets = { start, bucketSize, count: Math.max(0, Math.ceil((to + 1 - start) / bucketSize)) };
    const series: Line[][] = [];
    for (const each of all) yield void series.push(each.lines(buckets, frame));
    const unread = countUnread(all);
    return { progress, start, bucketSize, series, ...(unread && { unread }) };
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
      if (++seen % EVENTS_PER_YIELD === 0) yield;
    }
    const { from, to } = windowOf(args, passing.length);
    return { progress, total: passing.length, from, rows: passing.slice(from, to), past: countUpTo(passing, frame) };
  }

  *marks({ from, to, buckets }: ArgsOf<'marks'>): Task<ResultOf<'marks'>> {
    const progress = yield* this.read([this.log]);
    const { events } = this.log;
    const bucketSize = bucketSizeFor({ from, to, buckets });
    const marks: Mark[] = [];
    const lastBucket = { log: -1, edit: -1, crash: -1 };
    for (let at = countUpTo(events, from - 1), end = countUpTo(events, to); at < end; at++) {
      const { frame, kind, text } = events[at];
      if (kind === 'input' || lastBucket[kind] === Math.floor(frame / bucketSize)) continue;
      lastBucket[kind] = Math.floor(frame / bucketSize);
      marks.push({ frame, kind, text: text.slice(0, 200) });
    }
    return { progress, marks };
  }

  private read(indexes: (EventLog | Series)[]): Task<number> {
    return this.whileFollowed(readMore(this.views, this.source, indexes));
  }

  private *whileFollowed(task: Task<number>): Task<number> {
    const { generation } = this;
    try {
      for (; generation === this.generation;) {
        const result = task.next();
        if (result.done) return result.value;
        yield result.value;
      }
      return 0;
    } finally {
      task.return(0);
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
