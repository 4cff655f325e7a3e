import { TickbackError, warn } from '../../base/errors.js';
import { realNow } from '../../base/host.js';
import { cancelUnless, runSync, type Task } from '../../base/task.js';
import { openTask } from '../../recording/file/open.js';
import type { FrameView, Source } from '../../recording/frame-view.js';
import type { Rewind } from '../../rewind/api.js';
import type { Guard, Internals, SideBranch } from '../../rewind/internals.js';
import type { ReplayResult } from '../../rewind/types.js';
import type { BranchInfo, GameStatus, Mark, Span } from '../types.js';
import { Explorations } from './explore.js';

const MAX_MARKS = 100;
/** About how much of a load goes to opening the file. */
const OPENING_SHARE = 0.25;
/** A running game whose stored states are far apart stores one more for its viewers this often, or else spends this share of its time. */
const REFRESH_MS = 250;
const REFRESH_SHARE = 0.01;
const games = new WeakMap<Rewind, Game>();

/** What all the viewers of one game share: its marks, its edits that no frame has yet, and the work under way. */
export class Game {
  readonly explorations: Explorations;
  private marks: Mark[] = [];
  private revisions = 0;
  private readonly historyIds = new WeakMap<Source, number>();
  private lastHistoryId = 0;
  /** What the last revision stood for. The source is held weakly, so that a history which the game has left can be freed. */
  private revised: { source: WeakRef<Source>; guard: Guard; hadEdits: boolean } | undefined;
  /** The edited live objects as a frame, until the next move or edit. */
  private edited: { view: FrameView; guard: Guard } | undefined;
  private running: { progress: number } | undefined;
  private isBorrowed = false;
  /** When the next state may be stored for the viewers, and the newest frame when that was last considered. */
  private refresh: { at: number; frame?: number } = { at: 0 };
  private loading: { progress: number } | undefined;

  private constructor(
    readonly rewind: Rewind,
    readonly internals: Internals,
  ) {
    this.explorations = new Explorations(rewind, internals);
    internals.breakpoints.onHit(({ text }, frame) => this.mark({ frame, kind: 'breakpoint', text }));
  }

  static of(rewind: Rewind, internals: Internals): Game {
    if (!games.has(rewind)) games.set(rewind, new Game(rewind, internals));
    return games.get(rewind)!;
  }

  /** Goes up whenever a frame number may have come to stand for other values. */
  get revision(): number {
    const { internals, revised } = this;
    const source = internals.shownSource();
    const hadEdits = internals.status().hasUnrecordedEdits;
    if (revised?.source.deref() === source && !revised.guard.sawEdit && revised.hadEdits === hadEdits)
      return this.revisions;
    this.revised = { source: new WeakRef(source), guard: internals.guard(), hadEdits };
    return ++this.revisions;
  }

  /** The frame shown or, in a running game, the newest that has state. Any later one would have to be run again. */
  get frameWithState(): number {
    const { rewind, internals, refresh } = this;
    const { source } = internals.history;
    const { ring } = source;
    if (rewind.paused || !ring.isSparse) return rewind.frame;
    const newest = (): number => ring.storedState(ring.last, -1) ?? ring.last;
    const start = realNow();
    if (start < refresh.at || internals.status().isAhead) return newest();
    const isAtRest = (refresh.frame ?? ring.last) === ring.last;
    if (isAtRest || ring.last - newest() >= (source.tickRate * REFRESH_MS) / 1000) source.storeState?.();
    const took = realNow() - start;
    internals.noteOverhead(took);
    this.refresh = { at: start + Math.max(REFRESH_MS, took / REFRESH_SHARE), frame: ring.last };
    return newest();
  }

  private get historyId(): number {
    const { source } = this.internals.history;
    if (!this.historyIds.has(source)) this.historyIds.set(source, ++this.lastHistoryId);
    return this.historyIds.get(source)!;
  }

  /** What the live objects hold that their frame does not. A replay that is still running has matched so far. */
  private get unrecorded(): GameStatus['unrecorded'] {
    const { showsReplay, hasUnrecordedEdits } = this.internals.status();
    return showsReplay && !this.running ? 'replay' : hasUnrecordedEdits ? 'edits' : undefined;
  }

  private get cost(): GameStatus['cost'] {
    const cost = this.internals.recordingCost();
    return { ...cost, ms: Number(cost.ms.toPrecision(2)), share: Number(cost.share.toPrecision(2)) };
  }

  private get lossMarks(): Mark[] {
    return this.internals.lostStretches().map(({ from, to, error: { frame = to, path } }) => {
      return { frame, kind: 'divergence', text: `${path}, so frames ${from} to ${to} cannot be shown` };
    });
  }

  status(readOnly: boolean): GameStatus {
    const { frame, mode, hasLoop, isStopped, maxBytes } = this.internals.status();
    const { history, discarded } = this.rewind;
    return {
      frame,
      paused: mode === 'paused' || mode === 'playing',
      readOnly,
      canReplay: hasLoop,
      unrecorded: this.unrecorded,
      replayProgress: this.running?.progress,
      loadProgress: this.loading?.progress,
      exploration: this.explorations.status,
      stopped: isStopped,
      maxBytes,
      discarded: discarded && { from: discarded.first, to: discarded.last },
      historyId: this.historyId,
      branches: this.internals.branches.all.map((side) => this.describe(side)),
      blindSpots: this.internals.blindSpots.list(),
      resumedBlindAt: this.internals.blindSpots.resumedFrom,
      breakpoints: this.internals.breakpoints.list().map(({ owner, ...breakpoint }) => breakpoint),
      cost: this.cost,
      marks: [...this.marks, ...this.lossMarks].filter(
        (mark) => mark.frame >= history.first && mark.frame <= history.last,
      ),
    };
  }

  *replay({ from, to, compare }: Span & { compare?: boolean }): Task<ReplayResult> {
    const running = (this.running = { progress: 0 });
    try {
      return yield* this.internals.replay({ from, to, compare }, (share) => (running.progress = share));
    } finally {
      if (this.running === running) this.running = undefined;
    }
  }

  /**
   * Runs a task that moves the game, and then puts the game back as it was, since others are playing it. That holds
   * when the task fails or is cancelled too, but not once anything else has moved or edited the game.
   */
  *borrow<T>(task: Task<T>): Task<T> {
    this.checkNotBorrowed();
    const { rewind, internals } = this;
    const wasLive = !rewind.paused;
    rewind.pause();
    const { frame } = rewind;
    const known = internals.branches.all;
    let guard: Guard | undefined;
    let isDisturbed = false;
    this.isBorrowed = true;
    try {
      for (let slice = task.next(); ; slice = task.next()) {
        if (slice.done) return slice.value;
        guard = internals.guard();
        yield slice.value;
        [isDisturbed, guard] = [isDisturbed || guard.isSpoiled, undefined];
      }
    } finally {
      this.isBorrowed = false;
      isDisturbed ||= guard?.isSpoiled === true;
      task.return(undefined as T);
      const { mode, showsReplay } = internals.status();
      if (!isDisturbed && mode !== 'disposed') {
        const edits = internals.branches.all.find((side) => side.kind === 'edits' && !known.includes(side));
        if (edits) runSync(internals.switchTo(edits));
        else if (showsReplay || rewind.frame !== frame) rewind.seek(frame);
        if (wasLive) rewind.resume();
      }
    }
  }

  checkNotBorrowed(): void {
    if (this.isBorrowed)
      throw new TickbackError('BUSY', 'A viewer is replaying the game, which is put back afterwards. Try again then.');
  }

  *load(bytes: Uint8Array): Task<void> {
    const loading = (this.loading = { progress: 0 });
    try {
      const file = yield* openTask(bytes, (share) => (loading.progress = share * OPENING_SHARE));
      const { first, last, lost } = file;
      if (lost.length > 0) warn(lost.map(({ message }) => message).join(' '));
      yield* this.internals.load(file, (frame) => {
        loading.progress = OPENING_SHARE + ((1 - OPENING_SHARE) * (frame - first)) / (last - first || 1);
      });
      this.dropMarksAfter(-1);
    } finally {
      if (this.loading === loading) this.loading = undefined;
    }
  }

  /** The live objects, if they stand at this frame and differ from what it recorded. */
  *present(frame: number): Task<FrameView | undefined> {
    const { internals } = this;
    if (this.edited?.guard.isSpoiled) this.edited = undefined;
    while (this.unrecorded && frame === this.rewind.frame) {
      if (!internals.status().hasUnrecordedEdits) return internals.shownView();
      if (this.edited && !this.edited.guard.isSpoiled) return this.edited.view;
      // Several views ask at once, and the first to finish answers for all.
      const guard = internals.guard();
      const { edited } = this;
      const view = yield* cancelUnless(() => !guard.isSpoiled && this.edited === edited, internals.present());
      if (view) this.edited = { view, guard };
    }
    return undefined;
  }

  /** With no branch, it brings back the discarded one. */
  *switchTo(side?: SideBranch): Task<void> {
    const { internals } = this;
    const { branches } = internals;
    const { source } = internals.history;
    yield* side ? internals.switchTo(side) : internals.undoResume();
    // The marks were made in the history that is now the discarded one.
    if (internals.history.source !== source)
      this.dropMarksAfter(branches.discarded ? branches.lastShared(branches.discarded) : -1);
  }

  mark(mark: Mark): void {
    const others = this.marks.filter(({ frame, kind }) => frame !== mark.frame || kind !== mark.kind);
    this.marks = [...others.slice(1 - MAX_MARKS), mark];
  }

  dropMarksAfter(frame: number): void {
    this.marks = this.marks.filter((mark) => mark.frame <= frame);
  }

  private describe(side: SideBranch): BranchInfo {
    const { id, kind, name, isKept = false, edits, history } = side;
    // The edits themselves are stored as one more frame.
    const to = kind === 'edits' ? history.last - 1 : history.last;
    const lastShared = this.internals.branches.lastShared(side);
    const note = history.bookmarks.filter(({ frame }) => frame > lastShared).at(-1)?.note;
    return { id, kind, name, isKept, edits, from: history.first, to, lastShared, note };
  }
}
