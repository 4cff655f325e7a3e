import { realNow } from '../../base/host.js';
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
import { hookMethod, previous } from './patch.js';

/** Callbacks that the browser schedules itself, before `attach` or in a pause, by the id that the page was given. */
type NativeCallbacks<T> = Map<number, { pending: T; handle: number }>;

const nativeTimers: NativeCallbacks<Timer> = new Map();
const nativeFrames: NativeCallbacks<Pending> = new Map();

/** What a microtask that a replay has left behind is given for a request. The recording has that callback already. */
const NO_ID = 0;

export function hookTimers(): void {
  for (const [name, repeats] of Object.entries({ setTimeout: false, setInterval: true }))
    hookMethod(
      window,
      name,
      () =>
        (handler, delay, ...args) =>
          setTimer(handler, delay, args, repeats),
    );
  for (const name of ['clearTimeout', 'clearInterval'])
    hookMethod(window, name, () => (id) => cancel(id, page.state.timers, nativeTimers, previous.clearTimeout));
  hookMethod(window, 'requestAnimationFrame', () => (callback) => requestFrame(callback as Callback));
  hookMethod(
    window,
    'cancelAnimationFrame',
    () => (id) => cancel(id, page.state.animationFrames, nativeFrames, previous.cancelAnimationFrame),
  );
}

/** Takes over what the page asked for before `attach`, or during a pause. `now` is the page's time. */
export function adoptTimers(now: number): void {
  if (nativeTimers.size + nativeFrames.size === 0) return;
  const { timers, animationFrames } = page.state;
  const offset = now - realNow();
  for (const [id, { pending, handle }] of nativeTimers) {
    previous.clearTimeout(handle);
    timers.set(id, { ...pending, due: pending.due + offset });
  }
  for (const [id, { pending, handle }] of nativeFrames) {
    previous.cancelAnimationFrame(handle);
    animationFrames.set(id, pending);
  }
  nativeTimers.clear();
  nativeFrames.clear();
  noteChange();
  page.attachment?.scheduler.scheduleAll();
}

/** Gives the game's callbacks back to the browser, each with the time that it had left. */
export function releaseTimers(now: number): void {
  const { timers, animationFrames } = page.state;
  adoptTimers(now);
  for (const [id, timer] of [...timers].sort(([, a], [, b]) => a.due - b.due))
    setNativeTimer({ ...timer }, Math.max(0, timer.due - now), id);
  for (const [id, pending] of animationFrames) requestNativeFrame(pending, id);
  timers.clear();
  animationFrames.clear();
}

/** A callback that is requested in a pause is left to the browser, since a `draw` may need an animation frame. */
function isForGame(): boolean {
  const { attachment } = page;
  return attachment !== undefined && (attachment.turns.isRunning || !attachment.rewind.paused);
}

/** A loop that starts in a pause, when a download ends for instance, belongs to the game and waits for the resume. */
function mustWait(pending: Pending): boolean {
  return isLoop(pending) && page.attachment !== undefined;
}

function setTimer(handler: unknown, timeout: unknown, args: unknown[], repeats: boolean): number {
  const callback = typeof handler === 'function' ? (handler as Callback) : scriptOf(`${handler}`);
  const delay = Math.max(0, (timeout as number) | 0);
  if (isToolRunning())
    return (repeats ? previous.setInterval : previous.setTimeout)(() => asTool(() => callback(...args)), delay);
  if (page.isAfterReplay) return NO_ID;
  if (!hasStarted()) page.startUpCallbacks.add(callback);
  if (repeats) page.subscriptions++;
  if (!isForGame()) return setNativeTimer(createTimer(callback, delay, args, repeats, 0), delay);

  const id = page.state.nextId++;
  page.state.timers.set(id, createTimer(callback, delay, args, repeats, page.attachment!.turns.time));
  changed(id);
  return id;
}

function scriptOf(source: string): Callback {
  return () => (0, eval)(source);
}

function setNativeTimer(timer: Timer, delay: number, knownId?: number): number {
  const { every } = timer;
  const repeats = delay === every;
  const fire = (): void => {
    if (mustWait(timer)) return previous.clearTimeout(handle);
    if (every === undefined) nativeTimers.delete(id);
    else if (repeats) timer.due = realNow() + every;
    else setNativeTimer(timer, every, id);
    callTimer(timer);
  };
  const handle = (repeats ? previous.setInterval : previous.setTimeout)(fire, delay);
  const id = knownId ?? handle;
  timer.due = realNow() + delay;
  nativeTimers.set(id, { pending: timer, handle });
  return id;
}

function requestFrame(callback: Callback): number {
  // The browser throws the right error for a callback that is no function.
  if (typeof callback !== 'function') return previous.requestAnimationFrame(callback);
  if (isToolRunning()) return previous.requestAnimationFrame((time) => asTool(() => callback(time)));
  if (page.isAfterReplay) return NO_ID;
  if (!hasStarted()) page.startUpCallbacks.add(callback);
  if (!isForGame()) return requestNativeFrame(createPending(callback));

  const id = page.state.nextId++;
  page.state.animationFrames.set(id, createPending(callback));
  changed(id);
  return id;
}

function requestNativeFrame(pending: Pending, knownId?: number): number {
  const handle = previous.requestAnimationFrame((time) => {
    if (mustWait(pending)) return;
    nativeFrames.delete(id);
    call(pending, [page.attachment?.turns.time ?? time]);
  });
  const id = knownId ?? handle;
  nativeFrames.set(id, { pending, handle });
  return id;
}

function cancel<T>(
  given: unknown,
  owned: Map<number, T>,
  native: NativeCallbacks<T>,
  stop: (handle: number) => void,
): void {
  if (page.isAfterReplay) return;
  const id = (given as number) | 0;
  if (owned.delete(id)) changed(id);
  else stop(native.get(id)?.handle ?? id);
  native.delete(id);
}

function changed(id: number): void {
  const { rewind, scheduler } = page.attachment!;
  noteChange();
  if (!rewind.replaying) scheduler.callbackChanged(id);
}
