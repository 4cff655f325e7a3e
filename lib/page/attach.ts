import { createRewind, type Rewind, TickbackError } from 'tickback';
import { internalsOf } from '../rewind/internals.js';
import { pageAdapter } from './install.js';
import { type AttachOptions, checkArguments } from './options.js';

/** Records the page's game: takes over its time and input, tracks `roots` by their names, and mounts the panel. */
export function attach(roots: Readonly<Record<string, unknown>> = {}, options: AttachOptions = {}): Rewind {
  const adapter = pageAdapter();
  if (!adapter)
    throw new TickbackError('NO_PAGE', 'attach() needs a page. In Node or a worker, use createRewind() from tickback.');
  const { attachment } = adapter.page;
  if (attachment && !attachment.isAutomatic)
    throw new TickbackError(
      'ATTACHED',
      'This page is attached already. Add roots with rewind.track(), or detach() first.',
    );
  checkArguments(roots, options);
  const { globals, draw, maxPictureBytes, panel, ignore, opaque, ...rewindOptions } = options;
  const rewind = createRewind(rewindOptions);
  const internals = internalsOf(rewind, 'attach');
  // There are none with `enabled: false`, or under an alias to `tickback/off`.
  if (internals)
    adapter.connect(rewind, internals, roots, {
      globals,
      draw,
      maxPictureBytes,
      panel,
      ignore,
      opaque,
      seed: options.seed,
    });
  else adapter.switchOff();
  return rewind;
}

/** Gives the page back its time, timers and input, removes the panel and disposes of the rewind. The game plays on. */
export function detach(): void {
  pageAdapter()?.page.attachment?.rewind.dispose();
}
