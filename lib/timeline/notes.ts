/**
 * What the rewind stores with each frame beside the game's state. It is recorded by the same means, so whatever stays
 * the same from frame to frame costs nothing. The names of these fields are part of the file format.
 */
export interface Notes {
  /** The clock of `now()` and the two built-in plots, in whole microseconds. A plot is -1 where there is none. */
  time: number;
  frameTime: number;
  updateTime: number;
  /** What `Date.now` and `performance.now` said when that clock was at 0. */
  dateOrigin: number;
  performanceOrigin: number;
  /** The generator of `random()`, and its count of draws before the update and at the frame's end. */
  seed: number;
  drawsBefore: number;
  draws: number;
  args: unknown[] | undefined;
  inputs: Map<string, unknown[]> | undefined;
  /** For each answer that its own update had spawned: the input, the answer's index, a node, and the keys from there. */
  spawned?: unknown[][];
  plots: Map<string, unknown> | undefined;
  /** By layer, a row for each debug shape. Absent until the game draws one. */
  shapes?: Map<string, unknown[][]>;
  logs: { message: string; data: unknown }[] | undefined;
  /** What a person changed before this frame, in words. A console line starts with `> `. */
  edits: string[] | undefined;
  /** In a frame without state, the checksums of a `SpotCheck`. Absent until there has been such a frame. */
  check?: number;
  textCheck?: number;
  error: { name: string; message: string; stack: string | undefined } | undefined;
}

export function createNotes(): Notes {
  return {
    time: 0,
    frameTime: -1,
    updateTime: -1,
    dateOrigin: 0,
    performanceOrigin: 0,
    seed: 0,
    drawsBefore: 0,
    draws: 0,
    args: undefined,
    inputs: undefined,
    plots: undefined,
    logs: undefined,
    edits: undefined,
    error: undefined,
  };
}
