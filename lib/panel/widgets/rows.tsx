import type { ComponentChildren, JSX, RefObject } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { classes } from '../format.js';
import { useSize } from '../hooks.js';

export const ROW_HEIGHT = 22;
/** Rows are asked for in pages of this many, so that a small scroll needs no query. */
const PAGE = 8;
/** Browsers cap an element's height. A longer list scrolls faster than its scrollbar. */
const MAX_HEIGHT = 8_000_000;

export interface RowWindow {
  readonly ref: RefObject<HTMLDivElement | null>;
  /** The rows to ask for: those in view, and a few more. */
  readonly from: number;
  readonly to: number;
  readonly inView: number;
  /** How far the rows are drawn above where they would be in a list of full height. */
  readonly shift: number;
  readonly total: { current: number };
  onScroll(): void;
  show(index: number, where?: 'nearest' | 'middle'): void;
}

export function useRowWindow(headerRows = 0): RowWindow {
  const [ref, { height }] = useSize<HTMLDivElement>();
  const [scrollTop, setScrollTop] = useState(0);
  const total = useRef(0);
  const room = (): number => (ref.current?.clientHeight ?? 0) - headerRows * ROW_HEIGHT;
  const ratio = (): number => Math.max(1, (total.current * ROW_HEIGHT - height) / (MAX_HEIGHT - height));
  const top = scrollTop * ratio();
  const from = Math.max(0, (Math.floor(top / ROW_HEIGHT / PAGE) - 1) * PAGE);
  const inView = Math.ceil(height / ROW_HEIGHT);
  const onScroll = (): void => setScrollTop(ref.current!.scrollTop);

  function show(index: number, where = 'nearest'): void {
    const element = ref.current!;
    const at = index * ROW_HEIGHT;
    const now = element.scrollTop * ratio();
    const nearest = Math.min(at, Math.max(now, at + ROW_HEIGHT - room()));
    if (nearest === now) return;
    element.scrollTop = (where === 'middle' ? at - room() / 2 : nearest) / ratio();
    onScroll();
  }
  return { ref, from, to: from + inView + PAGE * 3, inView, shift: top - scrollTop, total, onScroll, show };
}

/** In a narrow panel, selecting a row opens its details over the foot of the list, where the row may have been. */
export function useKeepInSight(window: RowWindow, index: number | undefined): void {
  useLayoutEffect(() => void (index !== undefined && window.show(index)), [window.inView]);
}

interface RowsProps {
  window: RowWindow;
  role: 'tree' | 'grid' | 'listbox';
  label: string;
  class?: string;
  /** How many rows there are, and the index of the first child. */
  total: number;
  from: number;
  /** The id of the row or cell that the keys act on. */
  active?: string;
  header?: ComponentChildren;
  children: ComponentChildren;
  onKeyDown?(event: KeyboardEvent): void;
}

/** A list of any length that draws only the rows that it is given. */
export function Rows({ window, total, from, ...props }: RowsProps): JSX.Element {
  window.total.current = total;
  const height = Math.min(total * ROW_HEIGHT, MAX_HEIGHT);
  return (
    <div
      ref={window.ref}
      class={classes('rows', props.class)}
      role={props.role as 'grid'}
      aria-label={props.label}
      aria-rowcount={props.role === 'grid' ? total + 1 : undefined}
      aria-activedescendant={props.active}
      tabIndex={0}
      onScroll={window.onScroll}
      onKeyDown={(event) => event.target === event.currentTarget && props.onKeyDown?.(event)}
    >
      {props.header}
      <div role="presentation" class="rows-space" style={{ height: `${height}px` }}>
        <div role="presentation" style={{ transform: `translateY(${from * ROW_HEIGHT - window.shift}px)` }}>
          {props.children}
        </div>
      </div>
    </div>
  );
}

/** The row that a key moves to, or undefined for any other key. It scrolls there, and takes the event. */
export function moveByKey(event: KeyboardEvent, window: RowWindow, index: number): number | undefined {
  const page = Math.max(1, window.inView - 2);
  const moves: Record<string, number | undefined> = {
    ArrowUp: -1,
    ArrowDown: 1,
    PageUp: -page,
    PageDown: page,
    Home: -Infinity,
    End: Infinity,
  };
  const move = moves[event.key];
  if (move === undefined || window.total.current === 0) return undefined;
  const next = Math.max(0, Math.min(window.total.current - 1, index + move));
  event.preventDefault();
  window.show(next);
  return next;
}
