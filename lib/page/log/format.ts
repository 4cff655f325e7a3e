// A page's input log, as docs/format.md describes it: lines of JSON. Files store these numbers and names: never change them.

/** The first line. */
export interface Header {
  readonly version: 1;
  /** The page's path, query and fragment. */
  readonly address: string;
  readonly userAgent: string;
  readonly language: string;
  readonly timeZone: string;
  readonly width: number;
  readonly height: number;
  readonly pixelRatio: number;
  readonly hasTouch: boolean;
  /** A server put the recorder into the page, so the page's own files need not have it. */
  readonly isInjected: boolean;
  readonly seed: number;
  /** `performance.now` at the start, in ticks. */
  readonly time: number;
  /** `Date.now` less `performance.now`. */
  readonly dateOffset: number;
}

/** Times are whole numbers of ticks. */
export const TICKS_PER_MS = 10;

/** Each further line is an array that starts with one of these. The first five start a turn. */
export const Line = {
  Frame: 0,
  Timer: 1,
  Event: 2,
  Answer: 3,
  /** Code ran that no hook had called, such as a module that was imported or a line in a console. */
  Unseen: 4,
  Read: 5,
  /** A read of a whole number, as its difference from the last. */
  ReadMore: 6,
  /** Names a source of reads, which is then referred to by its count. */
  Source: 7,
  Bytes: 8,
  Asset: 9,
  Error: 10,
  /** The game was rewound, and went on from an earlier turn. */
  Rewind: 11,
  /** The page's title, or the build or label that the game has set. */
  Fact: 12,
  End: 13,
} as const;

/** Something that answers later: the turn in which it began, its kind, and how many of that kind began in that turn before it. */
export type RequestId = readonly [turn: number, kind: string, nth: number];

/** `window`, `document`, a request, or an element: the nearest id (or none), and from there each child's position. */
export type TargetName = 'window' | 'document' | { readonly request: RequestId } | readonly [string, ...number[]];

export type Json = null | boolean | number | string | readonly Json[] | { readonly [key: string]: Json | undefined };

export type Fields = Record<string, Json | undefined>;

/** Set in a turn's check if the turn drew on a canvas. */
export const DREW = 1;

export interface LoggedError {
  /** It was not caught, or was a rejection that was not handled, or was caught and given to `console.error`. */
  readonly via: 'throw' | 'rejection' | 'console';
  readonly name: string;
  readonly message: string;
  readonly stack?: string;
}

/** An error that comes this long after the crash so far is taken for a new crash, and not for a consequence. */
export const NEW_CRASH_MS = 5000;

/** A game that runs on timers has a frame for each of their turns, but no more often than this. */
export const MIN_FRAME_MS = 8;
/** Timers make no frames for this long after an animation frame. */
const ANIMATION_GAP_MS = 100;

/** Counts a log's frames, as its turns go by. */
export class FrameCounter {
  frame = 0;
  private nextTimerFrame = 0;

  count(kind: number, time: number): number {
    if (kind === Line.Frame || (kind === Line.Timer && time >= this.nextTimerFrame)) {
      this.nextTimerFrame = time + (kind === Line.Frame ? ANIMATION_GAP_MS : MIN_FRAME_MS);
      this.frame++;
    }
    return this.frame;
  }
}

/** A pointer's other positions are stored as their difference from `clientX` or `clientY`, under `+` and their name. */
export function positionBase(field: string): string | undefined {
  const axis = /^(?:page|screen|offset|layer)([XY])$|^([xy])$/.exec(field);
  return axis ? `client${(axis[1] ?? axis[2]).toUpperCase()}` : undefined;
}
