// The source transform. It runs in Node only: no browser bundle may import it.
import remapping from '@jridgewell/remapping';
import { encodedMap } from '@jridgewell/trace-mapping';
import type * as ES from 'estree';
import { parseSync } from 'oxc-parser';
import { messageOf } from '../base/errors.js';
import { VERSION } from '../base/version.js';
import { AccessWriter } from './access.js';
import { cached } from './cache.js';
import { Closures } from './closures.js';
import { Insertions } from './insertions.js';
import { Lifetimes } from './lifetimes.js';
import { Origins } from './origins.js';
import { findOwnCode } from './own-code.js';
import { HOOKS, IDLE_HOOKS } from './runtime/hooks.js';
import { Scopes, type SourceType } from './scopes.js';
import { Transform } from './transform.js';
import { Unheld } from './unheld.js';

export type { SourceType };

export interface RewriteOptions {
  /** The name to show: its path in the project, with forward slashes. One in `node_modules/` counts as a dependency. */
  file: string;
  /** `script` is a classic or inline script, whose top-level variables are globals. */
  sourceType: SourceType;
  /** The map from `code` to its sources, as JSON or parsed. */
  inputMap?: string | object;
  /** A folder to keep results in. */
  cacheDir?: string;
}

export interface SourceMap {
  version: number;
  sources: string[];
  sourcesContent?: (string | null)[];
  names: string[];
  mappings: string;
}

export interface Rewritten {
  code: string;
  /** Back to the sources of `inputMap`, or else to `file`. Undefined if the code is returned as it was. */
  map: SourceMap | undefined;
  warnings: string[];
}

/** The version alone would let a checkout that is being worked on use stale results. */
const BUILD = [
  VERSION,
  IDLE_HOOKS,
  Transform,
  Scopes,
  Lifetimes,
  Closures,
  AccessWriter,
  Insertions,
  Origins,
  Unheld,
  findOwnCode,
].join();

/**
 * Adds to a file what the scan needs to reach its variables, closures and #private fields. Lines keep their numbers.
 * It never throws: a file that it cannot handle is returned as it is, with a warning.
 */
export function rewrite(code: string, options: RewriteOptions): Rewritten {
  const { file, sourceType, inputMap, cacheDir } = options;
  const make = (): Rewritten => {
    try {
      return rewriteAfresh(code, options);
    } catch (error) {
      return {
        code,
        map: undefined,
        warnings: [`${file} is left as it is, so its variables are not recorded: ${messageOf(error)}`],
      };
    }
  };
  return cacheDir ? cached(cacheDir, [BUILD, file, sourceType, code, inputMap], make) : make();
}

function rewriteAfresh(code: string, { file, sourceType, inputMap }: RewriteOptions): Rewritten {
  const warnings: string[] = [];
  const unchanged = { code, map: undefined, warnings };
  // It has been rewritten before, as a bundle of rewritten files has.
  if (code.includes(`${HOOKS}.file(`)) return unchanged;
  const { program, errors } = parseSync(file, code, { lang: 'js', sourceType, preserveParens: false });
  if (errors.length > 0) {
    const line = code.slice(0, errors[0].labels[0]?.start).split('\n').length;
    throw new Error(`line ${line} cannot be parsed. ${errors[0].message}`);
  }
  if (program.body.length === 0) return unchanged;

  let origins: Origins;
  try {
    origins = new Origins(code, file, inputMap);
  } catch (error) {
    warnings.push(`The source map of ${file} cannot be read, so its names and lines are not used: ${messageOf(error)}`);
    origins = new Origins(code, file);
  }
  const text = new Transform(code, program as unknown as ES.Program, sourceType, origins).run();
  const options = { source: file, hires: 'boundary', includeContent: !origins.map } as const;
  const map = origins.map
    ? remapping([{ ...text.generateDecodedMap(options), version: 3 }, encodedMap(origins.map)], () => null)
    : text.generateMap(options);
  return { code: text.toString(), map: { ...map } as SourceMap, warnings };
}
