// Makes the outcome that the game is given for a request: from the log, or from the work that has been done again.
import { messageOf } from '../../base/errors.js';
import { concat } from '../../recording/file/records.js';
import type { Fields, Line } from '../log/format.js';
import type { Turn } from '../log/types.js';
import { resolve } from '../record/addresses.js';
import { EXCLUDED } from '../record/hooks/network.js';
import type { Outcome, Request } from '../record/types.js';
import { LOAD_SECONDS } from './loads.js';
import { type Steps, until } from './steps.js';
import { errorNamed, type Unpacker } from './unpack.js';
import type { Verdict } from './verdict.js';

type Chunk = ReadableStreamReadResult<unknown>;
type Answer = Turn<typeof Line.Answer>;

const WITHOUT_BODY = [204, 205, 304];

export class Answers {
  /** For each reader, the bytes that have come and that the game has not been given. */
  private readonly unread = new WeakMap<object, Uint8Array>();

  constructor(
    private readonly unpacker: Unpacker,
    private readonly verdict: Verdict,
  ) {}

  /** Undefined if the run cannot go on. */
  *outcomeOf(turn: Answer, request: Request): Steps<Outcome | undefined> {
    const [, kind] = turn.request;
    const stored = Object(turn.stored) as Fields;
    if (turn.error) return { value: errorNamed(...turn.error), isError: true };
    if (kind.startsWith('answer ')) return { value: this.response(stored, request) };
    if (kind.startsWith('asset ')) return yield* this.asset(stored, request);
    if (kind === 'stream') return yield* this.chunk(turn, request);
    if (kind === 'idle') return { value: Object.create(IdleDeadline.prototype) };
    if (kind.endsWith('Observer')) return { value: entriesOf(turn.stored, request.subject as Element[]) };
    if (request.start) return { value: request.subject };

    const outcome = yield* this.real(request);
    if (outcome?.isError)
      this.verdict.warn(`${kind} has failed here, and did not in the recording: ${messageOf(outcome.value)}`);
    return outcome;
  }

  private *real(request: Request): Steps<Outcome | undefined> {
    if (!(yield* until(() => request.real !== undefined, LOAD_SECONDS)))
      this.verdict.stall(request.id[1].replace(/^asset /, ''));
    return request.real?.[0];
  }

  private *asset(stored: Fields, request: Request): Steps<Outcome | undefined> {
    if (Number(stored.status) >= 400) return { value: this.response(stored, request) };
    const outcome = yield* this.real(request);
    if (!outcome?.isError && !(Number((outcome?.value as Response | undefined)?.status) >= 400)) return outcome;
    this.verdict.missing(request.id[1].replace(/^asset /, ''));
    return outcome;
  }

  private response({ status, statusText, headers, body }: Fields, { id, subject }: Request): Response {
    if (id[1].endsWith(EXCLUDED))
      this.verdict.warn('The game has excluded an answer from its log, so it is given an empty one.');
    try {
      const content =
        typeof body === 'number' && !WITHOUT_BODY.includes(status as number) ? this.unpacker.blob(body) : null;
      const response = new Response(content, { status, statusText, headers } as ResponseInit);
      return Object.defineProperty(response, 'url', { value: resolve(subject).href });
    } catch {
      // An opaque answer has the status 0, which no script can give another.
      return Response.error();
    }
  }

  /** Gives the game a download in chunks of the recorded lengths. */
  private *chunk({ stored: length }: Answer, request: Request): Steps<Outcome | undefined> {
    const { reader, read } = request.subject as { reader: object; read(): Promise<Chunk> };
    let bytes = this.unread.get(reader) ?? new Uint8Array();
    while (bytes.length < (typeof length === 'number' ? length : 1)) {
      request.real = undefined;
      const take = (isError: boolean) => (value: unknown) => (request.real = [{ value, isError }, null]);
      read().then(take(false), take(true));
      const outcome = yield* this.real(request);
      const value = outcome?.isError ? undefined : (outcome?.value as Chunk | undefined)?.value;
      if (value instanceof Uint8Array) bytes = bytes.length > 0 ? concat([bytes, value]) : value;
      else if (bytes.length === 0) return outcome;
      else break;
    }
    const end = typeof length === 'number' ? length : bytes.length;
    this.unread.set(reader, bytes.subarray(end));
    return { value: { done: false, value: bytes.slice(0, end) } };
  }
}

function entriesOf(stored: unknown, targets: Element[]): object[] {
  const entries = Array.isArray(stored) ? (stored as Fields[]) : [];
  return entries.map((entry) => ({ ...entry, target: targets[entry?.target as number] ?? targets[0] }));
}
