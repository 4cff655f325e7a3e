import { realNow } from '../../base/host.js';
import type { Internals, Probe } from '../../rewind/internals.js';
import { PAGE_ROOT } from '../../base/page-root.js';
import type { PageState } from '../state.js';

/** How many objects the scans between turns may read in one animation frame: a few milliseconds. */
const OBJECTS_PER_FRAME = 50_000;
/** While state is stored sparsely, time is short. They may then take this long in the average frame, and save up so much. */
const MS_PER_FRAME = 0.08;
const MAX_SAVED_MS = 10;
/** What a scan costs besides its objects, counted in objects. */
const SCAN_OVERHEAD = 200;

/** Tells whether the game's roots have changed between two points in time, with no frame being stored. */
export class Changes {
  private readonly probe: Probe;
  private budget = OBJECTS_PER_FRAME;
  private savedMs = MAX_SAVED_MS;
  /** Whether the probe holds the state as of the last `mark` or `any`. */
  private isMarked = false;

  constructor(
    private readonly internals: Internals,
    { listeners }: PageState,
  ) {
    // The page's root changes in every turn, but a listener's closure may be all that holds a game.
    this.probe = internals.createProbe(new Map([[PAGE_ROOT, listeners]]));
  }

  /** Call it once in each animation frame. */
  renewBudget(): void {
    this.budget = OBJECTS_PER_FRAME;
    this.savedMs = Math.min(MAX_SAVED_MS, this.savedMs + MS_PER_FRAME);
  }

  /**
   * Takes the state as it is now to compare with, if the budget allows or it `isNeeded`.
   * Returns whether it may have changed since the last time.
   */
  mark(isNeeded: boolean, isRoutine = false): boolean {
    const wasMarked = this.isMarked;
    // The comparison that follows is paid for too.
    const cost = 2 * (this.probe.size + SCAN_OVERHEAD);
    // Routine turns, such as a loop's, leave half for key presses and timers.
    const hasTime = this.savedMs > (isRoutine ? MAX_SAVED_MS / 2 : 0) || this.internals.stateEvery() === 1;
    this.isMarked = isNeeded || (hasTime && cost <= this.budget);
    if (!this.isMarked) return true;
    this.budget -= cost;
    return this.scan() || !wasMarked;
  }

  /** Whether the state is known to have changed since it was marked, or since this was last asked. */
  any(): boolean {
    return this.isMarked && this.scan();
  }

  /** Puts back the state as it was marked. Returns whether it had changed. */
  undo(): boolean {
    return this.isMarked && this.probe.undo();
  }

  forget(): void {
    this.isMarked = false;
  }

  dispose(): void {
    this.forget();
    this.probe.dispose();
  }

  private scan(): boolean {
    const start = realNow();
    const hasChanged = this.probe.scan();
    const took = this.internals.status().mode === 'live' ? realNow() - start : 0;
    this.internals.noteOverhead(took);
    if (this.internals.stateEvery() > 1) this.savedMs -= took;
    return hasChanged;
  }
}
