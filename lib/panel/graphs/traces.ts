import type { Graphs, Line } from '../../inspector/types.js';
import { shorten } from '../format.js';

/** A line, with where its buckets lie and how it is drawn. */
export interface Trace extends Line {
  start: number;
  bucketSize: number;
  /** An index into the palette. A line of another run has the colour of its counterpart. */
  color: number;
  isOverlay: boolean;
}

export function tracesOf(graphs: Graphs | undefined, index: number, counterparts?: Trace[]): Trace[] {
  return (graphs?.series[index] ?? []).map((line, at) => ({
    ...line,
    start: graphs!.start,
    bucketSize: graphs!.bucketSize,
    color: counterparts?.find(({ name }) => name === line.name)?.color ?? at,
    isOverlay: counterparts !== undefined,
  }));
}

export function bucketAt({ start, bucketSize }: Trace, frame: number): number {
  return Math.floor((Math.round(frame) - start) / bucketSize);
}

/** What a trace reads under the pointer: a range, where a bucket holds several values. */
export function readingAt(trace: Trace, frame: number): string | undefined {
  const bucket = bucketAt(trace, frame);
  const ends = new Set([trace.min[bucket], trace.max[bucket]].filter((end) => typeof end === 'number'));
  const texts = [...ends].map((end) => trace.labels?.[end] ?? shorten(String(end), ends.size > 1 ? 4 : 6));
  if (trace.broken.includes(bucket)) texts.push('not finite');
  return texts.join(trace.labels ? ', ' : ' … ') || undefined;
}

export function rangeOf(traces: readonly Trace[]): [number, number] | undefined {
  let [low, high] = [Infinity, -Infinity];
  for (const { min, max, labels } of traces) {
    if (labels) continue;
    for (const value of min) low = Math.min(low, value ?? Infinity);
    for (const value of max) high = Math.max(high, value ?? -Infinity);
  }
  return low <= high ? [low, high] : undefined;
}

/** The frame near `frame` that stands out most, so that a click on a spike lands on it. */
export function peakNear(traces: readonly Trace[], frame: number, reach: number): number {
  let [best, bestHeight] = [Math.round(frame), 0];
  for (const trace of traces.filter(({ isOverlay, labels }) => !isOverlay && !labels)) {
    const [from, to] = [bucketAt(trace, frame - reach), bucketAt(trace, frame + reach)];
    const [low, high] = rangeOf([trace]) ?? [0, 0];
    const sides = [trace.min[from - 1], trace.min[to + 1]].filter((side) => typeof side === 'number');
    for (let bucket = from; bucket <= to && from < to; bucket++) {
      const [min, max, peak] = [trace.min[bucket], trace.max[bucket], trace.peak[bucket]];
      if (typeof peak !== 'number') continue;
      const rise =
        min === null || sides.length === 0 ? 0 : Math.max(max! - Math.max(...sides), Math.min(...sides) - min);
      const isFirstBroken = trace.broken.includes(bucket) && !trace.broken.includes(bucket - 1);
      const height = isFirstBroken ? Infinity : rise / (high - low);
      // A slope or a ripple is no spike.
      if (height > Math.max(bestHeight, 0.2)) [best, bestHeight] = [peak, height];
    }
  }
  return best;
}
