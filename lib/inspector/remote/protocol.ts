// What a server and its page say to each other over one WebSocket, as JSON. The page ships with the server, so the
// two always agree, and none of this is public.
import { A_STRING } from '../../base/check.js';
import type { Inspector, WorldInspector } from '../inspector.js';
import { type Method, METHODS, WORLD_METHODS } from '../methods.js';
import { INTEGER, optional } from '../schema.js';
import type { Status } from '../types.js';
import type { Delta } from './delta.js';

/** What the page shows: a match or a file. */
export type Target = Inspector & WorldInspector;

/** A file crosses the socket as base64, and a saved one in pieces. Offset 0 saves the recording anew. */
export const FILE_METHODS = {
  save: { kind: 'query', fields: { offset: INTEGER, branch: optional(INTEGER) } } as Method<
    { offset: number; branch?: number },
    { base64: string; size: number }
  >,
  load: { kind: 'command', fields: { base64: A_STRING } } as Method<{ base64: string }, null>,
};
export const CALLS = { ...METHODS, ...WORLD_METHODS, ...FILE_METHODS };
export type CallName = keyof typeof CALLS;

export const SOCKET_PATH = '/socket';
export const MAX_MESSAGE_BYTES = 2 ** 20;

export interface MatchInfo {
  name: string;
  frame: number;
  tickRate: number;
  state: 'running' | 'paused' | 'stopped' | 'off' | 'ended';
  /** Of the newest update. A game that calls `record` has none. */
  tickMs?: number;
  bytes: number;
  maxBytes: number;
  fields: [name: string, text: string][];
}

/** All that a viewer is told without asking. */
export interface Overview {
  readOnly: boolean;
  matches: MatchInfo[];
  /** The match that this viewer watches, while there is one of that name. `serial` goes up each time it is opened. */
  watched?: { name: string; serial: number; isEnded: boolean; status: Status };
}

export type Request =
  | { type: 'watch'; match: string | null }
  | { type: 'call'; id: number; name: CallName; args: object }
  | { type: 'cancel'; id: number }
  | { type: 'probe' }
  /** Asks for the next overview. Only one is on its way at a time, so a slow viewer skips those between. */
  | { type: 'more' };

export type Reply =
  | { type: 'overview'; delta: Delta }
  | { type: 'here' }
  /** The change from the last result of the same method. */
  | { type: 'result'; id: number; name: CallName; delta?: Delta }
  | { type: 'error'; id?: number; code: string; message: string };
