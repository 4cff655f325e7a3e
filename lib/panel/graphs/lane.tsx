import type { JSX } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import type { Span } from '../../inspector/types.js';
import { useSize } from '../hooks.js';
import { MONO_FONT, PALETTES } from '../styles/theme.js';
import { shareOf } from '../timeline/zoom.js';
import type { Trace } from './traces.js';

const SLIVER_PIXELS = 4;
const FLICKER_PIXELS = 16;

/** A row of stretches that are each too short for a name, and so are named together. */
interface Flicker {
  left: number;
  right: number;
  /** The first bucket after the flicker. */
  until: number;
  states: Set<number>;
}

/** For a bucket in which one state simply gives way to the next, that next state. */
function successorAt({ min, max }: Trace, bucket: number): number | null | undefined {
  const [before, after] = [bucket - 1, bucket + 1].map((at) => (min[at] === max[at] ? min[at] : undefined));
  const ends = [min[bucket], max[bucket]];
  return before !== after && ends.includes(before!) && ends.includes(after!) ? after : undefined;
}

/** A boolean or a state over time, as a row of coloured stretches. */
export function Lane({ trace, span, theme }: { trace: Trace; span: Span; theme: keyof typeof PALETTES }): JSX.Element {
  const [canvas, { width, height }] = useSize<HTMLCanvasElement>();

  useLayoutEffect(() => {
    const { start, bucketSize, labels = [] } = trace;
    const [min, max] = [trace.min, trace.max].map((ends) => ends.map((end, at) => successorAt(trace, at) ?? end));
    const palette = PALETTES[theme];
    const size = { width: width * devicePixelRatio, height: height * devicePixelRatio };
    const pen = Object.assign(canvas.current!, size).getContext('2d')!;
    const xOf = (bucket: number): number =>
      Math.round(Math.max(0, shareOf(span, start + bucket * bucketSize - 0.5)) * width);
    // The first two labels are always false and true.
    const colorOf = (label: number): string =>
      label === 0 ? palette.line : palette.series[Math.max(0, label - 2) % palette.series.length];
    pen.scale(devicePixelRatio, devicePixelRatio);
    Object.assign(pen, { font: `10px ${MONO_FONT}`, textBaseline: 'middle' });

    const flickers: Flicker[] = [];
    for (let from = 0, to = 1; from < min.length; from = to++) {
      while (to < min.length && min[to] === min[from] && max[to] === max[from]) to++;
      const [low, high] = [min[from], max[from]!];
      if (low === null) continue;
      const [left, length] = [xOf(from), Math.max(1, xOf(to) - xOf(from))];
      const isNamed = high === low && pen.measureText(labels[low]).width + 8 < length;
      // Stretches are pale, so that their names can be read and a state of a frame or two stands out.
      const globalAlpha = high === low && low > 0 && length > SLIVER_PIXELS ? 0.35 : 1;
      Object.assign(pen, { fillStyle: colorOf(low), globalAlpha }).fillRect(left, 0, length, height);
      pen.globalAlpha = 1;
      // A bucket that holds two states shows both, one above the other, so that a flicker is visible at any zoom.
      if (high !== low) Object.assign(pen, { fillStyle: colorOf(high) }).fillRect(left, 0, length, height / 2);
      if (isNamed) Object.assign(pen, { fillStyle: palette.text }).fillText(labels[low], left + 4, height / 2 + 1);
      else if (high !== low || length < FLICKER_PIXELS) {
        if (flickers.at(-1)?.until !== from) flickers.push({ left, right: left, until: from, states: new Set() });
        Object.assign(flickers.at(-1)!, { right: left + length, until: to })
          .states.add(low)
          .add(high);
      }
    }
    for (const { left, right, states } of flickers) {
      const text = [...states]
        .map((state) => labels[state])
        .sort()
        .join(' / ');
      const room = pen.measureText(text).width + 8;
      // The label must leave enough of the flicker visible.
      if (room * 1.5 > right - left) continue;
      Object.assign(pen, { fillStyle: palette.back }).fillRect(left + 4, 2, room, height - 4);
      Object.assign(pen, { fillStyle: palette.text }).fillText(text, left + 8, height / 2 + 1);
    }
  }, [trace.min, span.from, span.to, theme, width, height]);

  return <canvas ref={canvas} class={trace.isOverlay ? 'lane is-overlay' : 'lane'} />;
}
