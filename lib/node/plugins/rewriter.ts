import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, relative, resolve, sep } from 'node:path';
import sourceMapComments from 'convert-source-map';
import { warn } from '../../base/errors.js';
import { printable } from '../../recording/text/printable.js';
import { rewrite, type SourceMap, type SourceType } from '../../rewrite/rewrite.js';
import { packageRoot } from '../own-files.js';
import { hasModuleSyntax } from '../pages/imports.js';
import { createFilter, packageOf, type RewriteOptions } from './filter.js';
import { Releases } from './releases.js';

export interface RewrittenFile {
  code: string;
  map: SourceMap;
}

/** A smaller file is rewritten in a few milliseconds, and each edit of it would leave an entry in the cache. */
const CACHED_FROM = 50_000;
const OWN_BUNDLE = /(?:^|\/)tickback\.(?:global|record)[^/]*\.js$/;

/** Applies the rewriting to the files of one project that the options choose, and reports what it had to leave. */
export class Rewriter {
  readonly releases: Releases;
  readonly #accepts: (file: string) => boolean;
  /** tickback may be linked into the project, and then lies in no node_modules. */
  readonly #ownFolders: readonly string[];
  readonly #warned = new Set<string>();

  constructor(
    options: RewriteOptions,
    private readonly root: string,
  ) {
    this.releases = new Releases(root);
    this.#accepts = createFilter(options, root);
    this.#ownFolders = ['dist', 'lib', 'adapters'].map((folder) => `${this.nameOf(join(packageRoot(), folder))}/`);
  }

  /** A path on this machine, as the options and the panel name it. */
  nameOf(path: string): string {
    return relative(this.root, path).replaceAll(sep, '/');
  }

  accepts(file: string): boolean {
    const isOwn =
      packageOf(file) === 'tickback' || OWN_BUNDLE.test(file) || this.#ownFolders.some((own) => file.startsWith(own));
    return !isOwn && this.#accepts(file);
  }

  /** Gives nothing for code that stays as it is. */
  rewrite(code: string, file: string, sourceType: SourceType, inputMap?: object): RewrittenFile | undefined {
    if (!this.accepts(file)) return undefined;
    const cacheDir = code.length >= CACHED_FROM ? cacheFolder() : undefined;
    const { code: rewritten, map, warnings } = rewrite(code, { file, sourceType, inputMap, cacheDir });
    for (const warning of warnings.filter((text) => !this.#warned.has(text))) {
      this.#warned.add(warning);
      warn(printable(warning));
    }
    return map && { code: rewritten + this.releases.statementFor(file), map };
  }

  /** For a module or a CommonJS file on this machine. It follows the file's own source map, if there is one. */
  rewriteFile(
    code: string,
    path: string,
    sourceType: SourceType = sourceTypeOf(code, path),
  ): RewrittenFile | undefined {
    const file = this.nameOf(path);
    if (!this.accepts(file)) return undefined;
    const inputMap = linkedMap(code, path);
    const result = this.rewrite(code, file, sourceType, inputMap);
    return result && { ...result, map: inputMap ? result.map : { ...result.map, sources: [path] } };
  }
}

export function sourceTypeOf(code: string, path: string): SourceType {
  return /\.m[jt]s$/.test(path) || hasModuleSyntax(code) ? 'module' : 'commonjs';
}

export function withInlineMap({ code, map }: RewrittenFile): string {
  return `${code}\n${sourceMapComments.fromObject(map).toComment()}\n`;
}

function linkedMap(code: string, path: string): object | undefined {
  const read = (link: string): string => readFileSync(resolve(dirname(path), link), 'utf8');
  try {
    return (sourceMapComments.fromSource(code) ?? sourceMapComments.fromMapFileSource(code, read))?.toObject();
  } catch {
    // Many packages link to a map that they do not ship.
    return undefined;
  }
}

function cacheFolder(): string {
  const { XDG_CACHE_HOME, LOCALAPPDATA } = process.env;
  return join(XDG_CACHE_HOME || LOCALAPPDATA || join(homedir(), '.cache'), 'tickback');
}
