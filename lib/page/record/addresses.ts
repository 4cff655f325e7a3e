// What a log says of an address. It never keeps a request's query, which may hold a token.

/** The folder that the page was loaded from. A game may change its address later. */
const FOLDER = globalThis.location?.pathname.replace(/[^/]*$/, '');
/** The script that holds tickback alone, if it came as one. */
const OWN_SCRIPT = (globalThis.document?.currentScript as HTMLScriptElement | null | undefined)?.src;

export function resolve(address: unknown): URL {
  try {
    return new URL(String(address), document.baseURI);
  } catch {
    return new URL('about:invalid');
  }
}

/** Relative to the page's folder where it can be, so that it holds wherever the build is served. */
export function nameOf(address: unknown): string {
  const { protocol, host, pathname } = resolve(address);
  if (!host && protocol !== 'file:') return protocol;
  if (host !== location.host) return `//${host}${pathname}`;
  return pathname.startsWith(FOLDER) ? pathname.slice(FOLDER.length) || '.' : pathname;
}

/**
 * An asset is fetched again in a replay, and any other answer is stored. Only the request decides this, so that no file
 * can make a replay send one.
 */
export function isAsset(method: string, address: unknown): boolean {
  const { protocol, host, pathname } = resolve(address);
  if (protocol === 'blob:' || protocol === 'data:') return true;
  const extension = /\.([a-z]\w*|3ds|7z)$/i.exec(pathname)?.[1].toLowerCase();
  if (!extension || !/^(GET|HEAD)$/i.test(method) || /^(php|aspx?|jsp|cgi)$/.test(extension)) return false;
  return !pathname.includes('/api/') && (host === location.host || !/^(json|xml|txt|html)$/.test(extension));
}

/** A line of a stack for a built-in such as `Promise.all`, or for the rewriting's wrapper of a promise's callback. */
const GO_BETWEEN = /\((?:index \d+|<anonymous>)\)$|tickbackResumes/;

/** The file of the outermost function that is running. Undefined for a console's code, an extension's or tickback's. */
export function callingScript(): string | undefined {
  // tickback's own hooks can fill the ten lines that a stack has by default.
  const limit = Error.stackTraceLimit;
  Error.stackTraceLimit = Infinity;
  const calls = new Error().stack?.trimEnd().split('\n') ?? [];
  Error.stackTraceLimit = limit;
  const outermost = calls.filter((line) => !GO_BETWEEN.test(line)).pop() ?? '';
  const address = /((?:https?|file):\/\/.*):\d+:\d+\)?$/.exec(outermost)?.[1];
  return address && !isOwnScript(address) ? nameOf(address) : undefined;
}

export function isOwnScript(address: string): boolean {
  return address === OWN_SCRIPT && /tickback/.test(address);
}
