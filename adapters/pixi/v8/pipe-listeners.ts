// Up to 8.9, a render pipe files its data by a view's uid, and listens on the view to free that data when it is destroyed.
// The data is not rewound, so the listener must not be either: a pipe throws if it is told to free what it does not have.
import { basePrototypeOf } from '../parts.js';

type Listener = (view: object) => void;

interface Emitter {
  on(event: unknown, listener: Listener, context?: unknown): Emitter;
  off(event: unknown, listener?: Listener, ...rest: unknown[]): Emitter;
  emit(event: unknown, ...args: unknown[]): boolean;
  listeners(event: string): Listener[];
}

const EVENT = 'destroyed';

const pipeListeners = new WeakMap<object, Set<Listener>>();
const patched = new WeakSet<object>();

/** Either the pipe's bound method, or an arrow function that calls it. */
function isPipeListener(listener: Listener): boolean {
  return `${listener?.name} ${listener}`.includes('destroyRenderable');
}

/** Has all the containers of this copy of Pixi keep a pipe's listeners apart from their recorded ones. */
export function hidePipeListeners(stage: object): void {
  const prototype = basePrototypeOf(stage) as Emitter;
  if (patched.has(prototype)) return;
  patched.add(prototype);
  const { on, off, emit } = prototype;

  prototype.on = function (event, listener, context): Emitter {
    if (event !== EVENT || !isPipeListener(listener)) return on.call(this, event, listener, context);
    pipeListeners.set(this, (pipeListeners.get(this) ?? new Set()).add(listener));
    return this;
  };
  prototype.off = function (event, listener, ...rest): Emitter {
    if (event === EVENT && listener && pipeListeners.get(this)?.delete(listener)) return this;
    return off.call(this, event, listener, ...rest);
  };
  prototype.emit = function (event, ...args): boolean {
    if (event === EVENT) freePipeData(this);
    return emit.call(this, event, ...args);
  };
}

/** A pipe makes its data again when it next draws the view. */
export function freePipeData(view: object): void {
  const listeners = pipeListeners.get(view);
  pipeListeners.delete(view);
  listeners?.forEach((listener) => listener(view));
}

/** Moves aside the pipes' listeners that a view got before `hidePipeListeners`. */
export function adoptPipeListeners(view: object): void {
  const emitter = view as Emitter;
  for (const listener of emitter.listeners(EVENT).filter(isPipeListener))
    emitter.off(EVENT, listener).on(EVENT, listener);
}
