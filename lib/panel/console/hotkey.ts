import { listen } from '../../base/host.js';
import type { Panel } from '../model.js';

export const PROMPT = '.console-prompt input';

/** The key opens the console. Pressed in the prompt, it puts the panel back as it was. Returns a clean-up. */
export function listenForHotkey(panel: Panel): () => void {
  let wasOpen = true;
  let isTaken = false;

  function onKeyDown(event: KeyboardEvent): void {
    const isPlain = !event.ctrlKey && !event.metaKey && !event.altKey && !event.shiftKey;
    if (event.code !== panel.settings.consoleKey || !isPlain || (panel.status && !panel.status.game)) return;
    const [target] = event.composedPath() as Partial<Element>[];
    const isInConsole = target === panel.root.querySelector(PROMPT);
    if (!isInConsole && target.matches?.('input, textarea, select, [contenteditable]')) return;
    isTaken = true;
    event.preventDefault();
    event.stopPropagation();
    if (event.repeat) return;
    if (isInConsole) {
      panel.releaseKeys();
      panel.set({ visible: wasOpen });
      wasOpen = true;
    } else {
      wasOpen = panel.isOpen;
      panel.showsHelp = false;
      panel.set({ visible: true, tab: 'console' });
      panel.focus(PROMPT);
    }
  }

  function onKeyUp(event: KeyboardEvent): void {
    if (!isTaken || event.code !== panel.settings.consoleKey) return;
    isTaken = false;
    event.stopPropagation();
  }

  const removers = [
    listen(window, 'keydown', onKeyDown, { capture: true }),
    listen(window, 'keyup', onKeyUp, { capture: true }),
  ];
  return () => removers.forEach((remove) => remove());
}
