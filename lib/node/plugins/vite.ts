import { checkOptions } from '../../base/check.js';
import { REWRITE_RULES, type RewriteOptions } from './filter.js';
import { developPlugins } from './vite-serve.js';

/** Under `vite`, the page is recorded from its first frame and has the panel, with no change to the game. */
export default function tickback(options: RewriteOptions = {}): { name: string }[] {
  checkOptions('tickback/vite', options, REWRITE_RULES);
  return developPlugins(options);
}
