import { randomBytes } from 'node:crypto';
import { createServer, type IncomingMessage, type ServerResponse, STATUS_CODES } from 'node:http';
import { isIPv6 } from 'node:net';
import type { Duplex } from 'node:stream';
import { messageOf } from '../../base/errors.js';
import { SOCKET_PATH } from '../../inspector/remote/protocol.js';
import { admit, type Refusal } from './access.js';
import { listen } from './listen.js';

export interface SiteOptions {
  port?: number;
  host?: string;
  token?: string;
  page(): Promise<string>;
  /** Takes over a request for the socket that has passed every check, unless it returns a refusal. */
  upgrade?(request: IncomingMessage, socket: Duplex, head: Buffer): Refusal | undefined;
}

export interface Site {
  url: string;
  close(): Promise<void>;
}

const MAX_CONNECTIONS = 256;
const NOT_FOUND: Refusal = { status: 404, message: 'This server has one page, at the address in its link.' };
const HEADERS = {
  'Cache-Control': 'no-store',
  'Content-Security-Policy': "frame-ancestors 'none'",
  'Referrer-Policy': 'no-referrer',
  'X-Content-Type-Options': 'nosniff',
};

/** Serves one page and one socket behind a token. It never reads a path from the disk. */
export async function openSite(options: SiteOptions): Promise<Site> {
  const { port = 0, host = '127.0.0.1', token = randomBytes(24).toString('base64url') } = options;

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const send = (status: number, text: string, type = 'plain'): void =>
      void response.writeHead(status, { ...HEADERS, 'Content-Type': `text/${type}; charset=utf-8` }).end(text);
    const verdict = admit(request, { host, token });
    if ('status' in verdict) return send(verdict.status, verdict.message);
    if (verdict.path !== '/') return send(NOT_FOUND.status, NOT_FOUND.message);
    if (request.method === 'HEAD') return send(200, '', 'html');
    if (request.method !== 'GET') return send(405, 'This server only hands out its page.');
    await options.page().then(
      (html) => send(200, html, 'html'),
      (error: unknown) => send(500, messageOf(error)),
    );
  }

  const server = createServer((request, response) => void answer(request, response));
  server.maxConnections = MAX_CONNECTIONS;
  server.on('upgrade', (request: IncomingMessage, socket: Duplex, head: Buffer) => {
    socket.on('error', () => socket.destroy());
    const verdict = admit(request, { host, token });
    const isSocket = 'path' in verdict && verdict.path === SOCKET_PATH;
    const refusal =
      'status' in verdict ? verdict : isSocket && options.upgrade ? options.upgrade(request, socket, head) : NOT_FOUND;
    if (!refusal) return;
    const { status, message } = refusal;
    socket.end(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\n\r\n${message}`, () =>
      socket.destroy(),
    );
  });
  const listening = await listen(server, port, host);

  const reachable = host === '0.0.0.0' || host === '::' ? '127.0.0.1' : isIPv6(host) ? `[${host}]` : host;
  return { url: `http://${reachable}:${listening.port}/?token=${encodeURIComponent(token)}`, close: listening.close };
}
