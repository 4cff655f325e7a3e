// Learns from a page's events which keys and buttons the player uses, and makes up events of those.
import type { Control } from '../../explore/inputs/controls.js';
import type { EventRecord } from '../input/records.js';
import { isTouch, type Point, pointerEvents, pointOf, pointsNear } from './pointer.js';

/** `true` for a key that is down, and a point for a button that is down there or a pointer that moves there. */
export type Value = true | Point | undefined;

const KEY = /^key/;
const WHEEL = /wheel$/;
const MOVE = /(?:move|over|out|enter|leave)$/;
const BUTTON = /^(?:pointer|mouse|touch)|click$|^contextmenu$/;
const DOWN = /(?:down|start)$/;
const UP = /(?:up|end|cancel)$/;
const BUTTON_NAMES = ['mouse', 'middle button', 'right button'];
const POINTER = 'pointer';
const MAX_POINTS = 200;

/** One thing that the player has used. */
export class PageControl {
  /** By type, the first event of it. */
  private readonly examples = new Map<string, EventRecord>();
  private readonly points = new Set<Point>();
  private readonly targets = new Set<string>();

  constructor(
    readonly name: string,
    private readonly first: EventRecord,
  ) {}

  get hasPoints(): boolean {
    return !KEY.test(this.first.type) && !WHEEL.test(this.first.type);
  }

  /** Returns the value that the event gives it. A game that listens only for the end of a press hears of nothing else. */
  note(event: EventRecord): Value {
    const { examples, points } = this;
    if (!examples.has(event.type)) examples.set(event.type, event);
    const isEnd = isRelease(event) || /click$|menu$/.test(event.type);
    if (isEnd && [...examples.values()].some(isPress)) return undefined;
    if (!this.hasPoints) return true;
    if (points.size < MAX_POINTS) points.add(pointOf(event));
    if (!MOVE.test(event.type) || this.name === POINTER) this.targets.add(event.target);
    return pointOf(event);
  }

  /** For the explorer, which finds its value in that argument. */
  toControl(index: number): Control {
    const { name } = this;
    const common = { name, place: ['args', index] };
    if (!this.hasPoints) return { ...common, isButton: true, options: [false, true], rest: { value: false } };
    const points = [...new Set([...this.points, ...[...this.targets].flatMap(pointsNear)])];
    // Half of the options are to let go.
    const options = [...points.map(() => undefined), ...points];
    const describe = name === POINTER ? undefined : (point: unknown): string => `${name} at ${String(point)}`;
    return { ...common, isButton: false, options, rest: { value: undefined }, describe };
  }

  /** The events that give it a value. `press` is the event that has put it down, and `before` its last value. */
  eventsTo(value: Value, before: Value, press: EventRecord | undefined): EventRecord[] {
    const { first, examples } = this;
    if (WHEEL.test(first.type)) return value ? [...examples.values()] : [];
    if (!this.hasPoints) {
      if (!value === !press) return [];
      const types = value ? ['keydown', ...(examples.has('keypress') ? ['keypress'] : [])] : ['keyup'];
      return types.map((type) => ({ ...(examples.get(type) ?? first), type, repeat: false }));
    }
    const point = value as Point | undefined;
    const from = (before as Point | undefined) ?? (press ? pointOf(press) : point)!;
    if (this.name === POINTER) return point && point !== before ? pointerEvents('move', point, from, undefined) : [];
    if (!point) return press ? pointerEvents('up', from, from, press) : [];
    if (press) return point === from ? [] : pointerEvents('move', point, from, press);
    // A mouse gets to a place before it is pressed there.
    const approach = isTouch(first) ? [] : pointerEvents('move', point, from, undefined);
    return [...approach, ...pointerEvents('down', point, from, first)];
  }
}

/** The name of the control that an event belongs to. A change of focus or of gamepads belongs to none. */
export function controlOf(event: EventRecord): string | undefined {
  const { type, code, keyCode, button = 0, deltaY = 0 } = event;
  if (KEY.test(type)) return String(code || keyCode);
  if (WHEEL.test(type)) return Number(deltaY) < 0 ? 'wheel up' : 'wheel down';
  if (!BUTTON.test(type)) return undefined;
  if (isTouch(event)) return 'finger';
  if (!MOVE.test(type)) return BUTTON_NAMES[Number(button)];
  return POINTER;
}

export function isPress({ type }: EventRecord): boolean {
  return DOWN.test(type);
}

export function isRelease({ type }: EventRecord): boolean {
  return UP.test(type);
}

export function isMove({ type }: EventRecord): boolean {
  return MOVE.test(type);
}
