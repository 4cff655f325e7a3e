import { take } from 'rxjs';
import { warn } from '../../base/errors.js';
import type { Task } from '../../base/task.js';
import { openTask } from '../../recording/file/open.js';
import type { FrameView, Source } from '../../recording/frame-view.js';
import type { Rewind } from '../../rewind/api.js';
import type { Parts } from '../../rewind/internals.js';
import type { ReplayResult } from '../../rewind/types.js';
import { cancelUnless, loadTask } from '../../timeline/moves.js';
import { presentOf } from '../../timeline/present.js';
import type { GameStatus, Mark, Span } from '../types.js';
import { Breakpoints } from './breakpoints.js';

const MAX_MARKS = 100;
/** About how much of a load goes to opening the file. */
const OPENING_SHARE = 0.25;
const games = new WeakMap<Rewind, Game>();

/** What all the viewers of one game share: its breakpoints, its marks, and its edits that no frame has yet. */
export class Game {
  readonly breakpoints: Breakpoints;
  private marks: Mark[] = [];
  private revisions = 0;
  /** Weak, so that a game that nobody watches does not keep a history that it has left. */
  private branch: WeakRef<Source> | undefined;
  private edited: { view?: FrameView } | undefined;
  private running: { progress: number } | undefined;
  private loading: { progress: number } | undefined;

  private constructor(
    readonly rewind: Rewind,
    readonly parts: Parts,
  ) {
    this.breakpoints = new Breakpoints(rewind, parts, (mark) => this.mark(mark));
  }

  static of(rewind: Rewind, parts: Parts): Game {
    if (!games.has(rewind)) games.set(rewind, new Game(rewind, parts));
    return games.get(rewind)!;
  }

  get revision(): number {
    const { shownBranch } = this.parts.timeline;
    if (shownBranch !== this.branch?.deref()) this.revisions++;
    this.branch = shownBranch === this.branch?.deref() ? this.branch : new WeakRef(shownBranch);
    return this.revisions;
  }

  get hasUnrecordedEdits(): boolean {
    return this.edited !== undefined && this.parts.timeline.paused;
  }

  /** While a replay runs, it has matched so far, so the game holds nothing that its recorded frame does not. */
  private get showsReplay(): boolean {
    return !this.running && this.parts.timeline.shownBranch !== this.parts.recorder.branch;
  }

  status(readOnly: boolean): GameStatus {
    const { timeline, recorder, driver } = this.parts;
    const { discarded } = this.rewind;
    return {
      frame: timeline.frame,
      paused: timeline.paused,
      readOnly,
      canReplay: driver.update !== undefined,
      unrecorded: this.showsReplay ? 'replay' : this.hasUnrecordedEdits ? 'edits' : undefined,
      replayProgress: this.running?.progress,
      loadProgress: this.loading?.progress,
      stopped: recorder.isStopped,
      maxBytes: recorder.settings.maxBytes,
      discarded: discarded && { from: discarded.first, to: discarded.last },
      breakpoints: this.breakpoints.list(),
      marks: this.marks.filter(({ frame }) => frame >= recorder.history.first && frame <= recorder.history.last),
    };
  }

  *replay({ from, to }: Span): Task<ReplayResult> {
    const running = (this.running = { progress: 0 });
    try {
      return yield* this.parts.steps.replay({ from, to }, (share) => {
        running.progress = share;
        // The restore that began it has dropped them.
        if (share > 0) this.edited = undefined;
      });
    } finally {
      if (this.running === running) this.running = undefined;
    }
  }

  *load(bytes: Uint8Array): Task<void> {
    const loading = (this.loading = { progress: 0 });
    try {
      const file = yield* openTask(bytes, (share) => (loading.progress = share * OPENING_SHARE));
      const { first, last, lost } = file;
      if (lost.length > 0) warn(lost.map(({ message }) => message).join(' '));
      yield* loadTask(this.parts, file, (frame) => {
        loading.progress = OPENING_SHARE + ((1 - OPENING_SHARE) * (frame - first)) / (last - first || 1);
      });
      this.dropMarksAfter(-1);
    } finally {
      if (this.loading === loading) this.loading = undefined;
    }
  }

  /** Call it after anything that may have written to the live objects. */
  noteEdit(): void {
    const { timeline } = this.parts;
    this.revisions++;
    if (!timeline.paused || !timeline.hasEdits) return;
    if (!this.edited) {
      timeline.events.pipe(take(1)).subscribe(() => {
        this.edited = undefined;
        this.revisions++;
      });
    }
    this.edited = {};
  }

  *present(frame: number): Task<FrameView | undefined> {
    const { timeline } = this.parts;
    const isShown = (): boolean => timeline.paused && frame === timeline.frame;
    while (isShown()) {
      const { edited } = this;
      if (!edited) return this.showsReplay ? timeline.view : undefined;
      if (edited.view) return edited.view;
      // Several views ask at once, and the first to finish answers for all.
      const view = yield* cancelUnless(
        () => isShown() && this.edited === edited && !edited.view,
        presentOf(this.parts),
      );
      edited.view ??= view;
    }
    return undefined;
  }

  mark(mark: Mark): void {
    const others = this.marks.filter(({ frame, kind }) => frame !== mark.frame || kind !== mark.kind);
    this.marks = [...others.slice(1 - MAX_MARKS), mark];
  }

  dropMarksAfter(frame: number): void {
    this.marks = this.marks.filter((mark) => mark.frame <= frame);
  }
}
