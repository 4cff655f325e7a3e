import { rewrite, type RewriteOptions } from '../../lib/rewrite/rewrite.js';
import { installRuntime } from '../../lib/rewrite/runtime/install.js';

installRuntime();

/** Rewrites a CommonJS file, runs it, and returns its exports. */
export function load(
  file: string,
  source: string,
  options: Partial<RewriteOptions> = {},
): Record<string, () => unknown> {
  const { code, warnings } = rewrite(source, { file, sourceType: 'commonjs', ...options });
  if (code === source) throw new Error(warnings.join());
  const module = { exports: {} };
  (0, eval)(`(function (module, exports) {${code}\n})\n//# sourceURL=${file}`)(module, module.exports);
  return module.exports;
}
