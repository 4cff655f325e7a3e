import type { PanelTab } from '../model.js';
import { listenForHotkey } from './hotkey.js';
import { modelOf } from './model.js';
import { ConsoleView } from './view.js';
import { Watches } from './watches.js';

export const CONSOLE_TAB: PanelTab = {
  id: 'console',
  title: 'Console',
  View: ConsoleView,
  Overlay: Watches,
  isOffered: ({ game }) => game !== undefined,
  start(panel) {
    const cleanUps = [listenForHotkey(panel), modelOf(panel).start()];
    return () => cleanUps.forEach((cleanUp) => cleanUp());
  },
};
