import type { Task } from '../../base/task.js';
import type { FrameView, Source } from '../../recording/frame-view.js';
import { costTask } from '../../recording/query/costs.js';
import type { Pair } from '../../recording/query/diff.js';
import { searchFrames } from '../../recording/query/search.js';
import { UnseenPaths } from '../../recording/query/unseen-paths.js';
import type { FoundChange } from '../../rewind/internals.js';
import type { ArgsOf, Handlers, ResultOf } from '../inspector.js';
import { windowOf } from '../ranges.js';
import type { Cause, Difference, Found } from '../types.js';
import { HistoryIndexes } from './history-indexes.js';
import { locate, search } from './search.js';
import { readTable } from './table.js';
import { findTables } from './table-shape.js';
import { readTree } from './tree.js';
import { type FramePair, Views } from './views.js';
import {
  describePair,
  differencesOfAll,
  firstDifference,
  watchChange,
  watchCondition,
  type Watcher,
} from './watchers.js';

/** What the queries read. */
export interface Subject {
  source(): Source;
  /** The frame that the viewer is shown. */
  frame(): number;
  save(onProgress: (share: number) => void): Task<Uint8Array>;
  discarded?(): Source | undefined;
  /** The live objects, if they stand at this frame and differ from what it recorded. */
  present?(frame: number): Task<FrameView | undefined>;
  trace?(source: Source, change: FoundChange): Task<Pick<Cause, 'stack' | 'reason'>> | undefined;
}

/** Answers every question about a history, the same way for a game and for a file. */
export class Reader {
  saveProgress: number | undefined;
  private readonly views = new Views();
  private own: HistoryIndexes | undefined;
  private overlay: HistoryIndexes | undefined;
  private lastDiff: { key: string; source: Source; views: [FrameView, FrameView]; pairs: Pair[] } | undefined;
  private asking: { seen: number; frames: number } | undefined;

  constructor(private readonly subject: Subject) {}

  handlers(): Handlers {
    const { subject } = this;
    return {
      tree: (args) => this.at(args.frame, (frames) => readTree(frames, args)),
      search: (args) => this.at(args.frame, (frames) => search(frames, args.text)),
      locate: (args) => this.at(args.frame, (frames) => locate(frames, args.path)),
      tables: (args) => this.at(args.frame, ({ now }) => findTables(now.reader)),
      table: (args) => this.at(args.frame, (frames) => readTable(frames, args)),
      diff: (args) => this.diff(args),
      find: ({ condition, direction, frame }) =>
        this.find(watchCondition(condition), frame ?? -direction * Infinity, direction),
      findChange: ({ path, direction, frame }) => this.find(watchChange(path), frame ?? subject.frame(), direction),
      why: ({ path, frame }) => this.why(path, frame ?? subject.frame()),
      graphs: (args) => this.indexes(args.discarded).graphs(args, args.frame ?? subject.frame()),
      plotNames: () => this.indexes().plotNames(),
      events: (args) => this.indexes().events(args, subject.frame()),
      marks: (args) => this.indexes().marks(args),
      costs: () => costTask(subject.source()),
      save: () => this.save(),
    };
  }

  get whyProgress(): number | undefined {
    return this.asking && Math.min(1, this.asking.seen / this.asking.frames);
  }

  /** Drops every decoded frame and index. */
  release(): void {
    this.views.keepOnly();
    this.own = this.overlay = this.lastDiff = undefined;
  }

  private *save(): Task<Uint8Array> {
    try {
      return yield* this.subject.save((share) => (this.saveProgress = share));
    } finally {
      this.saveProgress = undefined;
    }
  }

  private *at<T>(asked: number | undefined, work: (frames: FramePair) => Task<T>): Task<T> {
    const source = this.source();
    const frame = asked ?? this.subject.frame();
    const now = this.subject.present && (yield* this.subject.present(frame));
    if (!now) return yield* this.views.pairAt(source, frame, work);
    // The live objects are compared with the recorded frame, so that edits show as changes.
    return yield* this.views.using(source, frame, (before) => work({ now, before }));
  }

  private source(): Source {
    const source = this.subject.source();
    this.views.keepOnly(source, this.subject.discarded?.());
    return source;
  }

  private indexes(isOverlay = false): HistoryIndexes {
    const discarded = this.subject.discarded?.();
    if (!discarded) this.overlay = undefined;
    if (isOverlay && discarded) return (this.overlay ??= new HistoryIndexes(this.views, discarded)).follow(discarded);
    return (this.own ??= new HistoryIndexes(this.views, this.source())).follow(this.source());
  }

  private *find(watcher: Watcher, origin: number, direction: 1 | -1): Task<Found | null> {
    const source = this.source();
    const unseen = new UnseenPaths(watcher.paths);
    const range = direction > 0 ? { from: origin + 1 } : { to: origin - 1 };
    const frame = yield* searchFrames(source, watcher, { ...range, direction, onFrame: unseen.see });
    if (frame !== undefined)
      return { frame, path: yield* this.views.pairAt(source, frame, (frames) => watcher.culprit(frames)) };
    return yield* this.at(undefined, function* ({ now }): Task<null> {
      yield unseen.see(now);
      unseen.check();
      return null;
    });
  }

  private *why(path: string, upTo: number): Task<Cause | null> {
    const source = this.source();
    const asking = (this.asking = { seen: 0, frames: Math.max(1, upTo - source.ring.first) });
    const watcher = watchChange(path);
    const sees = (view: FrameView): Task<boolean> => {
      asking.seen++;
      return watcher.sees(view);
    };
    try {
      const found = yield* this.find({ ...watcher, sees }, upTo + 1, -1);
      if (!found) return null;
      const { frame } = found;
      const change = yield* this.views.pairAt(source, frame, (frames) => firstDifference(frames, path));
      if (!change) return null;
      asking.seen = asking.frames;
      const tracing = this.subject.trace?.(source, { asked: path, path: change.path, frame, isRemoval: !change.after });
      return { frame, ...change, ...(tracing && (yield* tracing)) };
    } finally {
      if (this.asking === asking) this.asking = undefined;
    }
  }

  /** Keeps the last answer, since scrolling asks for it again and again. */
  private *diff(args: ArgsOf<'diff'>): Task<ResultOf<'diff'>> {
    const source = this.source();
    const key = `${args.before} ${args.after}`;
    let diff = this.lastDiff;
    if (diff?.key !== key || diff.source !== source) {
      const before = yield* this.views.toKeep(source, args.before);
      const after = yield* this.views.toKeep(source, args.after);
      this.lastDiff = diff = { key, source, views: [before, after], pairs: yield* differencesOfAll(before, after) };
    }
    const { from, to } = windowOf(args, diff.pairs.length);
    const rows: Difference[] = diff.pairs.slice(from, to).map((pair) => describePair(...diff.views, pair));
    return { total: diff.pairs.length, from, rows };
  }
}
