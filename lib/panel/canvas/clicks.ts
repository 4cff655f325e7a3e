import { listen } from '../../base/host.js';
import type { CanvasInspector, Clickable } from '../../inspector/world/on-canvas.js';
import type { Body } from '../../inspector/world/types.js';
import type { Panel } from '../model.js';
import { type Footprint, footprintOf, isClick, pick, type Pixel } from './pick.js';
import { GameScreen } from './screen.js';

/** A thing with a position and no size is taken from this many pixels away, since its picture is of some size. */
const UNKNOWN_RADIUS = 28;
const CONTROLS = '[data-tickback], a, button, input, label, select, summary, textarea';

/** Selects what a click on the game's canvas hits. The game gets the click too, so its camera can still be dragged. */
export function selectOnClick(panel: Panel, game: CanvasInspector, shapes: () => Body[]): () => void {
  let press: Pixel | undefined;

  async function select(event: PointerEvent): Promise<void> {
    const screen = game.mapping && GameScreen.find(game.mapping);
    const click = screen?.under(event);
    if (!screen || !click) return;
    const drawn = shapes().flatMap((body): Clickable[] => (body.path === undefined ? [] : [{ path: body.path, body }]));
    const measure = ({ body, object }: Clickable): Footprint =>
      body
        ? footprintOf(body, (point) => screen.project(point, object), UNKNOWN_RADIUS)
        : { points: screen.cornersOf(object!) };
    const hit = pick([...drawn, ...(await game.clickables())], measure, click);
    if (!hit) panel.select(undefined);
    else if (!(await panel.reveal(hit.path))) panel.say({ tone: 'error', text: `This frame has no ${hit.path}.` });
    else if (panel.settings.tab !== 'table') panel.set({ tab: 'state' });
    // The click took the keyboard from the panel, where the arrows step through the frames.
    panel.focus('[role=slider]');
  }

  function onPress(event: PointerEvent): void {
    const isOnControl = event.composedPath().some((target) => target instanceof Element && target.matches(CONTROLS));
    press = event.button === 0 && !isOnControl ? { x: event.clientX, y: event.clientY } : undefined;
  }

  function onRelease(event: PointerEvent): void {
    if (isClick(press, { x: event.clientX, y: event.clientY })) void panel.attempt(() => select(event));
    press = undefined;
  }

  const options = { capture: true, passive: true };
  const removers = [listen(window, 'pointerdown', onPress, options), listen(window, 'pointerup', onRelease, options)];
  return () => removers.forEach((remove) => remove());
}
