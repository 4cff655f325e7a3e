import { realNow } from '../../base/host.js';
import { asTool, isToolRunning, page } from '../page.js';
import { LOOP_DEPTH, type Pending, type Timer } from '../state.js';
import { previous } from './patch.js';

/** What browsers make of a shorter delay in a chain of timers. */
const MIN_LOOP_DELAY = 4;

/** Callbacks that the browser schedules itself, before `attach` or in a pause, by the id that the page was given. */
type NativeCallbacks<T> = Map<number, { pending: T; handle: number }>;

const nativeTimers: NativeCallbacks<Timer> = new Map();
const nativeFrames: NativeCallbacks<Pending> = new Map();

export function hookTimers(): void {
  Object.assign(window, {
    setTimeout: (handler: TimerHandler, delay?: number, ...args: unknown[]) => setTimer(handler, delay, args, false),
    setInterval: (handler: TimerHandler, delay?: number, ...args: unknown[]) => setTimer(handler, delay, args, true),
    clearTimeout: clearTimer,
    clearInterval: clearTimer,
    requestAnimationFrame: requestFrame,
    cancelAnimationFrame: (id: number) =>
      cancel(id, page.state.animationFrames, nativeFrames, previous.cancelAnimationFrame),
  });
}

/** Runs a callback. Any callback that it requests gets the next `depth`. */
export function callPending({ callback, depth }: Pending, args: unknown[]): void {
  const outer = page.depth;
  page.depth = Math.min(LOOP_DEPTH, depth + 1);
  try {
    callback.apply(window, args);
  } finally {
    page.depth = outer;
  }
}

/** Takes over what the page asked for before `attach`, or during a pause. `now` is the page's time. */
export function adoptTimers(now: number): void {
  if (nativeTimers.size + nativeFrames.size === 0) return;
  const { timers, animationFrames } = page.state;
  for (const [id, { pending, handle }] of nativeTimers) {
    previous.clearTimeout(handle);
    timers.set(id, { ...pending, due: now + Math.max(0, pending.due - realNow()) });
  }
  for (const [id, { pending, handle }] of nativeFrames) {
    previous.cancelAnimationFrame(handle);
    animationFrames.set(id, pending);
  }
  nativeTimers.clear();
  nativeFrames.clear();
}

/** Gives the game's callbacks back to the browser, each with the time that it had left. */
export function releaseTimers(now: number): void {
  const { timers, animationFrames } = page.state;
  adoptTimers(now);
  for (const [id, timer] of timers) armTimer({ ...timer }, Math.max(0, timer.due - now), id);
  for (const [id, pending] of animationFrames) armFrame(pending, id);
  timers.clear();
  animationFrames.clear();
}

/** A callback that is requested in a pause is left to the browser, since a `draw` may need an animation frame. */
function isForGame(): boolean {
  const turns = page.attachment?.turns;
  return turns !== undefined && (turns.isRunning || !turns.rewind.paused);
}

/** A loop that starts in a pause, when a download ends for instance, belongs to the game and waits for the resume. */
function mustWait({ depth }: Pending): boolean {
  return depth === LOOP_DEPTH && page.attachment !== undefined;
}

function setTimer(handler: TimerHandler, delay: unknown, args: unknown[], repeats: boolean): number {
  const callback = (typeof handler === 'function' ? handler : () => (0, eval)(String(handler))) as Pending['callback'];
  const asked = Math.max(0, Number(delay) | 0);
  if (isToolRunning())
    return (repeats ? previous.setInterval : previous.setTimeout)(() => asTool(() => callback(...args)), asked);

  const depth = repeats ? LOOP_DEPTH : page.depth;
  const wait = depth === LOOP_DEPTH ? Math.max(MIN_LOOP_DELAY, asked) : asked;
  const timer = { callback, depth, args, due: 0, every: repeats ? wait : undefined };
  if (!isForGame()) return armTimer(timer, asked);
  const { state, attachment } = page;
  timer.due = attachment!.turns.start + wait;
  state.timers.set(state.nextId, timer);
  return state.nextId++;
}

function armTimer(timer: Timer, delay: number, knownId?: number): number {
  const { every } = timer;
  const repeats = delay === every;
  const fire = (): void => {
    if (mustWait(timer)) return previous.clearTimeout(handle);
    if (every === undefined) nativeTimers.delete(id);
    else if (repeats) timer.due = realNow() + every;
    else armTimer(timer, every, id);
    callPending(timer, timer.args);
  };
  const handle = (repeats ? previous.setInterval : previous.setTimeout)(fire, delay);
  const id = knownId ?? handle;
  timer.due = realNow() + delay;
  nativeTimers.set(id, { pending: timer, handle });
  return id;
}

function requestFrame(callback: FrameRequestCallback): number {
  // The browser has the right words for a callback that is no function.
  if (typeof callback !== 'function') return previous.requestAnimationFrame(callback);
  if (isToolRunning()) return previous.requestAnimationFrame((time) => asTool(() => callback(time)));
  const { state, depth } = page;
  const pending = { callback: callback as Pending['callback'], depth };
  if (!isForGame()) return armFrame(pending);
  state.animationFrames.set(state.nextId, pending);
  return state.nextId++;
}

function armFrame(pending: Pending, knownId?: number): number {
  const handle = previous.requestAnimationFrame((time) => {
    if (mustWait(pending)) return;
    nativeFrames.delete(id);
    callPending(pending, [page.attachment?.turns.clock ?? time]);
  });
  const id = knownId ?? handle;
  nativeFrames.set(id, { pending, handle });
  return id;
}

function clearTimer(id: unknown): void {
  cancel(id, page.state.timers, nativeTimers, previous.clearTimeout);
}

function cancel<T>(
  given: unknown,
  owned: Map<number, T>,
  native: NativeCallbacks<T>,
  stop: (handle: number) => void,
): void {
  const id = Number(given) | 0;
  if (!owned.delete(id)) stop(native.get(id)?.handle ?? id);
  native.delete(id);
}
