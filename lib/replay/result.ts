import type { BlindSpot } from '../blind-spots/report.js';

export interface ReplayOptions {
  from?: number;
  to?: number;
  /** False runs the same inputs without comparing, to try changed code. Default true. */
  compare?: boolean;
}

export interface Divergence {
  frame: number;
  path: string;
  recorded: unknown;
  actual: unknown;
}

/** What ends a replay early. */
export interface Failure {
  divergence?: Divergence;
  /** The likely cause of a divergence, in words. */
  hint?: string;
  /** What the update threw. */
  error?: unknown;
}

export interface ReplayResult extends Failure {
  /** Nothing differed, and nothing threw. */
  ok: boolean;
  /** How many frames were run again, the one that failed included. */
  frames: number;
  /** The state that it could not compare. Absent where there is none. */
  unchecked?: BlindSpot[];
  /** It is `ok`, it compared every frame, and nothing was out of its sight. It is not enumerable. */
  readonly exact: boolean;
}
