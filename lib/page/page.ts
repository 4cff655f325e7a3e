import { createState, type PageState } from './state.js';
import type { Turns } from './turns.js';

/** Receives the input events of a live game. */
export interface EventReceiver {
  /** Announces an event before its first listener, since a script may dispatch one event object many times. */
  expect(event: Event): void;
  /** Runs one listener of the event. */
  deliver<T>(event: Event, listen: () => T): T | undefined;
}

export interface Attachment {
  readonly turns: Turns;
  readonly frames: EventReceiver;
}

/** What the hooks share. A page has one clock and one keyboard, so there is one of these. */
export const page: {
  readonly state: PageState;
  /** Undefined before `attach` and after `detach`, when every hook passes its calls on to the browser. */
  attachment: Attachment | undefined;
  /** The input event that was dispatched last. */
  event: Event | undefined;
  /** The `depth` of any callback that is requested now. */
  depth: number;
  isInTool: boolean;
} = { state: createState(), attachment: undefined, event: undefined, depth: 0, isInTool: false };

/** Whether an event comes from the panel, or from another element that is marked as no part of the game. */
export function isForTool(event: Event): boolean {
  return event.composedPath().some((target) => target instanceof Element && target.hasAttribute('data-tickback'));
}

/** Whether the code that is running belongs to a tool, such as the panel. A tool's timers and listeners are not recorded. */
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
