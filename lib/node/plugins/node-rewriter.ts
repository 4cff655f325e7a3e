import { packageOf } from './filter.js';
import { Rewriter, withInlineMap } from './rewriter.js';
import type { SourceType } from '../../rewrite/rewrite.js';

const listIn = (variable: string): string[] => (process.env[variable] ?? '').split(/\s*,\s*/).filter(Boolean);

const include = listIn('TICKBACK_INCLUDE');
const rewriter = new Rewriter({ include, exclude: listIn('TICKBACK_EXCLUDE') }, process.cwd());

/** A server's packages hold sockets and files, which no rewind can put back. So only those that are named are rewritten. */
export function rewriteForNode(code: string, path: string, sourceType?: SourceType): string {
  const name = packageOf(rewriter.nameOf(path));
  const result =
    name === undefined || include.includes(name) ? rewriter.rewriteFile(code, path, sourceType) : undefined;
  return result ? withInlineMap(result) : code;
}
