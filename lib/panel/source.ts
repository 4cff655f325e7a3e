import { AnyMap, originalPositionFor, sourceContentFor, type TraceMap } from '@jridgewell/trace-mapping';

const MAX_CALLS = 6;
const MAX_SCRIPTS = 64;
const FETCH_MS = 20_000;
const LINES_AROUND = 2;
const MAX_LINE_LENGTH = 300;
/** `at name (file:1:2)` and `at file:1:2` in V8, `name@file:1:2` elsewhere. */
const CALL = /^\s*(?:at (?:(\S.*?) \()?|([^@]*)@)(.+?):(\d+):(\d+)\)?$/;
const MAP_LINK = /\/\/[#@] ?sourceMappingURL=([^\s'"`]+)[ \t]*$/gm;
/** What V8 makes a part of the name of a rewritten function. */
const LINKED_NAME = '$tickback.link.';
/** A stack names a rewritten inline script by such a path, with no origin. Any other bare path is a file on a server's disk. */
const SERVED_BY_TICKBACK = '/@tickback/';

export interface Call {
  name: string;
  file: string;
  line: number;
  column: number;
  /** The lines around it, where the page can read its source. */
  excerpt?: { line: number; text: string }[];
  /** Its script names a source map that cannot be read, so this is a line of the built script. */
  lacksMap?: boolean;
}

interface Script {
  text: string;
  map?: TraceMap;
  lacksMap?: boolean;
}

/** By URL. What was read first is the nearest to the code that is running, and a list of writes asks again and again. */
const scripts = new Map<string, Promise<Script>>();

export function parseStack(stack: string): Call[] {
  return stack
    .split('\n')
    .flatMap((text) => {
      const [, name, otherName, file, line, column] = CALL.exec(text) ?? [];
      return file
        ? [
            {
              name: (name ?? otherName ?? '').replace(LINKED_NAME, ''),
              file,
              line: Number(line),
              column: Number(column),
            },
          ]
        : [];
    })
    .slice(0, MAX_CALLS);
}

/** Follows each call through its script's source map. A call whose script cannot be read stays as it is. */
export function traceToSource(calls: Call[]): Promise<Call[]> {
  const trace = async (call: Call): Promise<Call> => {
    const { text, map, lacksMap } = await scriptAt(call.file);
    const original = map && originalPositionFor(map, { line: call.line, column: call.column - 1 });
    if (!original?.source) return { ...call, excerpt: excerptOf(text, call.line), lacksMap };
    const { source: file, line, column } = original;
    return { ...call, file, line, column: column + 1, excerpt: excerptOf(sourceContentFor(map!, file) ?? '', line) };
  };
  return Promise.all(calls.map((call) => trace(call).catch(() => call)));
}

/** The same text, with each line of a stack in it followed to the source. */
export async function traceText(text: string): Promise<string> {
  const lines = text.split('\n');
  const places = lines.flatMap((line, index) => (parseStack(line).length > 0 ? [index] : []));
  const calls = await traceToSource(places.flatMap((index) => parseStack(lines[index])));
  for (const [index, { name, file, line, column }] of calls.entries()) {
    const place = `${file}:${line}:${column}`;
    lines[places[index]] = `  at ${name ? `${name} (${place})` : place}`;
  }
  return lines.join('\n');
}

export function mapLinkIn(code: string): string | undefined {
  return [...code.matchAll(MAP_LINK)].at(-1)?.[1];
}

function scriptAt(file: string): Promise<Script> {
  const script = scripts.get(file) ?? readScript(file);
  scripts.delete(file);
  scripts.set(file, script);
  if (scripts.size > MAX_SCRIPTS) scripts.delete(scripts.keys().next().value!);
  const forget = (): void => void scripts.delete(file);
  script.then(({ lacksMap }) => lacksMap && forget(), forget);
  return script;
}

async function readScript(name: string): Promise<Script> {
  const file = name.startsWith(SERVED_BY_TICKBACK) ? location.origin + name : name;
  const text = await readOwn(new URL(file));
  const link = mapLinkIn(text);
  if (!link) return { text };
  const url = new URL(link, file);
  const json = await readOwn(url).catch(() => undefined);
  return json ? { text, map: new AnyMap(json, url.protocol === 'data:' ? file : url.href) } : { text, lacksMap: true };
}

/** The panel asks no server but the page's own. */
async function readOwn(url: URL): Promise<string> {
  const isOwn = url.protocol === 'data:' || (url.protocol !== 'file:' && url.origin === location.origin);
  const response = isOwn ? await fetch(url, { signal: AbortSignal.timeout(FETCH_MS) }) : undefined;
  if (!response?.ok) throw new Error(`${url.href} cannot be read.`);
  return response.text();
}

function excerptOf(source: string, line: number): Call['excerpt'] {
  const start = Math.max(0, line - 1 - LINES_AROUND);
  const lines = source.split(/\r?\n/, line + LINES_AROUND).slice(start);
  // A minified line is of no use as an excerpt.
  if (lines.length < line - start || lines.some((text) => text.length > MAX_LINE_LENGTH)) return undefined;
  const indent = Math.min(...lines.filter((text) => text.trim()).map((text) => text.search(/\S/)));
  return lines.map((text, index) => ({ line: start + index + 1, text: text.slice(indent) }));
}
