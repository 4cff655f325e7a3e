import { checkOptions } from '../../base/check.js';
import { TickbackError } from '../../base/errors.js';
import { Search, SEARCH_RULES } from './search.js';
import type { ShrinkOptions, ShrinkResult } from './types.js';

/** Finds the fewest frames and presses that lead from a recording's first state to the same failure. */
export async function shrink(recording: string | Uint8Array, options: ShrinkOptions): Promise<ShrinkResult> {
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
        `The failure needs a write that was made outside the update, so the result starts after the last such write, in frame ${startsAt}.`,
      );
    return { ...finding, ...result };
  } finally {
    search.close();
  }
}
