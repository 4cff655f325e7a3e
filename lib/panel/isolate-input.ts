// Keeps the panel's input and the game's apart.
import { listen } from '../base/host.js';
import type { Panel } from './model.js';
import { runHotkey, runShortcut } from './shortcuts.js';

/** These events stop at the panel. Moves and releases reach the page, or a drag that began in the game would never end. */
const KEPT_IN = [
  ...['keypress', 'beforeinput', 'input', 'paste', 'copy', 'cut'],
  ...['pointerdown', 'mousedown', 'touchstart', 'click', 'dblclick', 'contextmenu', 'wheel', 'dragover', 'drop'],
];

/** Remembers where the focus came from, so that it can be given back. */
export function focusKeeper(root: ShadowRoot): () => void {
  let outside: EventTarget | null = null;
  listen<FocusEvent>(root, 'focusin', ({ relatedTarget }) => {
    if (relatedTarget && !root.contains(relatedTarget as Node)) outside = relatedTarget;
  });
  return () => {
    if (!root.activeElement) return;
    (root.activeElement as HTMLElement).blur();
    (outside as HTMLElement | null)?.focus?.({ preventScroll: true });
  };
}

/** Returns a function that removes the listeners that outlive the panel's own elements. */
export function isolateInput(panel: Panel): () => void {
  const { root } = panel;
  /** The keys that went down in the panel. Any other key's release must reach the game, wherever the focus is by then. */
  const taken = new Set<string>();

  for (const type of KEPT_IN) listen(root, type, (event) => event.stopPropagation(), { passive: true });
  listen<KeyboardEvent>(root, 'keydown', (event) => {
    event.stopPropagation();
    if (!event.repeat) taken.add(event.code);
    runShortcut(panel, event);
  });
  // A click on a button of a running game leaves the keyboard with the game.
  listen<MouseEvent>(root, 'mousedown', (event) => {
    const isRunning = panel.status?.mode !== 'paused' && panel.status?.moves !== 'file' && !panel.options.standalone;
    if (isRunning && !root.activeElement && (event.target as Element).closest('button')) event.preventDefault();
  });

  const onKeyDown = (event: KeyboardEvent): void => {
    if (!event.repeat) taken.delete(event.code);
    if (runHotkey(panel, event)) {
      taken.add(event.code);
      event.preventDefault();
      event.stopPropagation();
    } else if (panel.options.standalone && event.target === document.body) runShortcut(panel, event);
  };
  const onKeyUp = (event: KeyboardEvent): void => {
    if (taken.has(event.code) && !event.composedPath().includes(root)) event.stopPropagation();
  };
  listen<KeyboardEvent>(root, 'keyup', (event) => void (taken.has(event.code) && event.stopPropagation()));
  const removers = [
    listen(window, 'keydown', onKeyDown, { capture: true }),
    listen(window, 'keyup', onKeyUp, { capture: true }),
  ];
  return () => removers.forEach((remove) => remove());
}
