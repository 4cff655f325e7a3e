import type { JSX } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { listen } from '../base/host.js';
import type { Panel } from './model.js';

const MIN_HEIGHT = 84;
const MIN_WIDTH = 300;
const KEY_STEP = 24;

/** The edge of a docked panel that faces the page. */
export function Resizer({ panel }: { panel: Panel }): JSX.Element {
  const { settings } = panel;
  const isBottom = settings.dock === 'bottom';
  const [name, least] = isBottom ? (['height', MIN_HEIGHT] as const) : (['width', MIN_WIDTH] as const);
  const windowSize = (): number => (isBottom ? innerHeight : innerWidth);
  // Reading the window's size forces a layout, so a redraw does not.
  const [most, setMost] = useState(windowSize);
  useLayoutEffect(() => {
    const measure = (): void => setMost(windowSize());
    measure();
    return listen(window, 'resize', measure);
  }, [isBottom]);
  const within = (size: number): number => Math.round(Math.max(least, Math.min(most, size)));

  function onPointerMove({ currentTarget, pointerId, clientX, clientY }: PointerEvent): void {
    if (!(currentTarget as Element).hasPointerCapture(pointerId)) return;
    const { bottom, left, right } = panel.root.host.getBoundingClientRect();
    settings[name] = within({ bottom: bottom - clientY, right: right - clientX, left: clientX - left }[settings.dock]);
    panel.changed();
  }

  function onKeyDown(event: KeyboardEvent): void {
    const keys = isBottom ? ['ArrowDown', 'ArrowUp'] : ['ArrowRight', 'ArrowLeft'];
    if (!keys.includes(event.key)) return;
    const grows = (event.key === keys[1]) !== (settings.dock === 'left');
    event.preventDefault();
    panel.set({ [name]: within(settings[name] + (grows ? KEY_STEP : -KEY_STEP)) });
  }

  return (
    <div
      class="resizer"
      role="separator"
      tabIndex={0}
      aria-label="Resize the panel"
      aria-orientation={isBottom ? 'horizontal' : 'vertical'}
      aria-valuemin={least}
      aria-valuemax={most}
      aria-valuenow={within(settings[name])}
      onPointerDown={({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId)}
      onMouseDown={(event) => event.preventDefault()}
      onPointerMove={onPointerMove}
      onLostPointerCapture={() => panel.set()}
      onKeyDown={onKeyDown}
    />
  );
}
