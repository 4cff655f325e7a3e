import { createRewind, type Rewind, TickbackError, type TrackOptions } from 'tickback';
import { mountPanel, type PanelOptions } from '../panel/index.js';
import { internalsOf } from '../rewind/internals.js';
import { adviser } from './advice.js';
import { Changes } from './changes.js';
import { Frames } from './frames.js';
import { adoptTimers, releaseTimers } from './hooks/timers.js';
import { syncListeners } from './input/listeners.js';
import { type AttachOptions, checkArguments } from './options.js';
import { asTool, page } from './page.js';
import { addRoot, Globals } from './roots.js';
import { Screen } from './screen.js';
import { PAGE_ROOT } from './state.js';
import { Turns } from './turns.js';

const DEFAULT_PICTURE_BYTES = 64 * 2 ** 20;

/** Records the page's game: takes over its time and input, tracks `roots` by their names, and mounts the panel. */
export function attach(roots: Readonly<Record<string, unknown>> = {}, options: AttachOptions = {}): Rewind {
  if (typeof document === 'undefined')
    throw new TickbackError('NO_PAGE', 'attach() needs a page. In Node or a worker, use createRewind() from tickback.');
  if (page.attachment)
    throw new TickbackError(
      'ATTACHED',
      'This page is attached already. Add roots with rewind.track(), or detach() first.',
    );
  checkArguments(roots, options);
  const { globals, draw, maxPictureBytes, panel = true, ignore, opaque, ...rewindOptions } = options;
  const rewind = createRewind(rewindOptions);
  const internals = internalsOf(rewind, 'attach');
  // There are none with `enabled: false`, or under an alias to `tickback/off`.
  if (!internals) return rewind;

  const { state } = page;
  const turns = new Turns(rewind);
  const screen = new Screen(state, turns, draw, maxPictureBytes ?? (draw ? 0 : DEFAULT_PICTURE_BYTES));
  rewind.track(PAGE_ROOT, state, {
    // A frame meter or an analytics script sets other timers in a replay. If the game does, its own state will show it.
    compare: false,
    // What a timer is given belongs to the game's roots, and to their options.
    ignore: ['args'],
    afterRestore(): void {
      syncListeners();
      frames.restored();
      screen.restored();
    },
  });
  const changes = new Changes(internals);
  const rootNames = (): string[] => [...internals.roots().keys()].filter((name) => name !== PAGE_ROOT);
  const rootOptions: TrackOptions = { ignore, opaque: (value) => value === rewind || (opaque?.(value) ?? false) };
  for (const [name, value] of Object.entries(roots)) addRoot(rewind, name, value, rootOptions);
  const variables = globals ? new Globals(rewind, rootNames, rootOptions) : undefined;

  const frames = new Frames(internals, state, turns, changes, () => {
    screen.refresh();
    if (!rewind.paused) variables?.bindNew();
  });
  page.attachment = { turns, frames };
  state.time = turns.clock;
  adoptTimers(state.time);
  const panelOptions: PanelOptions = {
    preview: (frame) => screen.preview(frame),
    advise: adviser(rootNames),
  };
  const removePanel = panel ? asTool(() => mountPanel(rewind, panelOptions)) : undefined;

  rewind.beforeUpdate(() => rewind.replaying && screen.replayed());
  rewind.frame$.subscribe({
    next: ({ frame, cause }) => (cause === 'record' ? screen.recorded(frame) : screen.refresh()),
    complete(): void {
      page.attachment = undefined;
      frames.stop();
      releaseTimers(turns.clock);
      changes.dispose();
      screen.dispose();
      removePanel?.();
    },
  });
  return rewind;
}

/** Gives the page back its time, timers and input, removes the panel and disposes of the rewind. The game plays on. */
export function detach(): void {
  page.attachment?.turns.rewind.dispose();
}
