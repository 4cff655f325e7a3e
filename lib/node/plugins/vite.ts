import { A_BOOLEAN, checkOptions } from '../../base/check.js';
import { REWRITE_RULES, type RewriteOptions } from './filter.js';
import { recordPlugin } from './vite-build.js';
import { developPlugins } from './vite-serve.js';

export type { RewriteOptions };

export interface VitePluginOptions extends RewriteOptions {
  /** Puts the recorder into what `vite build` makes, for testers. Default false: a build has nothing of tickback. */
  record?: boolean;
}

/** Under `vite`, the page is recorded from its first frame and has the panel, with no change to the game. */
export default function tickback(options: VitePluginOptions = {}): { name: string }[] {
  checkOptions('tickback/vite', options, { ...REWRITE_RULES, record: A_BOOLEAN });
  return [...developPlugins(options), ...(options.record ? [recordPlugin()] : [])];
}
