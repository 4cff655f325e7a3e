import type { Frames } from './frames.js';
import { createState, type PageState } from './state.js';
import type { Turns } from './turns.js';

export interface Attachment {
  readonly turns: Turns;
  readonly frames: Frames;
}

/** What the hooks share. A page has one clock and one keyboard, so there is one of these. */
export const page: {
  readonly state: PageState;
  /** While there is none, every hook passes through. */
  attachment: Attachment | undefined;
  /** The input event that was dispatched last. */
  event: Event | undefined;
  /** The depth that a callback gets if it is asked for now. */
  depth: number;
  isInTool: boolean;
} = { state: createState(), attachment: undefined, event: undefined, depth: 0, isInTool: false };

/** Whether an event comes from the panel, or from another element that is marked as no part of the game. */
export function isForTool(event: Event): boolean {
  return event.composedPath().some((target) => target instanceof Element && target.hasAttribute('data-tickback'));
}

/** Whether the code that is running is a tool's, whose timers and listeners are left alone. */
export function isToolRunning(): boolean {
  const { attachment, event, isInTool } = page;
  if (attachment?.turns.isRunning) return false;
  return isInTool || (event !== undefined && event.eventPhase !== Event.NONE && isForTool(event));
}

export function asTool<T>(action: () => T): T {
  const outer = page.isInTool;
  page.isInTool = true;
  try {
    return action();
  } finally {
    page.isInTool = outer;
  }
}
