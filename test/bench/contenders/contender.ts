import type { Workload } from '../workloads/workload.js';

/** How often a peer that stores changes also stores a whole state to seek from. */
export const KEYFRAME_EVERY = 60;

/** The frames that a contender holds, and a playhead in them. */
export interface History {
  /** Absent where no frame is ever dropped. */
  first?(): number;
  /** The contender's own count of its memory, if it keeps one. */
  bytes?(): number;
  seek(frame: number): void;
  /** Moves to `frame` from the frame after it. */
  stepBackTo(frame: number): void;
  /** The state at the playhead, as plain data. Never timed. */
  shown(): unknown;
}

/** One game being recorded, from frame 0. A tick is `update` and then `record`. */
export interface Run {
  update(tick: number): void;
  /** Absent where updating and recording are one call. */
  record?(): void;
  /** Absent where nothing is recorded. */
  readonly history?: History;
}

export interface Contender {
  readonly name: string;
  /** A peer is a library or a built-in. A baseline is shown beside them, and no target is set against it. */
  readonly role: 'baseline' | 'peer' | 'tickback';
  /** Why it cannot record this workload, if it cannot. */
  obstacle?(workload: Workload): string | undefined;
  /** How many ticks it must be timed for, however slow, for its bytes a frame to include a keyframe. */
  leastTicks?(workload: Workload): number;
  /** Its ticks are timed in runs of this many, since one in each run is far slower than the median. */
  readonly batch?: number;
  start(workload: Workload): Run;
}

/** For a contender that can record all but the physics engine. */
export function noEngine(reason: string): (workload: Workload) => string | undefined {
  return ({ kind }: Workload): string | undefined => (kind === 'engine' ? reason : undefined);
}
