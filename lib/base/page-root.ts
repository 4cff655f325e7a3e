/** The name of the root in which `attach` keeps the page's timers and listeners. */
export const PAGE_ROOT = 'tickback';
