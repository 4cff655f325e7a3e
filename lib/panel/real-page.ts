// Taken at load, since a page adapter replaces the globals in order to stop the game's time. The panel keeps real time.
import { options } from 'preact';
import { realSetTimeout } from '../inspector/real-timers.js';

const { addEventListener, removeEventListener } = EventTarget.prototype;

/** Returns a function that removes the listener. */
export function listen<E extends Event>(
  target: EventTarget,
  type: string,
  listener: (event: E) => void,
  settings?: AddEventListenerOptions,
): () => void {
  addEventListener.call(target, type, listener as EventListener, settings);
  return () => removeEventListener.call(target, type, listener as EventListener, settings);
}

/** Preact would otherwise wait for the page's own animation frame before it runs an effect. */
export function scheduleEffectsInRealTime(): void {
  options.requestAnimationFrame ??= (run): void => void realSetTimeout(run);
}
