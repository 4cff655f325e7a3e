import { checkArgument } from '../base/check.js';
import { TickbackError, warn } from '../base/errors.js';
import type { FrameView } from '../recording/frame-view.js';
import { parseCondition } from '../recording/query/condition.js';

/** Decides on which frames a breakpoint pauses the game. */
export interface Trigger {
  /** It is asked once for each live frame. */
  fires(view: FrameView): boolean;
  /** It asks the live objects, so the frame needs no state. */
  readonly readsLive?: boolean;
  /** The game goes on from this frame, which is not the last one that `fires` saw. */
  rewindTo?(view: FrameView): void;
}

/** What a tool shows of a breakpoint. */
export interface Label {
  /** The console or the viewer that set it, and removes it on leaving. */
  readonly owner: object;
  readonly text: string;
  /** For a breakpoint on any change of a value. */
  readonly path?: string;
}

export interface ListedBreakpoint extends Label {
  readonly id: number;
}

const isCondition = (value: unknown): boolean => typeof value === 'string' || typeof value === 'function';

/** Fires as a condition becomes true, or in the next frame if it is true already. One that stays true fires once. */
export function conditionTrigger(condition: string | (() => boolean), shown: FrameView | undefined): Trigger {
  checkArgument('The condition', condition, [isCondition, 'a string such as "game.player.hp <= 0", or a function']);
  const { holds, remembers } =
    typeof condition === 'string' ? parseCondition(condition) : { holds: () => condition(), remembers: false };
  // A condition that compares each frame with the one before must see one frame before it can fire.
  let held = remembers && !shown ? undefined : false;
  if (remembers && shown) holds(shown);
  return {
    readsLive: typeof condition === 'function',
    fires(view): boolean {
      const before = held;
      held = Boolean(holds(view));
      return held && (remembers ? before !== undefined : !before);
    },
    rewindTo(view): void {
      held = false;
      held = Boolean(holds(view));
    },
  };
}

/** The one list of a game's breakpoints: its own from `breakWhen`, the console's and every viewer's. */
export class Breakpoints {
  private readonly all = new Map<Trigger, ListedBreakpoint | undefined>();
  private readonly listeners: ((breakpoint: ListedBreakpoint, frame: number) => void)[] = [];
  private nextId = 1;

  /** One with no label is the game's own, which no tool lists or removes. Returns a function that removes it. */
  add(trigger: Trigger, label?: Label): () => void {
    this.all.set(trigger, label && { ...label, id: this.nextId++ });
    return (): void => void this.all.delete(trigger);
  }

  /** Whether any of them reads the state of each frame. */
  get readState(): boolean {
    if (this.all.size > 0) for (const trigger of this.all.keys()) if (!trigger.readsLive) return true;
    return false;
  }

  list(): ListedBreakpoint[] {
    return [...this.all.values()].filter((breakpoint) => breakpoint !== undefined);
  }

  remove(isUnwanted: (breakpoint: ListedBreakpoint) => boolean): void {
    for (const [trigger, breakpoint] of this.all) if (breakpoint && isUnwanted(breakpoint)) this.all.delete(trigger);
  }

  /** Calls `listener` whenever a listed breakpoint fires. */
  onHit(listener: (breakpoint: ListedBreakpoint, frame: number) => void): void {
    this.listeners.push(listener);
  }

  /** Returns whether the frame just stored is one to pause on. */
  check(view: FrameView): boolean {
    if (this.all.size === 0) return false;
    let pauses = false;
    for (const [trigger, breakpoint] of this.all) {
      if (!this.fires(trigger, view)) continue;
      pauses = true;
      if (breakpoint) for (const listener of this.listeners) listener(breakpoint, view.frame);
    }
    return pauses;
  }

  /** Some conditions turn out to have no meaning only in a certain frame, and that must not throw into the game. */
  private fires(trigger: Trigger, view: FrameView): boolean {
    try {
      return trigger.fires(view);
    } catch (error) {
      if (!(error instanceof TickbackError) || error.code !== 'BAD_CONDITION') throw error;
      this.all.delete(trigger);
      warn(`A breakpoint was removed in frame ${view.frame}. ${error.message}`);
      return false;
    }
  }

  /** Call it when the game goes on from an earlier frame, so that the same moment pauses it again. */
  rewindTo(view: FrameView): void {
    for (const trigger of this.all.keys()) {
      try {
        trigger.rewindTo?.(view);
      } catch {
        // A condition must not stop the resume. It throws again at the next frame if it still cannot answer.
      }
    }
  }
}
