import { fromByteArray, toByteArray } from 'base64-js';
import { BehaviorSubject, distinctUntilChanged, filter, map, Subject, takeUntil } from 'rxjs';
import { describeBytes, TickbackError } from '../../base/errors.js';
import { type Client, clientOf } from '../../inspector/inspector.js';
import { applyDelta } from '../../inspector/remote/delta.js';
import {
  type CallName,
  CALLS,
  MAX_MESSAGE_BYTES,
  type Overview,
  type Reply,
  type Request,
  type Target,
} from '../../inspector/remote/protocol.js';
import type { Status } from '../../inspector/types.js';

interface Waiting {
  resolve(result: unknown): void;
  reject(error: TickbackError): void;
}

/** A viewer's end of the protocol. It holds no socket itself, so it survives a reconnection. */
export class Connection {
  /** Keeps its last value while the connection is lost. */
  readonly overview$ = new BehaviorSubject<Overview | undefined>(undefined);
  private readonly waiting = new Map<number, Waiting>();
  private readonly results = new Map<CallName, unknown>();
  private transmit: ((text: string) => void) | undefined;
  private match: string | null = null;
  private nextId = 1;
  /** Goes up whenever the server opens the match anew, which makes every earlier answer stale. */
  private openings = 0;
  private serial: number | undefined;

  opened(transmit: (text: string) => void): void {
    this.transmit = transmit;
    this.send({ type: 'watch', match: this.match });
    this.send({ type: 'more' });
  }

  closed(): void {
    this.transmit = this.serial = undefined;
    this.results.clear();
    for (const { reject } of this.waiting.values()) reject(disconnected());
  }

  received(text: string): void {
    const reply = JSON.parse(text) as Reply;
    if (reply.type === 'overview') {
      const overview = applyDelta(this.overview$.value, reply.delta) as Overview;
      if (overview.watched?.serial !== this.serial) this.openings++;
      this.serial = overview.watched?.serial;
      this.overview$.next(overview);
      this.send({ type: 'more' });
    } else if (reply.type === 'result') {
      // Also for a call that has been cancelled, since the next result builds on this one.
      this.results.set(reply.name, applyDelta(this.results.get(reply.name), reply.delta));
      this.waiting.get(reply.id)?.resolve(this.results.get(reply.name));
    } else if (reply.type === 'error' && reply.id !== undefined)
      this.waiting.get(reply.id)?.reject(new TickbackError(reply.code, reply.message));
  }

  /** Asks the server for a reply, to learn whether the connection is alive. */
  probe(): void {
    this.send({ type: 'probe' });
  }

  /** A connection watches one match at a time: dispose of each target before asking for the next. */
  watch(match: string): Target {
    this.send({ type: 'watch', match: (this.match = match) });
    const disposed = new Subject<void>();
    const status$ = this.overview$.pipe(
      map((overview) => overview?.watched),
      filter((watched) => watched?.name === match),
      distinctUntilChanged(),
      map((watched): Status => ({ ...watched!.status, revision: this.openings * 2 ** 32 + watched!.status.revision })),
      takeUntil(disposed),
    );
    const dispose = (): void => {
      disposed.next();
      if (this.match === match) this.send({ type: 'watch', match: (this.match = null) });
    };
    const remote = clientOf(CALLS, (name, args, signal) => this.call(name, args, signal));
    return {
      ...remote,
      save: ({ branch }, signal) => download(remote, branch, signal),
      load: ({ bytes }, signal) => remote.load({ base64: fromByteArray(bytes) }, signal),
      status$,
      dispose,
    };
  }

  private call(name: CallName, args: object, signal?: AbortSignal): Promise<unknown> {
    const id = this.nextId++;
    const cancel = (): void => {
      this.send({ type: 'cancel', id });
      this.waiting.get(id)?.reject(cancelled());
    };
    return new Promise((resolve, reject) => {
      if (signal?.aborted) throw cancelled();
      if (!this.transmit) throw disconnected();
      this.waiting.set(id, { resolve, reject });
      signal?.addEventListener('abort', cancel);
      this.send({ type: 'call', id, name, args });
    }).finally(() => {
      this.waiting.delete(id);
      signal?.removeEventListener('abort', cancel);
    });
  }

  private send(request: Request): void {
    const text = JSON.stringify(request);
    if (text.length > MAX_MESSAGE_BYTES) {
      const message = `The server takes at most ${describeBytes(MAX_MESSAGE_BYTES)} at once. Open a larger recording with "tickback view".`;
      throw new TickbackError('TOO_LARGE', message);
    }
    this.transmit?.(text);
  }
}

async function download(
  remote: Client<typeof CALLS>,
  branch: number | undefined,
  signal?: AbortSignal,
): Promise<Uint8Array> {
  let file: Uint8Array | undefined;
  for (let offset = 0; !file || offset < file.length;) {
    const { base64, size } = await remote.save({ offset, branch }, signal);
    const piece = toByteArray(base64);
    (file ??= new Uint8Array(size)).set(piece, offset);
    offset += piece.length;
  }
  return file;
}

function cancelled(): TickbackError {
  return new TickbackError('CANCELLED', 'The query was cancelled.');
}

function disconnected(): TickbackError {
  return new TickbackError('DISCONNECTED', 'The connection to the server is lost. Try again once it is back.');
}
