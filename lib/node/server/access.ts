import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { isIP } from 'node:net';

export interface Refusal {
  status: number;
  message: string;
}

export interface Door {
  host: string;
  token: string;
}

/** Returns the reason to refuse a request, or else the path that it asks for. */
export function admit({ headers, url = '' }: IncomingMessage, door: Door): Refusal | { path: string } {
  const { host = '', origin } = headers;
  if (!isOwnHost(host, door.host))
    return { status: 403, message: 'This server does not answer to that name. Use the address in its link.' };
  // Programs send no Origin. A browser always does with a WebSocket, and no page can forge it.
  if (origin !== undefined && origin.replace(/^https?:\/\//, '') !== host)
    return { status: 403, message: 'This server answers only its own page.' };
  const [path, query] = url.split('?', 2);
  if (!timingSafeEqual(digestOf(new URLSearchParams(query).get('token') ?? ''), digestOf(door.token)))
    return { status: 401, message: 'The token is missing or wrong. Open the whole link that the server gave.' };
  return { path };
}

/** An attacker can point a DNS name at this machine, so only known names and addresses pass. Any port does, for a tunnel. */
export function isOwnHost(header: string, own: string): boolean {
  const [, bracketed, plain] = /^(?:\[([\da-f:.]+)\]|([\w.-]+))(?::\d+)?$/i.exec(header) ?? [];
  const name = (bracketed ?? plain ?? '').toLowerCase();
  return isLoopback(name) || name === own.toLowerCase() || (!isLoopback(own) && isIP(name) !== 0);
}

function isLoopback(name: string): boolean {
  return name === 'localhost' || name === '::1' || (isIP(name) === 4 && name.startsWith('127.'));
}

/** A hash has the same length for any text, which a comparison in constant time needs. */
function digestOf(text: string): Buffer {
  return createHash('sha256').update(text).digest();
}
