import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import uPlot from 'uplot';
import { nextTurn } from '../../base/scheduler.js';
import type { Span } from '../../inspector/types.js';
import { useSize } from '../hooks.js';
import { MONO_FONT, type Palette, PALETTES } from '../styles/theme.js';
import { rangeOf, type Trace } from './traces.js';

/** The width of the labels at a chart's left. The time cursor and the lanes leave the same margin. */
export const AXIS_WIDTH = 44;

interface ChartProps {
  traces: Trace[];
  span: Span;
  theme: keyof typeof PALETTES;
  /** Default: that of the traces. */
  range?: [number, number];
}

/** Lines on shared axes. The cursor is drawn over it by its parent, so that a moving playhead redraws no line. */
export function Chart({ traces, span, theme, range }: ChartProps): JSX.Element {
  const [box, { width, height }] = useSize<HTMLDivElement>();
  const plot = useRef<uPlot | undefined>(undefined);
  const drawnLooks = useRef<string | undefined>(undefined);
  const latest = useRef({ traces, span, range });
  latest.current = { traces, span, range };
  const looks = traces.map(({ color, isOverlay }) => `${color} ${isOverlay}`).join();

  useLayoutEffect(() => {
    if (width <= AXIS_WIDTH || height === 0) return;
    let isWanted = true;
    // Making a chart is slow, and a tab may hold many. The old one stays until then, so nothing flickers.
    void nextTurn().then(() => {
      if (!isWanted) return;
      const options = optionsFor(() => latest.current, PALETTES[theme]);
      plot.current?.destroy();
      plot.current = new uPlot({ ...options, width, height }, dataOf(latest.current.traces), box.current!);
      drawnLooks.current = looks;
    });
    return () => (isWanted = false);
  }, [looks, theme, width, height]);
  useLayoutEffect(() => () => plot.current?.destroy(), []);
  useLayoutEffect(
    () => void (drawnLooks.current === looks && plot.current!.setData(dataOf(traces))),
    [traces[0]?.min, traces.at(-1)?.min, span.from, span.to, `${range}`],
  );

  return <div ref={box} class="chart" />;
}

/** Each bucket becomes two points, its low and its high. The one nearer to the previous bucket comes first. */
function dataOf(traces: Trace[]): uPlot.AlignedData {
  const tables = traces.map(({ start, bucketSize, min, max }): uPlot.AlignedData => {
    const xs: number[] = [];
    const ys: (number | null)[] = [];
    min.forEach((low, bucket) => {
      const middle = start + bucket * bucketSize + (bucketSize - 1) / 2;
      const falls = low !== null && (ys.at(-1) ?? low) > (low + max[bucket]!) / 2;
      // A bucket of one frame is a single point of the line. With no neighbours it needs some width, or it would be invisible.
      const isJoined = bucketSize === 1 && typeof (min[bucket - 1] ?? min[bucket + 1]) === 'number';
      const reach = isJoined ? 1e-3 : bucketSize / 4;
      xs.push(middle - reach, middle + reach);
      ys.push(...(falls ? [max[bucket], low] : [low, max[bucket]]));
    });
    return [xs, ys];
  });
  return tables.length > 1 ? uPlot.join(tables) : (tables[0] ?? [[]]);
}

function padded([low, high]: [number, number] = [0, 1]): [number, number] {
  // Narrower than this, a range has no round numbers in it for the axis to label.
  const room = Math.max((high - low) * 0.08, Math.abs(high) * 1e-9) || 1;
  return low === high ? [low - Math.max(1, room), high + Math.max(1, room)] : [low - room, high + room];
}

function labelOf(value: number): string {
  const size = Math.abs(value);
  if (size >= 1e9 || (size > 0 && size < 1e-3)) return value.toExponential(0);
  const [unit, suffix] = size >= 1e6 ? [1e6, 'M'] : size >= 1e4 ? [1e3, 'k'] : [1, ''];
  return `${Number((value / unit).toPrecision(4))}${suffix}`;
}

function optionsFor(now: () => Omit<ChartProps, 'theme'>, palette: Palette): Omit<uPlot.Options, 'width' | 'height'> {
  return {
    padding: [5, 0, 5, 0],
    legend: { show: false },
    cursor: { show: false },
    select: { show: false, left: 0, top: 0, width: 0, height: 0 },
    scales: {
      x: { time: false, range: () => [now().span.from, now().span.to] },
      y: { range: () => padded(now().range ?? rangeOf(now().traces)) },
    },
    axes: [
      { show: false },
      {
        size: AXIS_WIDTH,
        gap: 4,
        space: 18,
        font: `10px ${MONO_FONT}`,
        stroke: palette.dim,
        ticks: { show: false },
        grid: { stroke: palette.line, width: 1 },
        values: (_, splits) => splits.map(labelOf),
      },
    ],
    series: [
      {},
      ...now().traces.map(({ color, isOverlay }): uPlot.Series => ({
        stroke: palette.series[color % palette.series.length],
        width: 1.5,
        cap: isOverlay ? 'butt' : 'round',
        alpha: isOverlay ? 0.6 : 1,
        dash: isOverlay ? [4 * devicePixelRatio, 3 * devicePixelRatio] : undefined,
        points: { show: false },
      })),
    ],
    hooks: { drawClear: [(chart): void => shadeBroken(chart, now().traces, palette)] },
  };
}

/**
 * Marks the buckets that hold NaN or an infinity. They have no height to draw, and are often the bug being looked for.
 * Another run's take only the upper half, to tell the two apart.
 */
function shadeBroken(chart: uPlot, traces: Trace[], palette: Palette): void {
  const { ctx, bbox } = chart;
  const xOf = (frame: number): number => Math.max(bbox.left, Math.round(chart.valToPos(frame - 0.5, 'x', true)));
  ctx.save();
  ctx.beginPath();
  for (const { broken, start, bucketSize, isOverlay } of traces) {
    for (const bucket of broken) {
      const [left, right] = [xOf(start + bucket * bucketSize), xOf(start + (bucket + 1) * bucketSize)];
      ctx.rect(left, bbox.top, Math.max(2 * devicePixelRatio, right - left), bbox.height / (isOverlay ? 2 : 1));
    }
  }
  Object.assign(ctx, { fillStyle: palette.bad, globalAlpha: 0.25 }).fill();
  ctx.restore();
}
