import { hookAccessor, hookMethod, type Method, previous } from '../hooks/patch.js';
import { isForTool, isToolRunning, page } from '../page.js';
import type { Listener } from '../state.js';
import { noteReallyHeld } from './held.js';
import { INPUT_TYPES, isInput } from './records.js';

const { addEventListener: realListen, removeEventListener: realUnlisten } = previous;

type Given = EventListenerOrEventListenerObject | null;
type Callback = EventListener;

/** A gate stands in the browser for one of the game's listeners. */
const gates = new WeakMap<Callback, EventListener>();
const gated = new WeakMap<object, Callback>();
/** The entries of the page's state that the browser has been told of. */
let applied = new Set<Listener>();

export function hookListeners(): void {
  for (const type of INPUT_TYPES) realListen.call(window, type, onInput, { capture: true, passive: true });
  hookMethod(EventTarget.prototype, 'addEventListener', () => addListener as Method);
  hookMethod(EventTarget.prototype, 'removeEventListener', () => removeListener as Method);
  for (const owner of [window, Document.prototype, HTMLElement.prototype, SVGElement.prototype]) {
    for (const type of INPUT_TYPES) hookHandler(owner, type);
  }
}

/** Makes the browser's listeners those of the page's state, which a restore may have changed. */
export function syncListeners(): void {
  const wanted = new Set(page.state.listeners);
  if (wanted.size === applied.size && page.state.listeners.every((entry) => applied.has(entry))) return;
  // All are added anew, to get their order right.
  for (const entry of applied) apply(entry, false);
  for (const entry of wanted) apply(entry, true);
  applied = wanted;
}

/** The first to hear of each input, since it was added before the game loaded. */
function onInput(event: Event): void {
  if (page.attachment?.turns.isRunning || !isInput(event)) return;
  page.event = event;
  noteReallyHeld(event);
  if (!page.attachment) return;
  page.attachment.frames.expect(event);
  // A handler that comes from an attribute passes no hook on its way in.
  for (const target of event.composedPath()) {
    if (target instanceof Element && target.hasAttribute(`on${event.type}`)) gateHandler(target, event.type);
  }
}

function gateOf(listener: Callback): EventListener {
  let gate = gates.get(listener);
  if (gate) return gate;
  gate = function (this: EventTarget, event: Event): unknown {
    const listen = (): unknown => {
      const once = find(this, event.type, listener, event.eventPhase === Event.CAPTURING_PHASE ? 'capture' : undefined);
      if (once?.once) forget(once);
      return listener.call(this, event);
    };
    const { attachment } = page;
    if (!attachment || !isInput(event) || isToolElement(this)) return listen();
    const { turns, frames } = attachment;
    if (turns.isRunning) return turns.runAt(undefined, listen);
    return turns.rewind.paused || isForTool(event) ? undefined : frames.deliver(event, listen);
  };
  gates.set(listener, gate);
  gated.set(gate, listener);
  return gate;
}

function isToolElement(target: EventTarget): boolean {
  for (let node: unknown = target; node instanceof Element; node = (node.getRootNode() as ShadowRoot).host) {
    if (node.closest('[data-tickback]')) return true;
  }
  return false;
}

/** Elements are not rewound, so their listeners come and go with them. Those of the targets that last are rewound. */
function lasts(target: EventTarget): boolean {
  const isCanvas = target instanceof HTMLCanvasElement;
  return isCanvas || [window, document, document.documentElement, document.body].includes(target as Document);
}

const callers = new WeakMap<EventListenerObject, Callback>();

/** Undefined unless it listens for input. An object goes behind a function, where the page's state does not reach it. */
function callbackOf(type: string, given: Given): Callback | undefined {
  if (!INPUT_TYPES.has(type) || !given || Object(given) !== given) return undefined;
  if (typeof given === 'function') return given;
  if (!callers.has(given)) callers.set(given, (event) => given.handleEvent(event));
  return callers.get(given);
}

function addListener(
  this: EventTarget | undefined,
  type: string,
  given: Given,
  options?: AddEventListenerOptions | boolean,
): void {
  const target = this ?? window;
  const listener = callbackOf(type, given);
  if (!listener || isToolRunning()) return realListen.call(target, type, given, options);
  if (!lasts(target)) return realListen.call(target, type, gateOf(listener), options);
  const { once = false, passive, signal } = Object(options) as AddEventListenerOptions;
  const phase = phaseOf(options);
  if (signal?.aborted || find(target, type, listener, phase)) return;
  remember({ target, type, listener, phase, once, passive });
  signal?.addEventListener('abort', () => removeListener.call(target, type, listener, options));
}

function removeListener(
  this: EventTarget | undefined,
  type: string,
  given: Given,
  options?: AddEventListenerOptions | boolean,
): void {
  const target = this ?? window;
  const listener = callbackOf(type, given);
  realUnlisten.call(target, type, given, options);
  if (!listener) return;
  const entry = find(target, type, listener, phaseOf(options));
  if (entry) forget(entry);
  else realUnlisten.call(target, type, gates.get(listener) ?? null, options);
}

function phaseOf(options: EventListenerOptions | boolean | undefined): Listener['phase'] {
  const captures = typeof options === 'object' ? options?.capture : options;
  return captures ? 'capture' : 'bubble';
}

function find(target: EventTarget, type: string, listener?: Callback, phase?: Listener['phase']): Listener | undefined {
  return page.state.listeners.find(
    (entry) =>
      entry.target === target &&
      entry.type === type &&
      entry.listener === (listener ?? entry.listener) &&
      entry.phase === (phase ?? entry.phase),
  );
}

function remember(entry: Listener): void {
  page.state.listeners.push(entry);
  applied.add(entry);
  apply(entry, true);
}

function forget(entry: Listener): void {
  const { listeners } = page.state;
  listeners.splice(listeners.indexOf(entry), 1);
  applied.delete(entry);
  apply(entry, false);
}

/** A `once` listener is added as a lasting one: an event that a pause keeps from it must not use it up. */
function apply({ target, type, listener, phase, passive }: Listener, isOn: boolean): void {
  const gate = gateOf(listener);
  if (phase === 'handler') setGate(target, type, isOn ? gate : null);
  else (isOn ? realListen : realUnlisten).call(target, type, gate, { capture: phase === 'capture', passive });
}

let isSettingGate = false;

function setGate(target: EventTarget, type: string, gate: EventListener | null): void {
  isSettingGate = true;
  Reflect.set(target, `on${type}`, gate);
  isSettingGate = false;
}

function gateHandler(target: EventTarget, type: string): void {
  const handler: unknown = Reflect.get(target, `on${type}`);
  if (typeof handler === 'function') setGate(target, type, gateOf(handler as EventListener));
}

function hookHandler(owner: object, type: string): void {
  hookAccessor(owner, `on${type}`, (get, set) => ({
    get(): unknown {
      const handler = get.call(this);
      return gated.get(handler as object) ?? handler;
    },
    set(handler): void {
      const target = (this ?? window) as EventTarget;
      if (isSettingGate || isToolRunning()) return void set.call(target, handler);
      const old = find(target, type, undefined, 'handler');
      if (old) forget(old);
      if (typeof handler !== 'function') return void set.call(target, handler);
      const listener = handler as EventListener;
      if (lasts(target)) remember({ target, type, listener, phase: 'handler', once: false, passive: undefined });
      else set.call(target, gateOf(listener));
    },
  }));
}
