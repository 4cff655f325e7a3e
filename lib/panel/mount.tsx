import { options as preactOptions, render } from 'preact';
import { TickbackError } from '../base/errors.js';
import { listen } from '../base/host.js';
import { nextTask, nextTurn } from '../base/scheduler.js';
import type { Inspector } from '../inspector/inspector.js';
import { focusKeeper, isolateInput } from './isolate-input.js';
import { type MountOptions, Panel } from './model.js';
import { Shell } from './shell.js';
import { STYLES } from './styles/index.js';
import { TABS } from './tabs/index.js';

/** Mounts the panel on any inspector: of a game in this page, a file, or a remote game. `remove` leaves the inspector as it is. */
export function mountInspector(inspector: Inspector, options: MountOptions = {}): { panel: Panel; remove(): void } {
  if (typeof document === 'undefined')
    throw new TickbackError('NO_PAGE', 'The panel needs a page. In Node, use serveInspector() from tickback/node.');
  // Preact would otherwise run effects on the page's animation frames, which stop when an attached game is paused.
  preactOptions.requestAnimationFrame ??= (run): void => void nextTask().then(run);
  const host = document.createElement('div');
  const root = host.attachShadow({ mode: 'open' });
  // A constructed sheet needs no exception in the page's Content Security Policy, as a style element would.
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(STYLES);
  root.adoptedStyleSheets = [sheet];

  const panel = new Panel(inspector, options, [...TABS, ...(options.tabs ?? [])], root, focusKeeper(root));
  const darkness = matchMedia('(prefers-color-scheme: dark)');
  const followTheme = (): void => {
    panel.prefersDark = darkness.matches;
    panel.changed();
  };
  panel.changes.subscribe(() => updateDock(host, panel));
  followTheme();
  (options.container ?? document.body ?? document.documentElement).append(host);
  // The first drawing runs much code for the first time, so it has a task to itself.
  void nextTurn().then(() => cleanUps.length > 0 && render(<Shell panel={panel} />, root));
  const cleanUps = [
    isolateInput(panel),
    listen(darkness, 'change', followTheme),
    ...panel.tabs.flatMap((tab) => tab.start?.(panel) ?? []),
  ];

  return {
    panel,
    remove(): void {
      for (const cleanUp of cleanUps.splice(0)) cleanUp();
      render(null, root);
      panel.dispose();
      host.remove();
    },
  };
}

/** The attribute tells the style sheet, and any page that wants to make room, where the panel stands. */
function updateDock(host: HTMLElement, { settings, options, isOpen }: Panel): void {
  const where = !isOpen ? 'closed' : options.container ? 'inside' : settings.dock;
  const size = `${settings.dock === 'bottom' ? settings.height : settings.width}px`;
  if (host.dataset.tickback !== where) host.dataset.tickback = where;
  if (host.style.getPropertyValue('--tickback-size') !== size) host.style.setProperty('--tickback-size', size);
}
