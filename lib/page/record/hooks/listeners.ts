// Gives the browser a wrapper in place of each of the page's listeners.
import { host, listen } from '../../../base/host.js';
import { hookAccessor, hookMethod, prototypeOf, words } from '../../turns/patch.js';
import type { Events, Listening } from '../events.js';

/** Logged also where nothing listens, so that a log still serves when a listener has been added. */
const ALWAYS_LOGGED = words('keydown keyup keypress mousedown mouseup pointerdown pointerup click input');
/** Those that a page may handle in an attribute, such as `onclick`. */
const IN_ATTRIBUTES = words(`load error resize change submit focus blur dblclick contextmenu wheel scroll ended
  canplaythrough mousemove mouseover mouseout mouseenter mouseleave pointermove touchstart touchmove touchend`);
const HANDLER_OWNERS = words(`Document Element HTMLElement SVGElement XMLHttpRequestEventTarget XMLHttpRequest WebSocket
  EventSource Worker MessagePort BroadcastChannel FileReader AudioScheduledSourceNode BaseAudioContext MediaQueryList
  Animation FontFaceSet VisualViewport ScreenOrientation SpeechSynthesisUtterance IDBRequest IDBOpenDBRequest
  IDBTransaction IDBDatabase`);

type Options = AddEventListenerOptions | boolean | undefined;

/** Returns a function that takes over the handlers which the parser has set on these targets, past all hooks. */
export function hookListeners(events: Events): (targets: EventTarget[], type: string) => void {
  const find = (target: EventTarget, type: string, phase: string, listener?: unknown): Listening | undefined =>
    events
      .listenersOf(target)
      .find((each) => each.type === type && each.phase === phase && each.listener === (listener ?? each.listener));

  hookMethod(
    EventTarget.prototype,
    'addEventListener',
    (add) =>
      function (given, listener, options) {
        const [target, type, phase] = [(this ?? window) as EventTarget, String(given), phaseOf(options as Options)];
        if (Object(listener) !== listener) return add.call(target, given, listener, options);
        const { once = false, passive, signal } = Object(options) as AddEventListenerOptions;
        if (signal?.aborted || find(target, type, phase, listener)) return undefined;
        const entry = events.add(target, { type, phase, once, listener: listener as EventListener });
        if (signal) listen(signal, 'abort', () => events.remove(target, entry));
        return add.call(target, type, entry.wrapper, { capture: phase === 'capture', passive });
      },
  );
  hookMethod(
    EventTarget.prototype,
    'removeEventListener',
    (remove) =>
      function (type, listener, options) {
        const target = (this ?? window) as EventTarget;
        const entry = listener ? find(target, String(type), phaseOf(options as Options), listener) : undefined;
        return entry ? events.remove(target, entry) : remove.call(target, type, listener, options);
      },
  );
  // The old names do not call the new ones.
  hookMethod(
    MediaQueryList.prototype,
    'addListener',
    () =>
      function (listener) {
        (this as EventTarget).addEventListener('change', listener as EventListener);
      },
  );
  hookMethod(
    MediaQueryList.prototype,
    'removeListener',
    () =>
      function (listener) {
        (this as EventTarget).removeEventListener('change', listener as EventListener);
      },
  );

  const adopters = new Map<string, [owner: object, adopt: (target: EventTarget) => void][]>();
  for (const owner of [window, ...HANDLER_OWNERS.map(prototypeOf)]) {
    for (const name of Object.keys(owner ?? {}).filter((key) => key.startsWith('on'))) {
      const type = name.slice(2);
      hookAccessor(owner, name, (get, set) => {
        const setHandler = (target: EventTarget, handler: unknown): void => {
          let entry = find(target, type, 'handler');
          if (typeof handler !== 'function')
            return void (entry && events.remove(target, entry), set.call(target, handler));
          entry ??= events.add(target, { type, phase: 'handler', once: false, listener: handler as EventListener });
          entry.listener = handler as EventListener;
          set.call(target, entry.wrapper);
        };
        const adopt = (target: EventTarget): void => {
          const handler = get.call(target);
          if (handler && handler !== find(target, type, 'handler')?.wrapper) setHandler(target, handler);
        };
        adopters.set(type, [...(adopters.get(type) ?? []), [owner!, adopt]]);
        return {
          get(): unknown {
            const handler = get.call(this);
            const entry = find((this ?? window) as EventTarget, type, 'handler');
            return entry && handler === entry.wrapper ? entry.listener : handler;
          },
          set(handler): void {
            setHandler((this ?? window) as EventTarget, handler);
          },
        };
      });
    }
  }

  const adoptHandlers = (targets: EventTarget[], type: string): void => {
    for (const [owner, adopt] of adopters.get(type) ?? []) {
      for (const target of targets) {
        const hasAttribute = target instanceof Element && target !== document.body && target.hasAttribute(`on${type}`);
        // An attribute of the body sets the window's handler, or the body's own.
        if (
          target === window
            ? owner === window
            : (hasAttribute || target === document.body) && isOwnedBy(owner, target, type)
        )
          adopt(target);
      }
    }
  };
  const onEvent = (event: Event): void => {
    if (ALWAYS_LOGGED.includes(event.type)) events.notice(event);
    adoptHandlers(event.composedPath(), event.type);
  };
  for (const type of [...ALWAYS_LOGGED, ...IN_ATTRIBUTES])
    listen(window, type, onEvent, { capture: true, passive: true });
  // An element's `load` does not pass the window.
  host.addEventListener.call(document, 'load', onEvent, true);
  return adoptHandlers;
}

/** The body's `onload` and its like stand for the window's. */
function isOwnedBy(owner: object, target: EventTarget, type: string): boolean {
  const isForWindow = target === document.body && Object.hasOwn(HTMLBodyElement.prototype, `on${type}`);
  return !isForWindow && Object.prototype.isPrototypeOf.call(owner, target);
}

function phaseOf(options: Options): Listening['phase'] {
  return (typeof options === 'object' ? options?.capture : options) ? 'capture' : 'bubble';
}
