import { isRepeating, page } from '../page.js';
import { hookAccessor, hookMethod, type Method } from '../turns/patch.js';

/** In a replay, a redraw or a run from the start. */
function isSilent(): boolean {
  return isRepeating() || page.recorder.player !== undefined;
}

/** A hook that calls `instead` in place of the real method while the page is silent. */
function skippedInReplay(instead: (self: unknown) => unknown = (): void => undefined): (real: Method) => Method {
  return (real) =>
    function (...args) {
      return isSilent() ? instead(this) : real.apply(this, args);
    };
}

/** In a run from the start, the recorder takes such a promise's outcome from the log. */
const resolved = (real: Method): Method =>
  function (...args) {
    return isRepeating() ? Promise.resolve() : real.apply(this, args);
  };

/** Holds back what a replay must not do again: sound, cookies, dialogs, and seizing the screen or the pointer. */
export function hookEffects(): void {
  hookMethod(HTMLMediaElement.prototype, 'play', resolved);
  hookMethod(HTMLMediaElement.prototype, 'pause', skippedInReplay());
  hookAccessor(HTMLMediaElement.prototype, 'currentTime', (_, set) => ({ set: skippedInReplay()(set) }));
  hookWebAudio();
  hookMethod(window.SpeechSynthesis?.prototype, 'speak', skippedInReplay());
  hookMethod(Navigator.prototype, 'vibrate', skippedInReplay());
  hookAccessor(Document.prototype, 'cookie', (_, set) => ({ set: skippedInReplay()(set) }));
  for (const name of ['requestFullscreen', 'requestPointerLock']) hookMethod(Element.prototype, name, resolved);
  for (const name of ['setPointerCapture', 'releasePointerCapture'])
    hookMethod(Element.prototype, name, skippedInReplay());

  hookMethod(window, 'alert', skippedInReplay());
}

function hookWebAudio(): void {
  // Stopping a source that never started throws.
  const neverStarted = new WeakSet<object>();
  const source = window.AudioScheduledSourceNode?.prototype;
  for (const owner of [source, window.AudioBufferSourceNode?.prototype]) {
    hookMethod(
      owner,
      'start',
      skippedInReplay((node) => void neverStarted.add(node as object)),
    );
  }
  hookMethod(
    source,
    'stop',
    (stop) =>
      function (...args) {
        if (!isSilent() && !neverStarted.has(this as object)) stop.apply(this, args);
      },
  );
}
