import { createRewind, type Rewind } from 'tickback';
import { host } from '../../base/host.js';
import { pageHooks } from '../../base/page-root.js';
import { rewrittenCode } from '../../base/rewritten.js';
import { mountPanel } from '../../panel/index.js';
import { internalsOf } from '../../rewind/internals.js';
import { asTool, page } from '../page.js';
import { PageSession } from '../session.js';

/** A game is given this long to mount a panel for a rewind that it has made. */
const PANEL_WAIT_MS = 250;

/** The page's one rewind: the game's, if it makes one, and otherwise one that records all that the page's code holds. */
export class PageRewind {
  private gamesOwn: Rewind | undefined;
  private isMade = false;

  constructor(mountsPanel: boolean) {
    pageHooks.onRewind = (rewind, creator): void => {
      // tickback's own tools make rewinds too.
      if (creator === createRewind) return;
      this.gamesOwn = rewind as Rewind;
      if (page.attachment?.isAutomatic) page.attachment.giveWay();
      if (mountsPanel) host.setTimeout(() => this.mountPanelFor(rewind as Rewind), PANEL_WAIT_MS);
    };
  }

  get current(): Rewind | undefined {
    return page.attachment?.rewind ?? this.gamesOwn;
  }

  /** Attaches, unless the page has had a rewind. The history starts with `frame`. */
  start(frame = 0): void {
    if (this.current || this.isMade) return;
    this.isMade = true;
    page.recorder.muted(() => {
      const rewind = createRewind({ stateEvery: 'auto' });
      const internals = internalsOf(rewind, 'attach');
      if (!internals) return;
      internals.startAt(frame);
      const session = new PageSession(rewind, internals, { globals: !rewrittenCode() });
      session.isAutomatic = session.debugger.holdsAnswers = true;
      session.start({});
    });
  }

  private mountPanelFor(rewind: Rewind): void {
    const hasPanel = document.querySelector('[data-tickback]:not([data-tickback=banner],script)') !== null;
    const isDisposed = internalsOf(rewind, 'mountPanel')?.status().mode === 'disposed';
    if (hasPanel || isDisposed || page.attachment || this.gamesOwn !== rewind) return;
    rewind.frame$.subscribe({ complete: page.recorder.muted(() => asTool(() => mountPanel(rewind))) });
  }
}
