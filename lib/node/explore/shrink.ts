import { A_STRING, checkOptions } from '../../base/check.js';
import { TickbackError } from '../../base/errors.js';
import { bytesOf, Search, SEARCH_RULES } from './search.js';
import type { PageShrinkOptions, ShrinkOptions, ShrinkResult } from './types.js';

const { seconds, timeout, signal, onProgress, onWarning } = SEARCH_RULES;
const PAGE_RULES = { page: A_STRING, seconds, timeout, signal, onProgress, onWarning };

/** Finds the fewest frames and presses that lead from a recording's first state to the same failure. */
export async function shrink(
  recording: string | Uint8Array,
  options: ShrinkOptions | PageShrinkOptions,
): Promise<ShrinkResult> {
  if ((options as Partial<PageShrinkOptions> | undefined)?.page === undefined)
    return shrinkGame(recording, options as ShrinkOptions);
  checkOptions('shrink with a page', options, PAGE_RULES);
  // Loaded on demand, with the code that drives a browser.
  const { shrinkPage } = await import('./page/shrink-page.js');
  return shrinkPage(bytesOf(recording), options as PageShrinkOptions);
}

async function shrinkGame(recording: string | Uint8Array, options: ShrinkOptions): Promise<ShrinkResult> {
  checkOptions('shrink', options ?? {}, SEARCH_RULES);
  const search = new Search(recording, options ?? {});
  try {
    const { finding, startsAt, ...result } = await search.run('shrink', {}, (soFar) => {
      search.startClock();
      options.onProgress?.(soFar);
    });
    const objection = await search.objectionTo(finding);
    if (objection) throw new TickbackError('NOT_EXACT', objection);
    if (startsAt !== undefined)
      search.warn(
        `The failure needs a write that was made outside the update, so the result starts with the last such write, in frame ${startsAt}.`,
      );
    return { ...finding, ...result };
  } finally {
    search.close();
  }
}
