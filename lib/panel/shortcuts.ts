import type { Status } from '../inspector/types.js';
import type { Panel, PanelTab } from './model.js';
import { addBookmark, canBookmark, seekBookmark } from './timeline/bookmarks.js';
import { spanShown, zoomed } from './timeline/zoom.js';
import {
  backToLive,
  continueHere,
  pause,
  setLoopEnd,
  shuttle,
  step,
  toggleLoop,
  togglePlay,
  toggleTarget,
} from './transport.js';

export interface Shortcut {
  /** As `KeyboardEvent.key` has them, in lower case. */
  keys: string[];
  /** How the list of shortcuts writes them, where that differs. */
  shown?: string[];
  does: string;
  run(panel: Panel, status: Status, which: number, event: KeyboardEvent): void;
}

const directionOf = (which: number): number => (which % 2 === 0 ? -1 : 1);

export function tabsOffered(panel: Panel, status: Status): PanelTab[] {
  return panel.tabs.filter((tab) => tab.isOffered?.(status) ?? true);
}

export function zoomBy(panel: Panel, status: Status, factor: number, around = status.frame): void {
  const extent = panel.extentOf(status);
  panel.zoom = zoomed(spanShown(panel.zoom, extent), extent, factor, around);
  panel.changed();
}

/** The shortcuts that work while the focus is in the panel. */
export const SHORTCUTS: readonly Shortcut[] = [
  { keys: [' ', 'k'], shown: ['Space'], does: 'Pause or play', run: togglePlay },
  {
    keys: ['arrowleft', 'arrowright', ',', '.', '<', '>'],
    shown: ['←', '→', ',', '.'],
    does: 'Step a frame; with Shift, ten',
    run: (panel, _, which, { shiftKey }) => step(panel, directionOf(which) * (shiftKey ? 10 : 1)),
  },
  {
    keys: ['pagedown', 'pageup'],
    shown: ['PgDn', 'PgUp'],
    does: 'Step a second',
    run: (panel, { tickRate }, which) => step(panel, directionOf(which) * Math.ceil(tickRate)),
  },
  {
    keys: ['j', 'l'],
    does: 'Play backwards, forwards; again for faster',
    run: (panel, status, which) => shuttle(panel, status, directionOf(which)),
  },
  {
    keys: ['home', 'end'],
    shown: ['Home', 'End'],
    does: 'Oldest frame, newest frame',
    run: (panel, { first, last }, which) => void panel.seek(which === 0 ? first : last),
  },
  { keys: ['v'], does: 'Back to live', run: (panel, { game }) => game && backToLive(panel) },
  {
    keys: ['c'],
    does: 'Continue from here',
    run: (panel, status) => status.moves === 'game' && continueHere(panel, status),
  },
  {
    keys: ['i', 'o'],
    does: 'Start the loop here, end it here',
    run: (panel, status, which) => setLoopEnd(panel, status, which === 0 ? 'from' : 'to'),
  },
  { keys: ['r'], does: 'Loop, or stop looping', run: toggleLoop },
  {
    keys: ['+', '-', '0', '='],
    shown: ['+', '−', '0'],
    does: 'Zoom in, out, to the whole history',
    run: (panel, status, which) => zoomBy(panel, status, [0.5, 2, Infinity, 0.5][which]),
  },
  {
    keys: ['b'],
    does: 'Bookmark this frame, or edit its note',
    run: (panel, status) => canBookmark(status) && addBookmark(panel, status),
  },
  {
    keys: ['[', ']'],
    does: 'Previous bookmark, next bookmark',
    run: (panel, status, which) => seekBookmark(panel, status, directionOf(which)),
  },
  { keys: ['t'], does: 'Go to the branches', run: (panel) => panel.focus('.branch') },
  { keys: ['g'], does: 'Go to a frame', run: (panel) => panel.focus('.frame-input') },
  { keys: ['f'], does: 'Find a frame by a condition', run: (panel) => panel.focus('.find input') },
  { keys: ['/'], does: 'Search in this tab', run: (panel) => panel.focus('.tab input') },
  {
    keys: [...'123456789'],
    shown: ['1…9'],
    does: 'Switch tabs; 9 again for the later ones',
    run(panel, status, which, { key }): void {
      const reached = tabsOffered(panel, status).slice(which, key === '9' ? undefined : which + 1);
      const next = reached.findIndex(({ id }) => id === panel.settings.tab) + 1;
      panel.set({ tab: reached[next % reached.length]?.id ?? panel.settings.tab });
      panel.focus('[role=tab][aria-selected=true]');
    },
  },
  {
    keys: ['?'],
    does: 'This list',
    run(panel): void {
      panel.showsHelp = !panel.showsHelp;
      panel.changed();
    },
  },
];

export function runShortcut(panel: Panel, event: KeyboardEvent): void {
  const { status } = panel;
  const [target] = event.composedPath() as Element[];
  const key = event.key.toLowerCase();
  if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
  const isTyping = target.matches('input, textarea, select, [contenteditable]');
  if (key === 'escape') return escape(panel, isTyping);
  if (isTyping || (key === ' ' && target.matches('button, summary')) || !status || status.last < 0) return;
  const shortcut = SHORTCUTS.find(({ keys }) => keys.includes(key));
  if (!shortcut) return;
  event.preventDefault();
  shortcut.run(panel, status, shortcut.keys.indexOf(key), event);
}

function escape(panel: Panel, isTyping: boolean): void {
  if (!panel.showsHelp && !(isTyping && panel.status?.mode !== 'live')) return panel.releaseKeys();
  panel.showsHelp = false;
  panel.focus('[role=slider]');
}

/** F9 is the only key that the panel takes from the page. Returns whether the event was that key. */
export function runHotkey(panel: Panel, event: KeyboardEvent): boolean {
  if (event.key !== 'F9' || event.ctrlKey || event.metaKey || event.altKey) return false;
  if (event.repeat) return true;
  const pauses = !event.shiftKey;
  panel.set({ visible: pauses || !panel.isOpen });
  const behindFile = panel.targetStatus?.game && panel.targetStatus;
  if (pauses && behindFile) toggleTarget(panel, behindFile);
  else if (pauses && panel.status?.game && panel.status.mode !== 'live') backToLive(panel);
  else if (!panel.isOpen) panel.releaseKeys();
  else {
    if (pauses) pause(panel);
    panel.focus('[role=slider]');
  }
  return true;
}
