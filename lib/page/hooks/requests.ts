// What a download or a message did to the game is in the recording, and a replay repeats those writes. So a replay
// must not wait for the same thing again: the answer would come later, and do its work a second time in the live game.
import { listen } from '../../base/host.js';
import { isReplaying, page } from '../page.js';
import { isAsset } from '../record/addresses.js';
import { eachMember, hookAccessor, hookConstructor, hookMethod, type Method } from '../turns/patch.js';

/** The events by which a download, a socket, a worker or a database answers. */
const ANSWERS = new Set(
  `load loadend error progress timeout readystatechange open message close success
  canplay canplaythrough loadeddata loadedmetadata`.split(/\s+/),
);

const SENDERS = {
  'WebSocket RTCDataChannel': 'send',
  'Worker BroadcastChannel': 'postMessage',
  'WebSocket EventSource': 'close',
  Worker: 'terminate',
  Navigator: 'sendBeacon',
  HTMLFormElement: 'submit requestSubmit',
  History: 'pushState replaceState back forward go',
  '=window': 'open',
};

const neverSettles = (real: Method): Method =>
  function (...args) {
    return isReplaying() ? new Promise(() => {}) : real.apply(this, args);
  };

const ignored = (real: Method): Method =>
  function (...args) {
    return isReplaying() ? undefined : real.apply(this, args);
  };

const ignoredForAnswers = (real: Method): Method =>
  function (...args) {
    return ANSWERS.has(args[0] as string) && isReplaying() ? undefined : real.apply(this, args);
  };

export function hookRequests(): void {
  hookMethod(window, 'fetch', neverSettles);
  hookMethod(window, 'createImageBitmap', neverSettles);
  hookMethod(HTMLImageElement.prototype, 'decode', neverSettles);
  hookMethod(window.BaseAudioContext?.prototype, 'decodeAudioData', neverSettles);
  eachMember(SENDERS, (owner, member) => hookMethod(owner, member, ignored));
  holdBackRequests();
  holdBackConnections();
  for (const name of ['addEventListener', 'removeEventListener'])
    hookMethod(EventTarget.prototype, name, ignoredForAnswers);

  const sources = [HTMLElement, XMLHttpRequestEventTarget, XMLHttpRequest, FileReader, WebSocket, Worker, IDBRequest];
  for (const { prototype } of sources) {
    for (const type of ANSWERS) {
      hookAccessor(prototype, `on${type}`, (_, set) => ({
        set(handler): void {
          page.subscriptions++;
          if (!isReplaying()) set.call(this, handler);
        },
      }));
    }
  }
}

/** An asset is still loaded, since a synchronous request needs it at once. */
function holdBackRequests(): void {
  const forAssets = new WeakSet<object>();
  hookMethod(
    XMLHttpRequest.prototype,
    'open',
    (open) =>
      function (...args) {
        forAssets[isAsset(String(args[0]), args[1]) ? 'add' : 'delete'](this as object);
        return open.apply(this, args);
      },
  );
  hookMethod(
    XMLHttpRequest.prototype,
    'send',
    (send) =>
      function (...args) {
        return (forAssets.has(this as object) ? send : ignored(send)).apply(this, args);
      },
  );
}

/** A replay opens no socket, starts no worker, and stays on the page. */
function holdBackConnections(): void {
  for (const name of ['WebSocket', 'EventSource', 'Worker']) {
    const unconnected = { readyState: 0, send() {}, close() {}, postMessage() {}, terminate() {} };
    hookConstructor(name, (create, args) =>
      isReplaying() ? Object.assign(new EventTarget(), unconnected) : create(args),
    );
  }
  const navigation = Reflect.get(window, 'navigation') as EventTarget | undefined;
  if (navigation) listen(navigation, 'navigate', (event) => isReplaying() && event.preventDefault());
}
