import { checkOptions } from '../../base/check.js';
import { REWRITE_RULES, type RewriteOptions } from './filter.js';
import { esbuildPlugin } from './unplugin.js';

export type { RewriteOptions };

/** An esbuild plugin for development builds. Every rewind in the bundle then records its variables and closures. */
export default function tickback(options: RewriteOptions = {}): { name: string; setup(build: unknown): void } {
  checkOptions('tickback/esbuild', options, REWRITE_RULES);
  return esbuildPlugin(options);
}
