// The recorder keeps the game's timers and animation callbacks. These hooks keep all others away from it.
import { host, realNow } from '../../base/host.js';
import { asTool, hasStarted, isToolRunning, noteChange, page } from '../page.js';
import {
  call,
  type Callback,
  callTimer,
  createPending,
  createTimer,
  isLoop,
  type Pending,
  type Timer,
} from '../turns/callbacks.js';
import { hookMethod, type Method } from '../turns/patch.js';

/** Callbacks that were requested in a pause, and that the browser schedules itself, by their ids. */
const nativeTimers = new Map<number, Timer>();
const nativeFrames = new Map<number, Pending>();

/** What a microtask that a replay has left behind is given for a request. The recording has that callback already. */
const NO_ID = 0;

export function hookTimers(): void {
  for (const [name, repeats] of Object.entries({ setTimeout: false, setInterval: true })) {
    hookMethod(window, name, (recorded) => (...given) => {
      if (isToolRunning()) return setToolTimer(createTimer(given, repeats, 0));
      if (repeats && !page.isAfterReplay) page.subscriptions++;
      return request(recorded, given, () => setNativeTimer(createTimer(given, repeats, 0)));
    });
  }
  hookMethod(window, 'requestAnimationFrame', (recorded) => (given) => {
    if (typeof given !== 'function') return recorded.call(window, given);
    const callback = given as Callback;
    if (isToolRunning()) return host.requestAnimationFrame((time) => asTool(() => callback(time)));
    return request(recorded, [callback], () => requestNativeFrame(createPending(callback)));
  });
  for (const name of ['clearTimeout', 'clearInterval']) hookCancel(name, () => page.state.timers, nativeTimers);
  hookCancel('cancelAnimationFrame', () => page.state.animationFrames, nativeFrames);
}

/** Hands the recorder what the page asked for during a pause. */
export function adoptTimers(): void {
  if (nativeTimers.size + nativeFrames.size === 0) return;
  const { recorder, state } = page;
  const offset = recorder.clock() - realNow();
  for (const [id, timer] of nativeTimers) {
    host.clearTimeout(id);
    state.timers.set(id, { ...timer, due: timer.due + offset });
  }
  for (const [id, pending] of nativeFrames) {
    host.cancelAnimationFrame(id);
    state.animationFrames.set(id, pending);
  }
  nativeTimers.clear();
  nativeFrames.clear();
  noteChange();
  recorder.scheduler.scheduleAll();
}

/** A callback that is requested in a pause is left to the browser, since a `draw` may need an animation frame. */
function request(recorded: Method, given: unknown[], native: () => number): unknown {
  const { attachment } = page;
  if (page.isAfterReplay) return NO_ID;
  if (!hasStarted() && typeof given[0] === 'function') page.startUpCallbacks.add(given[0]);
  if (attachment?.rewind.paused && !attachment.turns.isRunning) return native();
  noteChange();
  return recorded.apply(window, given);
}

function hookCancel(name: string, owned: () => Map<number, Pending>, native: Map<number, Pending>): void {
  hookMethod(window, name, (recorded) => (given) => {
    if (page.isAfterReplay) return;
    const id = (given as number) | 0;
    if (owned().has(id)) noteChange();
    native.delete(id);
    recorded.call(window, id);
  });
}

/** In these two, the timer's `due` starts as its delay. */
function setToolTimer({ callback, args, due, every }: Timer): number {
  return (every === undefined ? host.setTimeout : host.setInterval)(() => asTool(() => callback(...args)), due);
}

/** A loop that starts in a pause, when a download ends for instance, belongs to the game and waits for the resume. */
function setNativeTimer(timer: Timer): number {
  const id = host.setTimeout(() => {
    if (isLoop(timer)) return;
    nativeTimers.delete(id);
    callTimer(timer);
  }, timer.due);
  timer.due += realNow();
  nativeTimers.set(id, timer);
  return id;
}

function requestNativeFrame(pending: Pending): number {
  const id = host.requestAnimationFrame(() => {
    if (isLoop(pending)) return;
    nativeFrames.delete(id);
    call(pending, [page.recorder.clock()]);
  });
  nativeFrames.set(id, pending);
  return id;
}
