import type { JSX } from 'preact';
import type { Span } from '../../inspector/types.js';
import { shorten } from '../format.js';
import type { ViewProps } from '../model.js';
import { PALETTES } from '../styles/theme.js';
import { Cursor, onWheel } from '../timeline/ruler.js';
import { frameAt } from '../timeline/zoom.js';
import { Chart } from './chart.js';
import { Lane } from './lane.js';
import { peakNear, readingAt, type Trace } from './traces.js';

const SNAP_PIXELS = 4;

interface PlotProps extends ViewProps {
  label: string;
  traces: Trace[];
  span: Span;
  range?: [number, number];
  /** The frame under the pointer, in this plot or another. */
  hover: number | undefined;
  onHover(frame: number | undefined): void;
}

/** One series: its numbers on shared axes and its states as lanes, under the time cursor. */
export function Plot({ panel, status, label, traces, span, range, hover, onHover }: PlotProps): JSX.Element {
  const numbers = traces.filter(({ labels }) => !labels);

  function pointAt(event: PointerEvent): number {
    const reach = (SNAP_PIXELS * (span.to - span.from)) / (event.currentTarget as Element).clientWidth;
    return peakNear(traces, frameAt(span, event), reach);
  }

  function onPointerDown(event: PointerEvent): void {
    if (event.button !== 0) return;
    (event.currentTarget as Element).setPointerCapture(event.pointerId);
    void panel.seek(pointAt(event));
  }

  function onPointerMove(event: PointerEvent): void {
    const frame = pointAt(event);
    onHover(frame);
    if ((event.currentTarget as Element).hasPointerCapture(event.pointerId)) void panel.seek(frame);
  }

  return (
    <div class="plot">
      {numbers.length > 0 && <Chart traces={numbers} span={span} range={range} theme={panel.theme} />}
      {traces.map((trace) => trace.labels && <Lane trace={trace} span={span} theme={panel.theme} />)}
      <div
        class="plot-area"
        role="img"
        aria-label={`Graph of ${label}`}
        onPointerDown={onPointerDown}
        onPointerMove={onPointerMove}
        onPointerLeave={() => onHover(undefined)}
        onWheel={(event) => (event.ctrlKey || event.metaKey || event.shiftKey) && onWheel(panel, status, event)}
      >
        <Cursor span={span} frame={hover} kind="hover-line" />
        <Cursor span={span} frame={status.frame} kind="now-line" />
      </div>
    </div>
  );
}

/** Each trace's value under the pointer, or else in the frame shown. */
export function Legend({ panel, traces, hover }: Pick<PlotProps, 'panel' | 'traces' | 'hover'>): JSX.Element {
  const { series } = PALETTES[panel.theme];
  return (
    <ul class="legend">
      {traces.map((trace) => {
        const now = trace.labels || trace.now === undefined ? trace.now : shorten(trace.now);
        return (
          <li class={trace.isOverlay ? 'is-overlay' : undefined}>
            {!trace.labels && <i style={{ color: series[trace.color % series.length] }} />}
            <span class="dim">{[trace.name, trace.isOverlay && 'other run'].filter(Boolean).join(', ')}</span>
            <b>{(hover === undefined ? now : readingAt(trace, hover)) ?? '–'}</b>
          </li>
        );
      })}
    </ul>
  );
}
