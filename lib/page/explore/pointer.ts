// Makes up what a mouse or a finger does.
import { type EventRecord, selectorOf, targetOf } from '../input/records.js';
import { isToolElement } from '../record/targets.js';

/** Where in the window, as `120, 40`. It is a text so that equal points are one value. */
export type Point = string;
export type Phase = 'down' | 'move' | 'up';

const TOUCH_TYPES = { down: 'touchstart', move: 'touchmove', up: 'touchend' };
/** The bit of each `button` in `buttons`. */
const BUTTON_BITS = [1, 4, 2];
/** A canvas is tried at this many points each way. */
const GRID = 7;
const MAX_SIBLINGS = 100;

export function pointOf(event: EventRecord): Point {
  const [touch = event] = (event.changedTouches ?? []) as EventRecord[];
  return pointAt(Number(touch.clientX ?? 0), Number(touch.clientY ?? 0));
}

export function isTouch({ type, pointerType }: EventRecord): boolean {
  return type.startsWith('touch') || pointerType === 'touch';
}

/** Where else a player might press: all over a canvas, or on the elements beside this one, such as a board's cells. */
export function pointsNear(selector: string): Point[] {
  const target = targetOf(selector);
  if (!(target instanceof Element) || !target.parentElement) return [];
  const isArea = target instanceof HTMLCanvasElement || target === document.body;
  const shares = isArea ? Array.from({ length: GRID }, (_, index) => (index + 0.5) / GRID) : [0.5];
  const siblings = Array.from(target.parentElement.children).filter(({ localName }) => localName === target.localName);
  return (isArea ? [target] : siblings.slice(0, MAX_SIBLINGS)).flatMap((element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    if (width * height === 0 || isToolElement(element)) return [];
    return shares.flatMap((across) => shares.map((down) => pointAt(x + across * width, y + down * height)));
  });
}

/**
 * The events that a browser sends for one action, in its order. They go to whatever element lies at that point now.
 * @param press The event that put the button down, or that would. Undefined for a move with no button.
 */
export function pointerEvents(phase: Phase, point: Point, from: Point, press: EventRecord | undefined): EventRecord[] {
  const [[clientX, clientY], [fromX, fromY]] = [point, from].map((each) => each.split(', ').map(Number));
  const element = document.elementsFromPoint(clientX, clientY).find((each) => !isToolElement(each)) ?? document.body;
  const { x, y } = element.getBoundingClientRect();
  const byTouch = press !== undefined && isTouch(press);
  // A finger stays with the element that it came down on.
  const target = byTouch && phase !== 'down' ? press.target : selectorOf(element);
  const button = Number(press?.button ?? 0);
  const buttons = press && phase !== 'up' ? BUTTON_BITS[button] : 0;
  const flags = { target, bubbles: true, cancelable: true, composed: true };
  const place = {
    clientX,
    clientY,
    pageX: clientX + scrollX,
    pageY: clientY + scrollY,
    screenX: clientX,
    screenY: clientY,
  };
  const mouse = {
    ...flags,
    ...place,
    ...{ x: clientX, y: clientY, offsetX: clientX - x, offsetY: clientY - y, layerX: clientX - x, layerY: clientY - y },
    ...(phase === 'move' ? { movementX: clientX - fromX, movementY: clientY - fromY } : { button, which: button + 1 }),
    buttons,
  };
  const pointer = { ...mouse, pointerId: 1, pointerType: byTouch ? 'touch' : 'mouse', isPrimary: true };
  const touch = { target, ...place, identifier: 0 };
  const touches = phase === 'up' ? [] : [touch];
  const events: EventRecord[] = [
    { ...pointer, type: `pointer${phase}`, pressure: buttons ? 0.5 : 0, ...(phase === 'move' && { button: -1 }) },
    byTouch
      ? { ...flags, type: TOUCH_TYPES[phase], touches, targetTouches: touches, changedTouches: [touch] }
      : { ...mouse, type: `mouse${phase}` },
  ];
  if (phase === 'up' && target === press!.target)
    events.push({ ...pointer, type: ['click', 'auxclick', 'contextmenu'][button], detail: 1 });
  return events;
}

function pointAt(x: number, y: number): Point {
  return `${Math.round(x)}, ${Math.round(y)}`;
}
