// Gives an event to the page's listeners as the DOM standard does, with a task for each.
import type { Listening } from '../record/events.js';
import type { Recorder } from '../record/recorder.js';
import { hookAccessor } from '../turns/patch.js';
import type { LoggedEvent } from './logged-event.js';
import { runGame, type Steps } from './steps.js';

let current: Event | undefined;

/** Old games read `window.event`. */
export function hookCurrentEvent(): void {
  hookAccessor(window, 'event', (get) => ({ get: (): unknown => current ?? get.call(window) }));
}

/** The target, and those that its event passes. */
export function pathOf(target: EventTarget, type: string, isComposed: boolean): EventTarget[] {
  const path = [target];
  for (let node: unknown = target; node instanceof Node;) {
    const host = node instanceof ShadowRoot && isComposed ? node.host : undefined;
    node = node === document && type !== 'load' ? window : (host ?? (node as Element).assignedSlot ?? node.parentNode);
    if (node) path.push(node as EventTarget);
  }
  return path;
}

export function* dispatch(recorder: Recorder, event: LoggedEvent, path: readonly EventTarget[]): Steps {
  const stops = path.map((at, index) => ({ at, target: targetSeenFrom(path, index) }));
  for (const isCapture of [true, false]) {
    for (const { at, target } of isCapture ? [...stops].reverse() : stops) {
      if (event.cancelBubble || !(isCapture || event.bubbles || at === target)) continue;
      const eventPhase = at === target ? Event.AT_TARGET : isCapture ? Event.CAPTURING_PHASE : Event.BUBBLING_PHASE;
      Object.assign(event, { target, srcElement: target, currentTarget: at, eventPhase });
      yield* callListeners(recorder, at, event, ({ phase }) => (phase === 'capture') === isCapture);
    }
  }
  Object.assign(event, { currentTarget: null, eventPhase: Event.NONE });
}

export function* callListeners(
  recorder: Recorder,
  at: EventTarget,
  event: Event,
  isWanted: (entry: Listening) => boolean,
): Steps {
  const { events } = recorder;
  const listeners = events.listenersOf(at);
  for (const entry of listeners.filter((each) => each.type === event.type && isWanted(each))) {
    if ((event as LoggedEvent).isStoppedNow || !listeners.includes(entry)) continue;
    current = event;
    runGame(recorder, () => {
      recorder.enter();
      if (events.call(at, entry, [event]) === false && entry.phase === 'handler') event.preventDefault();
    });
    yield;
    current = undefined;
  }
}

/** Outside a shadow root, its host stands for all that is in it. */
function targetSeenFrom(path: readonly EventTarget[], index: number): EventTarget {
  let target = path[0];
  for (const passed of path.slice(0, index))
    if (passed instanceof ShadowRoot && passed.contains(target as Node)) target = passed.host;
  return target;
}
