// What a download or a message did to the game is in the recording, and a replay repeats those writes. So a replay
// must not wait for the same thing again: the answer would come later, and do its work a second time in the live game.
import { isReplaying, page } from '../page.js';
import { hookAccessor, hookMethod, type Method } from '../turns/patch.js';

/** The events by which a download, a socket, a worker or a database answers. */
const ANSWERS = new Set(
  `load loadend error progress timeout readystatechange open message close success
  canplay canplaythrough loadeddata loadedmetadata`.split(/\s+/),
);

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
  hookMethod(WebSocket.prototype, 'send', ignored);
  hookMethod(Worker.prototype, 'postMessage', ignored);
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
