import { AnyMap, originalPositionFor, sourceContentFor, type TraceMap } from '@jridgewell/trace-mapping';

const MAX_CALLS = 6;
const LINES_AROUND = 2;
const MAX_LINE_LENGTH = 300;
/** `at name (file:1:2)` and `at file:1:2` in V8, `name@file:1:2` elsewhere. */
const CALL = /^\s*(?:at (?:(\S.*?) \()?|([^@]*)@)(.+?):(\d+):(\d+)\)?$/;

export interface Call {
  name: string;
  file: string;
  line: number;
  column: number;
  /** The lines around it, where the page can read its source. */
  excerpt?: { line: number; text: string }[];
}

export function parseStack(stack: string): Call[] {
  return stack
    .split('\n')
    .flatMap((text) => {
      const [, name, otherName, file, line, column] = CALL.exec(text) ?? [];
      return file ? [{ name: name ?? otherName ?? '', file, line: Number(line), column: Number(column) }] : [];
    })
    .slice(0, MAX_CALLS);
}

/** Follows each call through its script's source map. A call whose script cannot be read stays as it is. */
export function traceToSource(calls: Call[], signal: AbortSignal): Promise<Call[]> {
  const scripts = new Map<string, ReturnType<typeof readScript>>();
  const trace = async (call: Call): Promise<Call> => {
    if (!scripts.has(call.file)) scripts.set(call.file, readScript(call.file, signal));
    const { text, map } = await scripts.get(call.file)!;
    const original = map && originalPositionFor(map, { line: call.line, column: call.column - 1 });
    if (!original?.source) return { ...call, excerpt: excerptOf(text, call.line) };
    const { source: file, line, column } = original;
    return { ...call, file, line, column: column + 1, excerpt: excerptOf(sourceContentFor(map!, file) ?? '', line) };
  };
  return Promise.all(calls.map((call) => trace(call).catch(() => call)));
}

/** The same text, with each line of a stack in it followed to the source. */
export async function traceText(text: string, signal: AbortSignal): Promise<string> {
  const lines = text.split('\n');
  const places = lines.flatMap((line, index) => (parseStack(line).length > 0 ? [index] : []));
  const calls = await traceToSource(parseStack(text), signal);
  for (const [index, { name, file, line, column }] of calls.entries()) {
    const place = `${file}:${line}:${column}`;
    lines[places[index]] = `  at ${name ? `${name} (${place})` : place}`;
  }
  return lines.join('\n');
}

async function readScript(file: string, signal: AbortSignal): Promise<{ text: string; map?: TraceMap }> {
  const text = await readOwn(new URL(file), signal);
  const [, link] =
    /sourceMappingURL=(\S+)/.exec(text.slice(Math.max(0, text.lastIndexOf('//# sourceMappingURL=')))) ?? [];
  if (!link) return { text };
  const url = new URL(link, file);
  const json = await readOwn(url, signal).catch(() => undefined);
  return { text, map: json ? new AnyMap(json, url.protocol === 'data:' ? file : url.href) : undefined };
}

/** The panel asks no server but the page's own. */
async function readOwn(url: URL, signal: AbortSignal): Promise<string> {
  const isOwn = url.protocol === 'data:' || (url.protocol !== 'file:' && url.origin === location.origin);
  const response = isOwn ? await fetch(url, { signal }) : undefined;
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
