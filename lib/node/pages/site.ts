import type { IncomingHttpHeaders, IncomingMessage, ServerResponse } from 'node:http';

export interface Resource {
  bytes: Buffer;
  /** The encoding that its server named. */
  charset?: string;
  /** Where it lies on this machine. */
  file?: string;
}

export type ResourceKind = 'html' | 'script' | 'any';

/** Where a game's files come from: a folder, or another server. A `target` is a path with its query. */
export interface Site {
  /** What the user gave, for messages. */
  readonly name: string;
  /** The folder, if it is on this machine. */
  readonly root?: string;
  /** The target of the game's page. */
  readonly entry: string;
  /** Reads a resource whole. Gives nothing if there is none of that kind. */
  read(target: string, kind: ResourceKind, headers?: IncomingHttpHeaders): Promise<Resource | undefined>;
  /** Answers a request with the resource as it is. */
  pass(request: IncomingMessage, response: ServerResponse): Promise<void>;
}

export function refuse(response: ServerResponse, status: number, message: string): void {
  response.writeHead(status, { 'Content-Type': 'text/plain; charset=utf-8' }).end(message);
}

export function pathOf(target: string): string {
  return target.split(/[?#]/, 1)[0];
}
