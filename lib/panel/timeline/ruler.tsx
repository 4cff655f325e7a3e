import type { JSX } from 'preact';
import type { Span, Status } from '../../inspector/types.js';
import { formatTime, percent } from '../format.js';
import type { Panel } from '../model.js';
import { zoomBy } from '../shortcuts.js';
import { frameAt, placed, shareOf, spanShown, ticksOf } from './zoom.js';

const WHEEL_ZOOM = 0.003;
const PIXELS_A_LINE = 16;
const PIXELS_A_DIGIT = 6;

export function Ruler({ span, width, tickRate }: { span: Span; width: number; tickRate: number }): JSX.Element {
  const { frames, seconds } = ticksOf(span, width, tickRate);
  return (
    <div class="ruler" aria-hidden="true">
      {frames.map((frame) => {
        const text = seconds === undefined ? String(frame) : formatTime(frame, tickRate, seconds < 1 ? 2 : 0);
        const share = shareOf(span, frame);
        const fits = (1 - share) * width >= (text.length + 1) * PIXELS_A_DIGIT;
        return <span style={{ left: percent(share) }}>{fits && text}</span>;
      })}
    </div>
  );
}

/** A line down its parent at a frame, if that is in view. */
export function Cursor({
  span,
  frame,
  kind,
}: {
  span: Span;
  frame: number | undefined;
  kind: string;
}): JSX.Element | null {
  const share = frame === undefined ? -1 : shareOf(span, frame);
  return share < 0 || share > 1 ? null : <div class={kind} style={{ left: percent(share) }} />;
}

/** The wheel zooms about the pointer; sideways or with Shift, it pans. */
export function onWheel(panel: Panel, status: Status, event: WheelEvent): void {
  event.preventDefault();
  const span = spanShown(panel.zoom, panel.extentOf(status));
  const [across, down] = [event.deltaX, event.deltaY].map((delta) => delta * (event.deltaMode ? PIXELS_A_LINE : 1));
  if (!event.shiftKey && Math.abs(down) >= Math.abs(across))
    return zoomBy(panel, status, Math.exp(down * WHEEL_ZOOM), frameAt(span, event));
  const length = span.to - span.from;
  const moved = ((across || down) / (event.currentTarget as Element).clientWidth) * length;
  panel.zoom = placed(span.from + moved, length, panel.extentOf(status));
  panel.changed();
}
