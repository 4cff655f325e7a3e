import { host, listen } from '../../base/host.js';
import { isToolRunning, noteChange, page } from '../page.js';
import { isForTool, isToolElement } from '../record/targets.js';
import type { Listener } from '../state.js';
import { hookAccessor, hookMethod, type Method } from '../turns/patch.js';
import { notePhysicallyHeld } from './held.js';
import { INPUT_TYPES, isInput } from './records.js';

/** The recorder's hooks, which lie beneath these. */
let realListen: EventTarget['addEventListener'];
let realUnlisten: EventTarget['removeEventListener'];

type Given = EventListenerOrEventListenerObject | null;
type Callback = EventListener;

/** The browser is given a wrapper in place of each of the game's listeners. */
const wrappers = new WeakMap<Callback, EventListener>();
const originals = new WeakMap<object, Callback>();
/** The entries of the page's state that the browser has been told of. */
let applied = new Set<Listener>();

export function hookListeners(): void {
  ({ addEventListener: realListen, removeEventListener: realUnlisten } = EventTarget.prototype);
  for (const type of INPUT_TYPES) listen(window, type, onInput, { capture: true, passive: true });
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

/** Runs before any other listener of an input event, since it was added before the game loaded. */
function onInput(event: Event): void {
  if (page.attachment?.turns.isRunning || !isInput(event)) return;
  page.event = event;
  notePhysicallyHeld(event);
  expectEvent(event);
}

/** Call it before an input event's first listener. */
export function expectEvent(event: Event): void {
  if (!page.attachment || !isInput(event) || !INPUT_TYPES.has(event.type)) return;
  page.attachment.frames.expect(event);
  // The parser sets the handler of an attribute such as `onclick` without calling any hook.
  for (const target of event.composedPath()) {
    if (target instanceof Element && target.hasAttribute(`on${event.type}`)) wrapAttributeHandler(target, event.type);
  }
}

function wrapperOf(listener: Callback): EventListener {
  let wrapper = wrappers.get(listener);
  if (wrapper) return wrapper;
  wrapper = function (this: EventTarget, event: Event): unknown {
    const run = (): unknown => {
      const once = find(this, event.type, listener, event.eventPhase === Event.CAPTURING_PHASE ? 'capture' : undefined);
      if (once?.once) forget(once);
      return listener.call(this, event);
    };
    const { attachment } = page;
    if (!attachment || !isInput(event) || isToolElement(this)) return run();
    const { rewind, turns, frames } = attachment;
    if (turns.isRunning) return frames.deliverInTurn(run);
    if (rewind.paused || isForTool(event)) return undefined;
    page.recorder.turnTime();
    return page.recorder.muted(() => frames.deliver(event, run));
  };
  wrappers.set(listener, wrapper);
  originals.set(wrapper, listener);
  return wrapper;
}

/** Whether this target's listeners are rewound. Other elements come and go, and their listeners go with them. */
function isPermanent(target: EventTarget): boolean {
  const isCanvas = target instanceof HTMLCanvasElement;
  return isCanvas || [window, document, document.documentElement, document.body].includes(target as Document);
}

const objectCallbacks = new WeakMap<EventListenerObject, Callback>();

/** Undefined for a listener that is not for input. A listener object is wrapped in a function, to keep it out of the state. */
function callbackOf(type: string, given: Given): Callback | undefined {
  if (!INPUT_TYPES.has(type) || !given || Object(given) !== given) return undefined;
  if (typeof given === 'function') return given;
  if (!objectCallbacks.has(given)) objectCallbacks.set(given, (event) => given.handleEvent(event));
  return objectCallbacks.get(given);
}

function addListener(
  this: EventTarget | undefined,
  type: string,
  given: Given,
  options?: AddEventListenerOptions | boolean,
): void {
  const target = this ?? window;
  const listener = callbackOf(type, given);
  page.subscriptions++;
  if (isToolRunning()) return host.addEventListener.call(target, type, given, options);
  if (!listener) return realListen.call(target, type, given, options);
  if (!isPermanent(target)) return realListen.call(target, type, wrapperOf(listener), options);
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
  else realUnlisten.call(target, type, wrappers.get(listener) ?? null, options);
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
  if (page.isAfterReplay) return;
  noteChange();
  page.state.listeners.push(entry);
  applied.add(entry);
  apply(entry, true);
}

function forget(entry: Listener): void {
  if (page.isAfterReplay) return;
  noteChange();
  const { listeners } = page.state;
  listeners.splice(listeners.indexOf(entry), 1);
  applied.delete(entry);
  apply(entry, false);
}

/** Leaves out `once`, or an event that is withheld in a pause would use the listener up. The wrapper removes it. */
function apply({ target, type, listener, phase, passive }: Listener, isOn: boolean): void {
  const wrapper = wrapperOf(listener);
  if (phase === 'handler') setHandler(target, type, isOn ? wrapper : null);
  else (isOn ? realListen : realUnlisten).call(target, type, wrapper, { capture: phase === 'capture', passive });
}

let isSettingHandler = false;

function setHandler(target: EventTarget, type: string, wrapper: EventListener | null): void {
  isSettingHandler = true;
  Reflect.set(target, `on${type}`, wrapper);
  isSettingHandler = false;
}

function wrapAttributeHandler(target: EventTarget, type: string): void {
  const handler: unknown = Reflect.get(target, `on${type}`);
  if (typeof handler === 'function') setHandler(target, type, wrapperOf(handler as EventListener));
}

function hookHandler(owner: object, type: string): void {
  hookAccessor(owner, `on${type}`, (get, set) => ({
    get(): unknown {
      const handler = get.call(this);
      return originals.get(handler as object) ?? handler;
    },
    set(handler): void {
      const target = (this ?? window) as EventTarget;
      if (isSettingHandler || isToolRunning()) return void set.call(target, handler);
      const old = find(target, type, undefined, 'handler');
      if (old) forget(old);
      if (typeof handler !== 'function') return void set.call(target, handler);
      const listener = handler as EventListener;
      page.subscriptions++;
      if (isPermanent(target)) remember({ target, type, listener, phase: 'handler', once: false, passive: undefined });
      else set.call(target, wrapperOf(listener));
    },
  }));
}
