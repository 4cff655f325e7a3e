import { Line, type RequestId } from '../log/format.js';
import type { PageLog, Turn } from '../log/types.js';
import type { Request } from '../record/types.js';

/** The request that a turn answers, or sends an event to. */
export function requestIdOf(turn: Turn): RequestId | undefined {
  if (turn.kind === Line.Answer) return turn.request;
  return turn.kind === Line.Event && typeof turn.target === 'object' && 'request' in turn.target
    ? turn.target.request
    : undefined;
}

/** Pairs the requests that the page makes with those that the log answers. */
export class OpenRequests {
  /** By their ids in the log. Undefined for one that the page has yet to make. */
  private readonly paired = new Map<string, Request | undefined>();
  /** Those that the log does not answer. */
  private readonly unpaired = new Set<Request>();
  private readonly promises = new Set<Request>();

  constructor(log: PageLog) {
    for (const id of log.turns.map(requestIdOf)) if (id) this.paired.set(id.join(), undefined);
  }

  /** `turn` is the number of the log's turn that is running. */
  add(request: Request, turn: number): void {
    const key = [turn, ...request.id.slice(1)].join();
    if (this.paired.has(key) && !this.paired.get(key)) this.paired.set(key, request);
    else this.unpaired.add(request);
    if (request.settle) this.promises.add(request);
  }

  /** Changed code may make a request in another turn, and another build may name an asset otherwise. */
  find(id: RequestId): Request | undefined {
    const key = id.join();
    const isLike = (kind: string): boolean =>
      kind.startsWith('asset ') && id[1].startsWith('asset ') && extensionOf(kind) === extensionOf(id[1]);
    const unpaired = (test: (kind: string) => boolean): Request | undefined =>
      [...this.unpaired].find((each) => test(each.id[1]));
    const request = this.paired.get(key) ?? unpaired((kind) => kind === id[1]) ?? unpaired(isLike);
    this.paired.set(key, request);
    if (request) this.unpaired.delete(request);
    return request;
  }

  answered(request: Request): void {
    this.promises.delete(request);
    this.unpaired.delete(request);
  }

  /** The promises and observers that have had no answer. With `onlyUnpaired`, those that the log will never answer. */
  unanswered(onlyUnpaired: boolean): Request[] {
    return [...this.promises].filter((request) => !onlyUnpaired || this.unpaired.has(request));
  }
}

function extensionOf(name: string): string {
  return name.slice(name.lastIndexOf('.'));
}
