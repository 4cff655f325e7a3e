import { type WebSocket, WebSocketServer } from 'ws';
import { A_BOOLEAN, checkArgument, checkOptions, type Rule } from '../../base/check.js';
import { describe, TickbackError } from '../../base/errors.js';
import { repeat } from '../../base/scheduler.js';
import { type MatchInfo, MAX_MESSAGE_BYTES } from '../../inspector/remote/protocol.js';
import type { Rewind } from '../../rewind/api.js';
import { EndedMatches } from './ended-matches.js';
import { Match, type MatchOptions } from './match.js';
import { pageHtml } from './page.js';
import { openSite } from './site.js';
import { Viewer } from './viewer.js';

export interface InspectorServerOptions {
  /** Default: a free one. */
  port?: number;
  /** Default `127.0.0.1`, which only this machine can reach. */
  host?: string;
  /** Refuses every change to a match. Default false. */
  readOnly?: boolean;
  /** Default: a fresh random one. With a fixed token and port, an open page reconnects after a restart. */
  token?: string;
}

export interface InspectorServer {
  /** Includes the access token. */
  readonly url: string;
  /** Lists a match. Returns a function that removes it. If someone is looking at its past then, its history stays for a while. */
  add(name: string, rewind: Rewind, options?: MatchOptions): () => void;
  /** Drops the viewers and frees the port. The matches go on. */
  close(): Promise<void>;
}

const MAX_VIEWERS = 32;
const LIST_MS = 500;
const A_NAME: Rule = [(name) => typeof name === 'string' && name !== '', 'a string that is not empty'];
const RULES: Record<keyof InspectorServerOptions, Rule> = {
  port: [(port) => typeof port === 'number' && port === (port & 0xffff), 'a whole number from 0 to 65535'],
  // To Node, an empty host means every address.
  host: A_NAME,
  readOnly: A_BOOLEAN,
  token: [(token) => typeof token === 'string' && token.length >= 16, 'a secret of at least 16 characters'],
};

/** Serves a page that shows every added match, live and in the past. */
export async function serveInspector(options: InspectorServerOptions = {}): Promise<InspectorServer> {
  checkOptions('serveInspector()', options, RULES);
  const { readOnly = false, ...address } = options;
  const matches = new Map<string, Match>();
  const ended = new EndedMatches();
  const lobby = { readOnly, matches, ended, list: [] as MatchInfo[] };
  const viewers = new Set<Viewer>();
  const sockets = new WebSocketServer({
    noServer: true,
    clientTracking: false,
    maxPayload: MAX_MESSAGE_BYTES,
    // One message a turn of the event loop, so that a burst of them cannot hold up a tick.
    allowSynchronousEvents: false,
  });
  let stopListing: (() => void) | undefined;
  let closing: Promise<void> | undefined;

  function relist(): void {
    const byName = new Map(ended.all.filter(({ name }) => !matches.has(name)).map((match) => [match.name, match]));
    lobby.list = [...matches.values(), ...byName.values()].map((match) => match.info());
    for (const viewer of viewers) viewer.refresh();
    for (const match of matches.values()) match.remember(isStudied(match));
  }

  function isStudied(match: Match): boolean {
    return [...viewers].some((viewer) => viewer.isInPastOf(match));
  }

  function remove(match: Match | undefined): void {
    if (!match || matches.get(match.name) !== match) return;
    matches.delete(match.name);
    const kept = isStudied(match) && match.end();
    if (kept) ended.add(kept);
  }

  function join(socket: WebSocket): void {
    const viewer = new Viewer(socket, lobby);
    viewers.add(viewer);
    stopListing ??= repeat(relist, LIST_MS);
    socket.on('close', () => leave(viewer));
    relist();
  }

  function leave(viewer: Viewer): void {
    viewer.close();
    viewers.delete(viewer);
    if (viewers.size > 0) return;
    for (const match of matches.values()) match.remember(false);
    stopListing?.();
    stopListing = undefined;
  }

  const site = await openSite({
    ...address,
    page: () => pageHtml(),
    upgrade(request, socket, head) {
      if (viewers.size >= MAX_VIEWERS) return { status: 503, message: `${MAX_VIEWERS} viewers are here. Close one.` };
      return void sockets.handleUpgrade(request, socket, head, join);
    },
  });

  return {
    url: site.url,
    add(name, rewind, matchOptions): () => void {
      checkArgument("A match's name", name, A_NAME);
      if (closing) throw new TickbackError('CLOSED', 'add() was called after close(). Call serveInspector() again.');
      if (matches.has(name))
        throw new TickbackError('NAME_TAKEN', `A match is named ${describe(name)}. Remove it, or choose another name.`);
      // Viewers hear of it from the timer, since this may be called in the middle of a tick.
      const match = new WeakRef(matches.set(name, new Match(name, rewind, matchOptions)).get(name)!);
      return () => remove(match.deref());
    },
    close(): Promise<void> {
      viewers.forEach(leave);
      matches.clear();
      ended.clear();
      sockets.close();
      return (closing ??= site.close());
    },
  };
}
