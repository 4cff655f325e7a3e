import type { Span, Status } from '../../inspector/types.js';

const MIN_FRAMES = 8;
/** Seconds between a ruler's labels. */
const INTERVALS = [0.1, 0.25, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1800, 3600];
const LABEL_WIDTH = 84;

export type Extent = Pick<Status, 'first' | 'last'>;

/** A span of that length moved inside the history, or undefined if it would cover all of it. */
export function placed(from: number, length: number, { first, last }: Extent): Span | undefined {
  if (length >= last - first) return undefined;
  const start = Math.max(first, Math.min(last - length, from));
  return { from: start, to: start + length };
}

/** Its ends may lie between frames, so that small turns of the wheel add up. */
export function spanShown(zoom: Span | undefined, extent: Extent): Span {
  const whole = { from: extent.first, to: Math.max(extent.last, extent.first + 1) };
  return (zoom && placed(zoom.from, zoom.to - zoom.from, extent)) ?? whole;
}

/** The frame `around` stays where it is on the screen. */
export function zoomed({ from, to }: Span, extent: Extent, factor: number, around: number): Span | undefined {
  const length = Math.max(MIN_FRAMES, (to - from) * factor);
  const pivot = Math.max(from, Math.min(to, around));
  return placed(pivot - ((pivot - from) / (to - from)) * length, length, extent);
}

/** A running game drags the view along, and a jump puts its frame in the middle. */
export function keepInView(zoom: Span | undefined, status: Status): Span | undefined {
  if (!zoom || (status.frame >= zoom.from && status.frame <= zoom.to)) return zoom;
  const length = zoom.to - zoom.from;
  const before = status.mode === 'paused' ? length / 2 : status.frame > zoom.to ? length : 0;
  return placed(status.frame - before, length, status);
}

/** Where a frame lies in a span, from 0 to 1. */
export function shareOf({ from, to }: Span, frame: number): number {
  return (frame - from) / (to - from);
}

export function frameAt({ from, to }: Span, event: MouseEvent): number {
  const { left, width } = (event.currentTarget as Element).getBoundingClientRect();
  return from + Math.max(0, Math.min(1, (event.clientX - left) / width)) * (to - from);
}

/** The frames that a ruler labels. Close up they are frame numbers, and otherwise round times. */
export function ticksOf({ from, to }: Span, width: number, tickRate: number): { frames: number[]; seconds?: number } {
  const least = ((to - from) * LABEL_WIDTH) / Math.max(width, LABEL_WIDTH);
  const frames = [1, 2, 5, 10].find((step) => step >= least);
  const seconds = frames ? undefined : (INTERVALS.find((each) => each * tickRate >= least) ?? least / tickRate);
  const step = frames ?? seconds! * tickRate;
  const start = Math.ceil(from / step);
  return { frames: Array.from({ length: Math.floor(to / step) - start + 1 }, (_, at) => (start + at) * step), seconds };
}
