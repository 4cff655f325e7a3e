import { take } from 'rxjs';
import type { Rewind } from '../api.js';
import type { Parts } from '../parts.js';
import { presentOf } from '../present.js';
import type { FrameView, Source } from '../recording/frame-view.js';
import type { ReplayResult } from '../types.js';
import { Breakpoints } from './breakpoints.js';
import type { Job } from './slices.js';
import type { GameStatus, Mark, Span } from './types.js';

const MAX_MARKS = 100;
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
      unrecorded: this.showsReplay ? 'replay' : this.edited && timeline.paused ? 'edits' : undefined,
      replayProgress: this.running?.progress,
      stopped: recorder.isStopped,
      maxBytes: recorder.settings.maxBytes,
      discarded: discarded && { from: discarded.first, to: discarded.last },
      breakpoints: this.breakpoints.list(),
      marks: this.marks.filter(({ frame }) => frame >= recorder.history.first && frame <= recorder.history.last),
    };
  }

  *replay({ from, to }: Span): Job<ReplayResult> {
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

  present(frame: number): FrameView | undefined {
    const { timeline } = this.parts;
    if (!timeline.paused || frame !== timeline.frame) return undefined;
    if (this.edited) return (this.edited.view ??= presentOf(this.parts));
    return this.showsReplay ? timeline.view : undefined;
  }

  mark(mark: Mark): void {
    const others = this.marks.filter(({ frame, kind }) => frame !== mark.frame || kind !== mark.kind);
    this.marks = [...others.slice(1 - MAX_MARKS), mark];
  }

  dropMarksAfter(frame: number): void {
    this.marks = this.marks.filter((mark) => mark.frame <= frame);
  }
}
