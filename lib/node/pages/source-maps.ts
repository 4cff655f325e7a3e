import {
  AnyMap,
  encodedMappings,
  type EncodedSourceMap,
  originalPositionFor,
  TraceMap,
} from '@jridgewell/trace-mapping';
import { mapLinkIn, parseStack } from '../../panel/source.js';
import { OWN_PATH } from './launch-tags.js';
import { pathOf, type Site } from './site.js';

/** Such as `Array.forEach`. It has no place, so nothing tells the game's from tickback's. */
const BUILT_IN_CALL = /^\s+at [^(]*\(<anonymous>\)$/;
/** Stands for the site's origin while URLs are resolved. */
const SITE = 'http://site';

export function resolveTarget(link: string, target: string): string | undefined {
  const url = URL.canParse(link, SITE + target) ? new URL(link, SITE + target) : undefined;
  return url?.origin === SITE ? url.pathname + url.search : undefined;
}

/**
 * The source map that a script links to, or else the one beside it, where a build puts a hidden one. Only the site is
 * asked for it. Its sources are made absolute, so that the map can be served from anywhere.
 */
export async function sourceMapOf(code: string, target: string, site: Site): Promise<EncodedSourceMap | undefined> {
  const link = mapLinkIn(code) ?? `${pathOf(target)}.map`;
  const mapTarget = resolveTarget(link, target);
  try {
    const json = link.startsWith('data:')
      ? await (await fetch(link)).text()
      : mapTarget && (await site.read(mapTarget, 'any'))?.bytes.toString();
    if (!json) return undefined;
    const map = new AnyMap(json, pathOf(mapTarget ?? target));
    const { names, resolvedSources: sources, sourcesContent, ignoreList } = map;
    return { version: 3, names, sources, sourcesContent, ignoreList, mappings: encodedMappings(map) };
  } catch {
    // The game runs without it, as it does in a browser.
    return undefined;
  }
}

/** Follows a stack's calls to the source, and leaves out tickback's own. Places on `origin` become relative to it. */
export async function traceStack(
  stack: string,
  origin: string,
  mapAt: (target: string) => Promise<EncodedSourceMap | undefined>,
): Promise<string> {
  const maps = new Map<string, TraceMap | undefined>();
  const lines: string[] = [];
  for (const text of stack.split('\n')) {
    const [call] = parseStack(text);
    if (!call?.file.startsWith(`${origin}/`)) {
      if (!BUILT_IN_CALL.test(text)) lines.push(text.replaceAll(`${origin}/`, ''));
      continue;
    }
    const target = call.file.slice(origin.length);
    if (!maps.has(target)) maps.set(target, await mapAt(target).then((map) => map && new TraceMap(map)));
    const map = maps.get(target);
    const found = map && originalPositionFor(map, { line: call.line, column: call.column - 1 });
    const place = found?.source
      ? `${found.source}:${found.line}:${found.column + 1}`
      : `${pathOf(target)}:${call.line}:${call.column}`;
    const shown = place.replace(/^\/(?:\.\.\/)*/, '');
    if (!place.startsWith(OWN_PATH)) lines.push(`    at ${call.name ? `${call.name} (${shown})` : shown}`);
  }
  return lines.join('\n');
}
