import { checkOptions } from '../../base/check.js';
import { REWRITE_RULES, type RewriteOptions } from './filter.js';
import { webpackPlugin } from './unplugin.js';

export type { RewriteOptions };

/** A webpack plugin for development builds. Every rewind in the bundle then records its variables and closures. */
export default function tickback(options: RewriteOptions = {}): { apply(compiler: unknown): void } {
  checkOptions('tickback/webpack', options, REWRITE_RULES);
  return webpackPlugin(options);
}
