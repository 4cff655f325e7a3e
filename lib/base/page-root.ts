import { shared } from './shared.js';

/** The name of the root in which `attach` keeps the page's timers and listeners. */
export const PAGE_ROOT = 'tickback';

/** How the layers beneath a page's adapter call it. These are undefined where the page has none. */
export const pageHooks = /* @__PURE__ */ shared<{
  /** Is told of each new rewind, and of the copy of `createRewind` that has made it. */
  onRewind?(rewind: object, creator: object): void;
  /** Loads the page again, and runs it on this deflated log. */
  runLog?(log: Uint8Array): void;
}>('page hooks', {});
