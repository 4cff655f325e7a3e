import type { SourceType } from '../../rewrite/rewrite.js';
import { packageOf } from './filter.js';
import { Rewriter, withInlineMap } from './rewriter.js';

const listIn = (variable: string): string[] => (process.env[variable] ?? '').split(/\s*,\s*/).filter(Boolean);

/** The libraries with an adapter that keep a game's state in their own variables, closures or proxies. */
const HOLDS_STATE =
  /^(?:@vue\/(?:reactivity|runtime-core|shared)|bitecs|matter-js|mobx|planck|proxy-compare|redux|valtio|zustand)$/;

const include = listIn('TICKBACK_INCLUDE');
const exclude = listIn('TICKBACK_EXCLUDE');
const rewriter = new Rewriter({ include, exclude }, process.cwd());
const forLibraries = new Rewriter({ exclude }, process.cwd());

/** A server's packages hold sockets and files, which no rewind can put back. So only some of them are rewritten. */
export function rewriteForNode(code: string, path: string, sourceType?: SourceType): string {
  const file = rewriter.nameOf(path);
  const name = packageOf(file);
  const chosen = name === undefined || include.includes(name) ? rewriter : HOLDS_STATE.test(name) && forLibraries;
  const result = chosen && chosen.rewriteFile(code, path, sourceType);
  return result ? withInlineMap(result) : code + rewriter.releases.statementFor(file);
}
