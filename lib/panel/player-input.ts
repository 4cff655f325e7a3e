import { listen } from '../base/host.js';

/** A browser sends the mouse's and the touch's events after these. */
const TYPES = ['keydown', 'keyup', 'pointerdown', 'pointermove', 'pointerup', 'click', 'wheel'];

/** Calls `hear` for each input that is not the panel's, ahead of the game. Returns a function that stops it. */
export function onPlayerInput(root: ShadowRoot, hear: () => void): () => void {
  const listener = (event: Event): unknown => event.composedPath().includes(root) || hear();
  const removers = TYPES.map((type) => listen(window, type, listener, { capture: true, passive: true }));
  return () => removers.forEach((remove) => remove());
}
