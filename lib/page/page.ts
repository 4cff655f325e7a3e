import type { Rewind } from 'tickback';
import type { Turns } from './frames/turns.js';
import type { Recorder } from './record/recorder.js';
import { isForTool } from './record/targets.js';
import type { PageState } from './state.js';

/** Receives the input events of a live game. */
export interface EventReceiver {
  /** Announces an event before its first listener, since a script may dispatch one event object many times. */
  expect(event: Event): void;
  /** Runs a listener that the browser has called. */
  deliver<T>(event: Event, listen: () => T): T | undefined;
  /** Runs a listener of an event that a turn has dispatched. */
  deliverInTurn<T>(listen: () => T): T | undefined;
}

export interface Attachment {
  readonly rewind: Rewind;
  readonly turns: Turns;
  readonly frames: EventReceiver;
  /** tickback has attached by itself, and gives way to a rewind that the game makes. */
  readonly isAutomatic: boolean;
  /** Disposes of the rewind, but lets the page's time and its log go on as they are. */
  giveWay(): void;
}

/** What the hooks share. A page has one clock and one keyboard, so there is one of these. */
export const page: {
  /** `installPage` sets these two. */
  recorder: Recorder;
  state: PageState;
  /** Undefined before `attach` and after `detach`, when every hook passes its calls on to the recorder. */
  attachment: Attachment | undefined;
  /** The input event that was dispatched last. */
  event: Event | undefined;
  isInTool: boolean;
  /** The game's `draw` is running for a restored frame. */
  isRedrawing: boolean;
  /** Microtasks that a replay has left behind are running. */
  isAfterReplay: boolean;
  /** Counts the listeners that have been added and the intervals that have been started. */
  subscriptions: number;
  /** Counts the changes to `state` that were made outside a turn. */
  outsideChanges: number;
  /** The frame after which start-up was over: a loop ran, or the game reacted to an input. */
  startedAfter: number;
  /** The functions that were given to a timer or an animation frame during start-up. */
  readonly startUpCallbacks: WeakSet<object>;
} = {
  recorder: undefined!,
  state: undefined!,
  attachment: undefined,
  event: undefined,
  isInTool: false,
  isRedrawing: false,
  isAfterReplay: false,
  subscriptions: 0,
  outsideChanges: 0,
  startedAfter: Infinity,
  startUpCallbacks: new WeakSet(),
};

/** Whether the code that is running belongs to a replay, so that it must ask nothing of the world outside. */
export function isReplaying(): boolean {
  return page.isAfterReplay || (page.attachment?.rewind.replaying ?? false);
}

/** Whether the game's code is repeating itself, so that it must make no sound and save nothing. */
export function isRepeating(): boolean {
  return page.isRedrawing || isReplaying();
}

export function hasStarted(): boolean {
  return page.attachment !== undefined && page.attachment.rewind.frame >= page.startedAfter;
}

export function noteStarted(): void {
  page.startedAfter = Math.min(page.startedAfter, page.attachment?.rewind.frame ?? Infinity);
}

/** Call it when a hook has changed the page's state. */
export function noteChange(): void {
  if (!page.attachment?.turns.isRunning) page.outsideChanges++;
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
