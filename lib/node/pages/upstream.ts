import type { IncomingHttpHeaders, IncomingMessage, ServerResponse } from 'node:http';
import { pipeline } from 'node:stream/promises';
import { messageOf, TickbackError } from '../../base/errors.js';
import type { Resource, ResourceKind, Site } from './site.js';

const TYPES: Record<ResourceKind, RegExp> = { html: /^text\/html/i, script: /(?:java|ecma)script/i, any: /^/ };
/** Cookies stay behind: those of 127.0.0.1 belong to whatever else runs on this machine. */
const REQUEST_HEADERS = ['accept', 'accept-language', 'range', 'sec-fetch-dest', 'user-agent'];
const RESPONSE_HEADERS = [
  'accept-ranges',
  'content-range',
  'content-type',
  'cross-origin-embedder-policy',
  'cross-origin-opener-policy',
];
const ANSWER_MS = 30_000;
const MAX_REDIRECTS = 5;

/** Hands out what one other server does. It asks no address but that server's. */
export class Upstream implements Site {
  readonly name: string;
  readonly entry: string;
  readonly #url: URL;

  private constructor(url: URL) {
    this.#url = url;
    this.entry = url.pathname + url.search + url.hash;
    this.name = url.origin + url.pathname;
  }

  /** Finds the page at `url`, through any redirects within its server. */
  static async open(url: URL, redirectsLeft: number = MAX_REDIRECTS): Promise<Upstream> {
    const site = new Upstream(url);
    const { status, headers, body } = await site.#ask(site.entry, 'GET', { accept: 'text/html' });
    await body?.cancel();
    if (status === 200 && TYPES.html.test(headers.get('content-type') ?? '')) return site;
    const location = headers.get('location');
    const next = location === null ? undefined : new URL(location, url);
    if (next?.origin === url.origin && redirectsLeft > 0) {
      next.search ||= url.search;
      next.hash ||= url.hash;
      return Upstream.open(next, redirectsLeft - 1);
    }
    const answer = next ? `leads to ${next.href}` : status === 200 ? 'is not a page' : `answers ${status}`;
    throw new TickbackError('BAD_PAGE', `${site.name} ${answer}. Give the address of the game's own page.`);
  }

  async read(target: string, kind: ResourceKind, headers: IncomingHttpHeaders = {}): Promise<Resource | undefined> {
    const answer = await this.#ask(target, 'GET', headers);
    const type = answer.headers.get('content-type') ?? '';
    if (answer.status !== 200 || !TYPES[kind].test(type)) return void (await answer.body?.cancel());
    return { bytes: Buffer.from(await answer.arrayBuffer()), charset: /charset="?([\w-]+)/i.exec(type)?.[1] };
  }

  async pass(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { status, headers, body, url } = await this.#ask(request.url!, request.method!, request.headers);
    for (const name of RESPONSE_HEADERS) if (headers.has(name)) response.setHeader(name, headers.get(name)!);
    // fetch has inflated a compressed body.
    if (headers.has('content-length') && !headers.has('content-encoding'))
      response.setHeader('content-length', headers.get('content-length')!);
    if (headers.has('location')) {
      const next = new URL(headers.get('location')!, url);
      const isOwn = next.origin === this.#url.origin;
      response.setHeader('location', isOwn ? `//${request.headers.host}${next.pathname}${next.search}` : next.href);
    }
    await pipeline((body ?? []) as AsyncIterable<Uint8Array>, response.writeHead(status));
  }

  async #ask(target: string, method: string, given: IncomingHttpHeaders): Promise<Response> {
    const { origin, username, password } = this.#url;
    const headers = new Headers();
    for (const name of REQUEST_HEADERS) if (given[name]) headers.set(name, String(given[name]));
    const login = Buffer.from(decodeURIComponent(`${username}:${password}`));
    if (username) headers.set('authorization', `Basic ${login.toString('base64')}`);
    const abort = new AbortController();
    const timer = setTimeout(() => abort.abort(new Error(`no answer in ${ANSWER_MS / 1000} s`)), ANSWER_MS);
    try {
      return await fetch(origin + target, { method, headers, redirect: 'manual', signal: abort.signal });
    } catch (cause) {
      const { code = messageOf(cause) } = Object((cause as Error).cause) as NodeJS.ErrnoException;
      const message = `${origin} cannot be reached (${code}). Start its server, or name the game's folder.`;
      throw new TickbackError('BAD_PAGE', message, { cause });
    } finally {
      clearTimeout(timer);
    }
  }
}
