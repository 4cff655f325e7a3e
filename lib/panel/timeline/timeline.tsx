import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Mark, Span, Status } from '../../inspector/types.js';
import { formatTime, percent } from '../format.js';
import { useQuery, useSize } from '../hooks.js';
import type { Panel, ViewProps } from '../model.js';
import { zoomBy } from '../shortcuts.js';
import { step } from '../transport.js';
import { Button } from '../widgets/controls.js';
import { addBookmark, canBookmark } from './bookmarks.js';
import { Branches } from './branches.js';
import { Cursor, onWheel, Ruler } from './ruler.js';
import { frameAt, shareOf, spanShown } from './zoom.js';

const MARK_WIDTH = 5;
const SNAP_PIXELS = 5;
const PREVIEW_WIDTH = 192;

export function Timeline({ panel, status }: ViewProps): JSX.Element {
  const { frame, first, last, tickRate, loop } = status;
  const [track, { width }] = useSize<HTMLDivElement>();
  const [hover, setHover] = useState<{ frame: number; mark?: Mark } | undefined>(undefined);
  /** The span is held still for the length of a drag, though a remote game plays on. */
  const drag = useRef<{ span: Span; loopFrom?: number } | undefined>(undefined);
  const extent = panel.extentOf(status);
  const span = drag.current?.span ?? spanShown(panel.zoom, extent);
  const marks = useMarks(panel, status, span, width);

  function pointAt(event: PointerEvent, snaps: boolean): { frame: number; mark?: Mark } {
    const exact = frameAt(span, event);
    const reach = (SNAP_PIXELS * (span.to - span.from)) / width;
    const near = snaps ? marks.filter((mark) => Math.abs(mark.frame - exact) <= reach) : [];
    // Logs can be so dense that snapping to them would leave no frame between to click on.
    const isOnLogs = event.clientY > track.current!.getBoundingClientRect().bottom - 14;
    const mark = near.find(({ kind }) => kind !== 'log') ?? (isOnLogs ? near[0] : undefined);
    return { frame: mark?.frame ?? Math.max(first, Math.min(last, Math.round(exact))), mark };
  }

  function onPointerDown(event: PointerEvent): void {
    if (event.button !== 0) return;
    const point = pointAt(event, true);
    track.current!.setPointerCapture(event.pointerId);
    drag.current = { span, loopFrom: event.shiftKey ? point.frame : undefined };
    if (!event.shiftKey) void panel.seek(point.frame);
  }

  function onPointerMove(event: PointerEvent): void {
    const point = pointAt(event, !drag.current);
    setHover(point);
    if (!drag.current) return;
    const { loopFrom } = drag.current;
    if (loopFrom === undefined) return void (point.frame !== frame && panel.seek(point.frame));
    const marked = { from: Math.min(loopFrom, point.frame), to: Math.max(loopFrom, point.frame) };
    void panel.attempt((inspector) => inspector.loop({ span: marked }));
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key !== 'ArrowUp' && event.key !== 'ArrowDown') return;
    event.preventDefault();
    step(panel, event.key === 'ArrowUp' ? 1 : -1);
  }

  return (
    <div class="timeline">
      <div
        ref={track}
        class="track"
        role="slider"
        tabIndex={0}
        aria-label="Timeline"
        aria-valuemin={first}
        aria-valuemax={Math.max(first, last)}
        aria-valuenow={Math.max(first, frame)}
        aria-valuetext={`Frame ${frame}, ${formatTime(frame, tickRate)}`}
        onPointerDown={(event) => last >= 0 && onPointerDown(event)}
        onPointerMove={(event) => last >= 0 && onPointerMove(event)}
        onPointerLeave={() => setHover(undefined)}
        onLostPointerCapture={() => (drag.current = undefined)}
        onWheel={(event) => onWheel(panel, status, event)}
        onKeyDown={onKeyDown}
      >
        <div class="track-inside">
          <Band kind="past" within={span} span={{ from: first, to: frame }} />
          {status.file?.lost.map(({ from = 0, to = 0 }) => (
            <Band kind="lost" within={span} span={{ from, to }} />
          ))}
          {extent.first < first && <Band kind="lost" within={span} span={{ from: extent.first, to: first }} />}
          {extent.last > last && <Band kind="lost" within={span} span={{ from: last, to: extent.last }} />}
          {loop && <Band kind="loop" within={span} span={loop} />}
          <Ruler span={span} width={width} tickRate={tickRate} />
          {panel.zoom && <Band kind="window" within={{ from: extent.first, to: extent.last }} span={span} />}
        </div>
        {marks.map((mark) => (
          <Cursor span={span} frame={mark.frame} kind={`mark ${mark.kind}`} />
        ))}
        <Cursor span={span} frame={hover?.frame} kind="hover-line" />
        <Cursor span={span} frame={frame} kind="playhead" />
        {hover && (
          <Tip panel={panel} status={status} {...hover} left={shareOf(span, hover.frame) * width} width={width} />
        )}
      </div>
      <div class="group">
        {canBookmark(status) && (
          <Button
            icon="bookmark"
            label="Add a bookmark"
            hint="Bookmark this frame (B)"
            onClick={() => void addBookmark(panel, status)}
          />
        )}
        <Button icon="minus" label="Zoom out" class="wide-only" onClick={() => zoomBy(panel, status, 2)} />
        <Button icon="plus" label="Zoom in" onClick={() => zoomBy(panel, status, 0.5)} />
        <Button icon="fit" label="Show the whole history" onClick={() => zoomBy(panel, status, Infinity)} />
      </div>
      <Branches panel={panel} status={status} span={span} />
    </div>
  );
}

function useMarks({ inspector }: Panel, status: Status, span: Span, width: number): Mark[] {
  const [from, to] = [Math.floor(span.from), Math.ceil(span.to)];
  const { data } = useQuery(
    status.last < 0 ? undefined : (signal) => inspector.marks({ from, to, buckets: width / MARK_WIDTH }, signal),
    [],
    `${from} ${to} ${width} ${status.last} ${status.revision}`,
    status.mode === 'live',
  );
  const crash = status.file?.crash;
  const ending: Mark[] = crash ? [{ frame: crash.frame, kind: 'crash', text: `${crash.name}: ${crash.message}` }] : [];
  const bookmarks = status.bookmarks.map(({ frame, note }): Mark => ({ frame, kind: 'bookmark', text: note }));
  return [...bookmarks, ...(data?.marks ?? []), ...(status.game?.marks ?? []), ...ending];
}

function Band({ kind, within, span }: { kind: string; within: Span; span: Span }): JSX.Element {
  const [left, right] = [span.from, span.to].map((frame) => Math.max(0, Math.min(1, shareOf(within, frame))));
  return <div class={`band ${kind}`} style={{ left: percent(left), width: percent(right - left) }} />;
}

function Tip(props: ViewProps & { frame: number; mark?: Mark; left: number; width: number }): JSX.Element {
  const { panel, status, frame, mark, left, width } = props;
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => {
    const picture = status.moves === 'game' ? panel.options.preview?.(frame) : undefined;
    const element = canvas.current!;
    element.hidden = !picture;
    if (!picture) return;
    const size = picture as { width?: unknown; height?: unknown };
    element.width = PREVIEW_WIDTH * 2;
    element.height = element.width * (Number(size.height) / Number(size.width) || 9 / 16);
    element.getContext('2d')!.drawImage(picture, 0, 0, element.width, element.height);
  }, [frame]);
  // The tooltip shifts by a share of its own width as the pointer crosses the track, so it never leaves the panel.
  return (
    <div class="tip" style={{ left: `${left}px`, translate: percent(-left / width) }} aria-hidden="true">
      <canvas ref={canvas} hidden style={{ width: `${PREVIEW_WIDTH}px` }} />
      <span>
        <b>{frame}</b> <span class="dim">{formatTime(frame, status.tickRate)}</span>
      </span>
      {mark && (
        <span class={`tip-mark ${mark.kind}`}>
          {mark.kind === 'divergence' ? `Diverged at ${mark.text}` : mark.text}
        </span>
      )}
    </div>
  );
}
