import { TickbackError } from '../../base/errors.js';
import { parsePath } from '../../base/path.js';
import type { Task } from '../../base/task.js';
import type { FrameView, Source } from '../../recording/frame-view.js';
import { costTask } from '../../recording/query/costs.js';
import type { Pair } from '../../recording/query/diff.js';
import { searchFrames } from '../../recording/query/search.js';
import { UnseenPaths } from '../../recording/query/unseen-paths.js';
import { checkRange } from '../../recording/recording.js';
import type { Internals } from '../../rewind/internals.js';
import type { FieldLabels } from '../field-labels.js';
import type { ArgsOf, Handlers, ResultOf } from '../inspector.js';
import { windowOf } from '../ranges.js';
import type { Cause, Difference, Found, Slot } from '../types.js';
import { readEntity } from './entity.js';
import { anchorAt, Causes, type Rerunner } from './causes.js';
import { HistoryIndexes } from './history-indexes.js';
import { firstDifferentFrame } from './parting.js';
import { locate, search } from './search.js';
import { refuseMisspelt, spellCondition, spellText } from './spelling.js';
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
  save(onProgress: (share: number) => void, branch?: number): Task<Uint8Array>;
  readonly labels?: FieldLabels;
  /** A file has none. */
  readonly branches?: Internals['branches'];
  /** The live objects, if they stand at this frame and differ from what it recorded. */
  present?(frame: number): Task<FrameView | undefined>;
  rerunner?(): Rerunner | undefined;
}

/** Answers every question about a history, the same way for a game and for a file. */
export class Reader {
  saveProgress: number | undefined;
  private readonly views = new Views();
  private readonly causes = new Causes(() => this.subject.rerunner?.());
  private own: HistoryIndexes | undefined;
  private overlay: { source: Source; indexes: HistoryIndexes } | undefined;
  private lastDiff: { key: string; source: Source; views: [FrameView, FrameView]; pairs: Pair[] } | undefined;
  private asking: { seen: number; frames: number } | undefined;

  constructor(private readonly subject: Subject) {}

  handlers(): Handlers {
    const { subject } = this;
    return {
      tree: (args) =>
        this.labelled(
          this.at(args.frame, (frames) => readTree(frames, args)),
          ({ rows }) => rows,
        ),
      search: (args) => this.at(args.frame, (frames) => search(frames, args.text)),
      locate: (args) => this.at(args.frame, (frames) => locate(frames, args.path)),
      tables: (args) => this.at(args.frame, ({ now }) => findTables(now.reader)),
      table: (args) =>
        this.labelled(
          this.at(args.frame, (frames) => readTable(frames, args, subject.labels)),
          ({ rows }) => rows.flatMap(({ cells }) => cells),
        ),
      entity: (args) =>
        this.labelled(
          this.at(args.frame, (frames) => readEntity(frames, args.path)),
          (entity) => entity?.components.flatMap(({ fields }) => fields) ?? [],
        ),
      diff: (args) => this.diff(args),
      partsAt: ({ branch }) => this.partsAt(branch),
      find: (args) => this.findCondition(args),
      findChange: ({ path, direction, frame }) => this.find(watchChange(path), frame ?? subject.frame(), direction),
      why: ({ path, frame }) => this.why(path, frame ?? subject.frame()),
      writeBefore: (args) => this.writeBefore(args),
      writes: (args) => this.causes.list(this.source(), args.frame ?? subject.frame(), args),
      spell: ({ path, frame }) => this.inFrame(frame, (view) => spellText(view, path)),
      graphs: (args) => this.indexes(args.branch).graphs(args, args.frame ?? subject.frame()),
      plotNames: () => this.indexes().plotNames(),
      events: (args) => this.indexes().events(args, subject.frame()),
      marks: (args) => this.indexes().marks(args),
      costs: () => costTask(subject.source()),
      save: ({ branch }) => this.save(branch),
    };
  }

  get whyProgress(): number | undefined {
    return this.asking && Math.min(1, this.asking.seen / this.asking.frames);
  }

  /** Drops every decoded frame and index. */
  release(): void {
    this.views.keepOnly();
    this.causes.release();
    this.own = this.overlay = this.lastDiff = undefined;
  }

  private *save(branch: number | undefined): Task<Uint8Array> {
    try {
      return yield* this.subject.save((share) => (this.saveProgress = share), branch);
    } finally {
      this.saveProgress = undefined;
    }
  }

  private *at<T>(asked: number | undefined, work: (frames: FramePair) => Task<T>): Task<T> {
    const source = this.source();
    const frame = asked ?? this.subject.frame();
    const now = this.subject.present && (yield* this.subject.present(frame));
    if (!now) return yield* this.views.pairAt(source, frame, work);
    if (source.ring.chunkAt(frame) && !source.ring.hasState(frame)) return yield* work({ now, before: undefined });
    // The live objects are compared with the recorded frame, so that edits show as changes.
    return yield* this.views.using(source, frame, (before) => work({ now, before }));
  }

  private inFrame<T>(frame: number | undefined, read: (view: FrameView) => T): Task<T> {
    return this.at(frame, function* ({ now }): Task<T> {
      yield;
      return read(now);
    });
  }

  private *labelled<T>(reading: Task<T>, slotsOf: (result: T) => readonly (Slot | null)[]): Task<T> {
    const result = yield* reading;
    for (const slot of slotsOf(result)) this.subject.labels?.explain(slot);
    return result;
  }

  private source(): Source {
    const source = this.subject.source();
    const others = this.subject.branches?.all.map(({ history }) => history.source) ?? [];
    this.views.keepOnly(source, ...others);
    if (this.overlay && !others.includes(this.overlay.source)) this.overlay = undefined;
    return source;
  }

  private sourceOf(branch: number): Source {
    const { branches } = this.subject;
    if (!branches) throw new TickbackError('NO_BRANCH', 'A file has no branches. Close it to see those of the game.');
    return branches.get(branch).history.source;
  }

  private indexes(branch?: number): HistoryIndexes {
    const own = this.source();
    if (branch === undefined) return (this.own ??= new HistoryIndexes(this.views, own)).follow(own);
    const source = this.sourceOf(branch);
    if (this.overlay?.source !== source) this.overlay = { source, indexes: new HistoryIndexes(this.views, source) };
    return this.overlay.indexes;
  }

  private partsAt(branch: number): Task<number | null> {
    const other = this.sourceOf(branch);
    const branches = this.subject.branches!;
    return firstDifferentFrame(this.views, other, this.source(), branches.lastShared(branches.get(branch)) + 1);
  }

  private *findCondition({ condition, direction, frame }: ArgsOf<'find'>): Task<Found | null> {
    const spelt = yield* this.inFrame(undefined, (view) => spellCondition(view, condition));
    return yield* this.find(watchCondition(spelt), frame ?? -direction * Infinity, direction);
  }

  private *find(watcher: Watcher, origin: number, direction: 1 | -1): Task<Found | null> {
    const source = this.source();
    const unseen = new UnseenPaths(watcher.paths);
    const range = direction > 0 ? { from: origin + 1 } : { to: origin - 1 };
    const frame = yield* searchFrames(source, watcher, { ...range, direction, onFrame: unseen.see });
    if (frame !== undefined)
      return { frame, ...(yield* this.views.pairAt(source, frame, (frames) => watcher.culprit(frames))) };
    return yield* this.at(undefined, function* ({ now }): Task<null> {
      yield unseen.see(now);
      for (const path of unseen.paths) refuseMisspelt(now, path);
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
      const [change, anchor] = yield* this.views.pairAt(source, frame, function* (frames) {
        const first = yield* firstDifference(frames, path);
        return [first, first?.after ? anchorAt(frames.now, frames.before, first.path) : path] as const;
      });
      if (!change) return null;
      asking.seen = asking.frames;
      return yield* this.causes.explain(source, path, { frame, ...change }, anchor);
    } finally {
      if (this.asking === asking) this.asking = undefined;
    }
  }

  private *writeBefore({ path, frame, later }: ArgsOf<'writeBefore'>): Task<Cause | null> {
    const source = this.source();
    checkRange(source.ring, { to: frame });
    const inTick = yield* this.causes.earlierInTick(source, frame, path, Math.max(0, later) + 1);
    const before =
      source.ring.chunkAt(frame - 1) && (yield* this.inFrame(frame - 1, (view) => view.resolve(parsePath(path))));
    // The write that added a value is its first.
    return inTick ?? (before?.length ? yield* this.why(path, frame - 1) : null);
  }

  /** Keeps the last answer, since scrolling asks for it again and again. */
  private *diff(args: ArgsOf<'diff'>): Task<ResultOf<'diff'>> {
    const source = this.source();
    const key = `${args.branch} ${args.before} ${args.after}`;
    let diff = this.lastDiff;
    if (diff?.key !== key || diff.source !== source) {
      const before = yield* this.views.toKeep(
        args.branch === undefined ? source : this.sourceOf(args.branch),
        args.before,
      );
      const after = yield* this.views.toKeep(source, args.after);
      this.lastDiff = diff = { key, source, views: [before, after], pairs: yield* differencesOfAll(before, after) };
    }
    const { from, to } = windowOf(args, diff.pairs.length);
    const rows: Difference[] = diff.pairs.slice(from, to).map((pair) => describePair(...diff.views, pair));
    return { total: diff.pairs.length, from, rows };
  }
}
