import type { WebSocket } from 'ws';
import { messageOf, TickbackError } from '../../base/errors.js';
import { repeat } from '../../base/scheduler.js';
import { deltaOf } from '../../inspector/remote/delta.js';
import {
  type CallName,
  CALLS,
  type MatchInfo,
  type Overview,
  type Reply,
  type Request,
} from '../../inspector/remote/protocol.js';
import { Calls } from './calls.js';
import { EndedMatch, type EndedMatches } from './ended-matches.js';
import type { OpenMatch } from './file-transfer.js';
import { Match } from './match.js';
import { RateLimiter } from './rate-limiter.js';
import { checkRequest, parseMessage } from './requests.js';

/** A viewer that leaves this much unread is dropped. */
const MAX_UNREAD_BYTES = 8 * 2 ** 20;
const PING_MS = 15_000;

/** What all the viewers of a server see. */
export interface Lobby {
  readonly readOnly: boolean;
  readonly matches: ReadonlyMap<string, Match>;
  readonly ended: EndedMatches;
  readonly list: MatchInfo[];
}

/** The server's end of one socket. A bad message gets an error in reply, and never throws into the game. */
export class Viewer {
  private readonly rateLimiter = new RateLimiter();
  private readonly calls = new Calls();
  private readonly results = new Map<CallName, unknown>();
  private readonly stopPings: () => void;
  private wanted: string | null = null;
  private match: Match | EndedMatch | undefined;
  /** The frame that its picture is held at. Undefined while it follows the game. */
  private past: number | undefined;
  private target: OpenMatch | undefined;
  private watched: Overview['watched'];
  private serial = 0;
  private sent: Overview | undefined;
  private wantsMore = false;

  constructor(
    private readonly socket: WebSocket,
    private readonly lobby: Lobby,
  ) {
    let hasAnswered = true;
    socket.on('pong', () => (hasAnswered = true));
    this.stopPings = repeat(() => {
      if (hasAnswered) socket.ping();
      else socket.terminate();
      hasAnswered = false;
    }, PING_MS);
    socket.on('message', (data: Buffer) => void this.receive(data));
    // Pings are limited too, or the automatic pongs would pile up unread.
    socket.on('ping', (data: Buffer) => this.rateLimiter.spend(data.length) === 'within' || socket.terminate());
    // ws closes the socket itself, with a code that tells the viewer why.
    socket.on('error', () => undefined);
  }

  /** Call it when the list has changed. It follows a match that has gone, or has come back under the same name. */
  refresh(): void {
    const match = this.chosen();
    if (match !== this.match) this.open(match);
    this.push();
  }

  isInPastOf(match: Match): boolean {
    return this.match === match && this.past !== undefined;
  }

  close(): void {
    this.stopPings();
    this.open(undefined);
    this.socket.terminate();
  }

  /** A viewer who is in the past of an ended match stays there, even if a new match has taken its name. */
  private chosen(): Match | EndedMatch | undefined {
    const { match, wanted } = this;
    const { matches, ended } = this.lobby;
    const own = match instanceof EndedMatch ? match : this.past === undefined ? undefined : match?.ended;
    if (own?.name === wanted && ended.renew(own)) return own;
    return wanted === null
      ? undefined
      : (matches.get(wanted) ?? ended.all.filter(({ name }) => name === wanted).at(-1));
  }

  private open(match: Match | EndedMatch | undefined): void {
    const isEnded = match instanceof EndedMatch;
    const frame = isEnded && this.match?.name === match.name ? this.past : undefined;
    this.calls.cancelAll();
    this.target?.dispose();
    this.match = match;
    this.watched = this.past = undefined;
    this.target = match?.open(this.lobby.readOnly);
    if (frame !== undefined) this.target!.seek({ frame }).catch((error: unknown) => this.refuse(error));
    const serial = ++this.serial;
    this.target?.status$.subscribe({
      next: (status) => {
        if (this.past === undefined && status.mode !== 'live' && match instanceof Match) match.remember(true);
        if (status.last >= 0) this.past = status.mode === 'live' ? undefined : status.frame;
        this.watched = { name: match!.name, serial, isEnded, status };
        this.push();
      },
      error: (error: unknown) => this.refuse(error),
    });
  }

  private async receive(data: Buffer): Promise<void> {
    let id: number | undefined;
    try {
      const pace = this.rateLimiter.spend(data.length);
      if (pace === 'flood' || this.socket.readyState !== this.socket.OPEN) return this.socket.terminate();
      const message = parseMessage(data.toString());
      if (typeof message.id === 'number') id = message.id;
      if (pace === 'over' && message.type === 'call')
        throw new TickbackError('TOO_FAST', 'Messages are coming too fast. Wait a second, and send fewer.');
      await this.handle(checkRequest(message));
    } catch (error) {
      this.refuse(error, id);
    }
  }

  private async handle(request: Request): Promise<void> {
    if (request.type === 'cancel') return this.calls.cancel(request.id);
    if (request.type === 'probe') return this.send({ type: 'here' });
    if (request.type === 'call') return this.call(request.id, request.name, request.args);
    if (request.type === 'watch') this.wanted = request.match;
    else this.wantsMore = true;
    this.refresh();
  }

  private async call(id: number, name: CallName, args: object): Promise<void> {
    const { kind } = CALLS[name];
    if (kind === 'command' && this.lobby.readOnly)
      throw new TickbackError('READ_ONLY', 'This server is read-only, so it does not change a match.');
    // The match may have been removed since the list was last made.
    this.refresh();
    const method = this.target?.[name] as ((args: object, signal: AbortSignal) => Promise<unknown>) | undefined;
    if (!method || (kind === 'command' && this.match instanceof EndedMatch))
      throw new TickbackError('NO_MATCH', 'The match has ended, or is not recorded. Choose another.');
    const result = await this.calls.run(id, kind === 'query', (signal) => method(args, signal));
    this.send({ type: 'result', id, name, delta: deltaOf(this.results.get(name), result) });
    this.results.set(name, result);
  }

  private push(): void {
    if (!this.wantsMore) return;
    const overview = { readOnly: this.lobby.readOnly, matches: this.lobby.list, watched: this.watched };
    const delta = deltaOf(this.sent, overview);
    if (!delta) return;
    this.sent = overview;
    this.wantsMore = false;
    this.send({ type: 'overview', delta });
  }

  private refuse(error: unknown, id?: number): void {
    this.send({
      type: 'error',
      id,
      code: error instanceof TickbackError ? error.code : 'FAILED',
      message: messageOf(error),
    });
  }

  private send(reply: Reply): void {
    if (this.socket.bufferedAmount > MAX_UNREAD_BYTES) this.socket.terminate();
    else this.socket.send(JSON.stringify(reply));
  }
}
