import { checkArgument } from '../base/check.js';
import type { FrameView } from '../recording/frame-view.js';
import { parseCondition } from '../recording/query/condition.js';

interface Breakpoint {
  readonly holds: (view: FrameView) => boolean;
  readonly remembers: boolean;
  /** Undefined for one that remembers, until it has seen a frame. */
  held: boolean | undefined;
}

/** Conditions that pause the game as they become true. One that stays true does not pause it again at each resume. */
export class Breakpoints {
  private readonly all = new Set<Breakpoint>();

  add(condition: string | (() => boolean), shown: FrameView | undefined): () => void {
    const isValid = (value: unknown): boolean => typeof value === 'string' || typeof value === 'function';
    checkArgument('The condition', condition, [isValid, 'a string such as "game.player.hp <= 0", or a function']);
    const { holds, remembers } =
      typeof condition === 'string' ? parseCondition(condition) : { holds: () => condition(), remembers: false };
    const breakpoint = { holds, remembers, held: remembers && !shown ? undefined : false };
    if (remembers && shown) holds(shown);
    this.all.add(breakpoint);
    return (): void => void this.all.delete(breakpoint);
  }

  /** Returns whether the frame just stored is one to pause on. */
  check(view: FrameView): boolean {
    if (this.all.size === 0) return false;
    let pauses = false;
    for (const breakpoint of this.all) {
      const holds = Boolean(breakpoint.holds(view));
      pauses ||= holds && (breakpoint.remembers ? breakpoint.held !== undefined : !breakpoint.held);
      breakpoint.held = holds;
    }
    return pauses;
  }

  /** Call it when the game goes on from an earlier frame, so that the same moment pauses it again. */
  rewindTo(view: FrameView): void {
    for (const breakpoint of this.all) {
      try {
        breakpoint.held = Boolean(breakpoint.holds(view));
      } catch {
        // It must not stop the resume. It throws again at the next frame if it still cannot answer.
        breakpoint.held = false;
      }
    }
  }
}
