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
  ok: boolean;
  /** How many frames were run again, the one that failed included. */
  frames: number;
}
