import { existsSync } from 'node:fs';
import { join } from 'node:path';
import picomatch from 'picomatch';
import type { Rule } from '../../base/check.js';

/** Each entry is a package's name, or a path or glob relative to the project. A folder stands for all that is in it. */
export interface RewriteOptions {
  /** If it names files, no others of yours are rewritten. If it names packages, no other packages are. */
  include?: readonly string[];
  /** These are never rewritten, so their variables and closures are not recorded. */
  exclude?: readonly string[];
}

const A_LIST: Rule = [
  (value) => Array.isArray(value) && value.every((entry) => typeof entry === 'string' && entry !== ''),
  "an array of package names, paths and globs, such as ['lodash', 'src/debug/**']",
];
export const REWRITE_RULES = { include: A_LIST, exclude: A_LIST };

/** The package that a path lies in, if any. */
export function packageOf(file: string): string | undefined {
  return /^(?:.*\/)?node_modules\/((?:@[^/]+\/)?[^/]+)\//.exec(file)?.[1];
}

/** Returns a test of a path that is relative to `root`, with `/`. */
export function createFilter({ include = [], exclude = [] }: RewriteOptions, root: string): (file: string) => boolean {
  const namesFiles = (entry: string): boolean =>
    !entry.startsWith('@') && (/[*/]/.test(entry) || existsSync(join(root, entry)));
  const [files, packages] = [include.filter(namesFiles), include.filter((entry) => !namesFiles(entry))];
  const [isIncluded, isExcluded] = [include, exclude].map(matcherOf);
  return (file) => {
    const name = packageOf(file);
    const isNarrowed = (name === undefined ? files : packages).length > 0;
    // No glob passes over `..`, and a workspace keeps its packages above the project.
    const names = name === undefined ? [file] : [file, file.replace(/^(?:\.\.\/)+/, ''), name];
    return (!isNarrowed || names.some(isIncluded)) && !names.some(isExcluded);
  };
}

function matcherOf(entries: readonly string[]): (name: string) => boolean {
  const globs = entries.flatMap((entry) => [entry.replace(/\/$/, ''), `${entry.replace(/\/$/, '')}/**`]);
  const matches = picomatch(globs, { dot: true });
  return (name) => matches(name);
}
