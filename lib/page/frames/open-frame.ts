import type { Guard, Internals } from '../../rewind/internals.js';
import { page } from '../page.js';
import { afterMicrotasks } from '../turns/microtasks.js';
import type { Changes } from './changes.js';
import type { Step } from './steps.js';

/** Steps that change nothing wait for the next frame. This many make a frame anyway. */
const MAX_STEPS = 1000;

/**
 * The steps that have run since the last frame. A replay runs a frame's steps one after the other, so it cannot repeat
 * a write that a microtask or a download made between two of them. When such a write is found, all the writes so far
 * are stored as outside writes, which a replay repeats in place of running those steps.
 */
export class OpenFrame {
  steps: Step[] = [];
  /** Whether a step has run since the last animation frame ended. */
  hasNewSteps = false;
  /** Whether the steps ran a loop or changed the game. */
  private isWorthStoring = false;
  private hasOutsideWrites = false;
  /** What was so when the last turn ended. */
  private afterTurn: { guard: Guard; outsideChanges: number } | undefined;

  constructor(
    private readonly internals: Internals,
    private readonly changes: Changes,
  ) {}

  get deservesFrame(): boolean {
    return this.steps.length > 0 && (this.isWorthStoring || this.steps.length >= MAX_STEPS);
  }

  add(step: Step): void {
    this.steps.push(step);
    this.hasNewSteps = true;
  }

  /** Starts the next frame, and returns the steps of this one. */
  take(): Step[] {
    this.hasNewSteps = this.isWorthStoring = this.hasOutsideWrites = false;
    this.afterTurn = undefined;
    this.changes.forget();
    return this.steps.splice(0);
  }

  /** Call it when a turn has run. Without a loop, only a scan can tell whether the turn deserves a frame. */
  endTurn(isLoop: boolean, mustScan: boolean, isRoutine = isLoop): void {
    const hasChanged = this.changes.mark(mustScan && !this.isWorthStoring, isRoutine);
    if (this.steps.length > 0) this.isWorthStoring ||= isLoop || hasChanged;
    this.afterTurn = { guard: this.internals.guard(), outsideChanges: page.outsideChanges };
  }

  /** Keeps a replay from running the steps so far. With `isLoss`, the replay's result says so. */
  skipInReplay(isLoss: boolean): void {
    const last = this.steps.at(-1);
    if (!last) return;
    this.hasOutsideWrites = true;
    if (isLoss) last.isSkipped = true;
  }

  /** Looks for writes that were made since the last turn, and returns whether there are any. */
  findOutsideWrites(): boolean {
    const { afterTurn } = this;
    if (!afterTurn) return false;
    const changedGame = this.changes.any();
    if (!changedGame && afterTurn.outsideChanges === page.outsideChanges) return false;
    afterTurn.outsideChanges = page.outsideChanges;
    if (this.steps.length === 0) return true;
    // A pause or a tool's edit has made outside writes of the steps already, and steps that did nothing are no loss.
    const isLoss = !afterTurn.guard.isSpoiled && (this.isWorthStoring || (changedGame && this.hasNewSteps));
    this.isWorthStoring ||= changedGame;
    this.skipInReplay(isLoss);
    return true;
  }

  /** Call it between steps, and before the frame is stored. */
  storeOutsideWrites(): void {
    if (this.steps.length > 0) this.findOutsideWrites();
    if (this.hasOutsideWrites) this.internals.storeOutsideWrites();
    this.hasOutsideWrites = false;
  }

  /** Calls `onWrite` if the microtasks of the turn that has just ended change the game. */
  checkMicrotasks(onWrite: () => void): void {
    const { afterTurn } = this;
    afterMicrotasks(() => {
      if (afterTurn !== this.afterTurn || afterTurn?.guard.isSpoiled) return;
      // The event may have another listener. A logged read would start a turn between the two, and move the clock.
      page.recorder.muted(() => this.findOutsideWrites() && onWrite());
    });
  }
}
