import { copyGamepad } from '../record/describe-event.js';
import { words } from '../turns/patch.js';

/** An input event as plain data. A field that is zero, false or empty is left out. */
export interface EventRecord {
  type: string;
  /** `window`, `document` or a selector. */
  target: string;
  [field: string]: unknown;
}

const POINTER_PHASES = words('down up move over out enter leave');
/** By the class of their events. */
const TYPES: Record<string, string[]> = {
  KeyboardEvent: words('keydown keyup keypress'),
  MouseEvent: [...POINTER_PHASES.map((phase) => `mouse${phase}`), 'dblclick'],
  PointerEvent: [
    ...POINTER_PHASES.map((phase) => `pointer${phase}`),
    ...words('pointercancel click auxclick contextmenu'),
  ],
  WheelEvent: words('wheel mousewheel'),
  TouchEvent: words('touchstart touchmove touchend touchcancel'),
  Event: words('gamepadconnected gamepaddisconnected blur focus'),
};
const CLASSES = new Map(Object.entries(TYPES).flatMap(([name, types]) => types.map((type) => [type, name])));
export const INPUT_TYPES: ReadonlySet<string> = new Set(CLASSES.keys());

const POSITION = words('clientX clientY pageX pageY screenX screenY');
const FLAGS = words('bubbles cancelable composed altKey ctrlKey metaKey shiftKey');
const FIELDS = [
  ...POSITION,
  ...words('key code keyCode charCode which location repeat isComposing'),
  ...words('x y offsetX offsetY layerX layerY movementX movementY button buttons detail'),
  ...words('pointerId pointerType isPrimary pressure width height tiltX tiltY twist'),
  ...words('deltaX deltaY deltaZ deltaMode wheelDelta wheelDeltaX wheelDeltaY'),
];
const TOUCH_LISTS = words('touches targetTouches changedTouches');
const TOUCH_FIELDS = [...POSITION, ...words('identifier radiusX radiusY rotationAngle force')];

type Fields = Record<string, unknown>;

/** Of all the changes of focus, only the window's are input: they tell a game to let go of its keys. */
export function isInput({ type, target }: Event): boolean {
  return (type !== 'blur' && type !== 'focus') || target === window;
}

export function recordOf(event: Event): EventRecord {
  const fields = event as unknown as Fields;
  const record: EventRecord = { type: event.type, target: selectorOf(event.target) };
  for (const name of [...FLAGS, ...FIELDS]) if (fields[name]) record[name] = fields[name];
  for (const list of TOUCH_LISTS) {
    if (fields[list]) record[list] = Array.from(fields[list] as ArrayLike<Fields>, recordOfTouch);
  }
  if (fields.gamepad) record.gamepad = copyGamepad(fields.gamepad as Gamepad);
  return record;
}

export function describeRecord({ type, code, clientX = 0, clientY = 0 }: EventRecord): string {
  if (code) return `${type} ${String(code)}`;
  return clientX || clientY ? `${type} at ${Math.round(Number(clientX))}, ${Math.round(Number(clientY))}` : type;
}

export function dispatchRecord(record: EventRecord, timeStamp: number): void {
  targetOf(record.target).dispatchEvent(eventOf(record, timeStamp));
}

export function eventOf(record: EventRecord, timeStamp: number): Event {
  const Class = (window as unknown as Record<string, typeof Event | undefined>)[CLASSES.get(record.type)!] ?? Event;
  const event = new Class(record.type, Object.fromEntries(FLAGS.map((name) => [name, record[name]])));
  // The constructors take only some of the fields: not `keyCode` or `offsetX`, which old games rely on.
  const fields: Fields = { timeStamp };
  for (const name of FIELDS) {
    if (name in record) fields[name] = record[name];
    else if (typeof (event as unknown as Fields)[name] === 'number') fields[name] = 0;
  }
  for (const list of TOUCH_LISTS) if (list in record) fields[list] = touchListOf(record[list] as EventRecord[]);
  if (record.gamepad) fields.gamepad = record.gamepad;
  if (record.type === 'click' && event.cancelable) {
    // Even a click from a script follows a link or sends a form.
    event.preventDefault();
    fields.defaultPrevented = false;
  }
  for (const [name, value] of Object.entries(fields))
    Object.defineProperty(event, name, { value, enumerable: true, configurable: true });
  return event;
}

function recordOfTouch(touch: Fields): Fields {
  const target = selectorOf(touch.target as EventTarget);
  return { target, ...Object.fromEntries(TOUCH_FIELDS.map((name) => [name, touch[name]])) };
}

function touchListOf(records: EventRecord[]): object {
  const touches = records.map((touch) => ({ ...touch, target: targetOf(touch.target) }));
  return Object.assign(touches, { item: (index: number): object | null => touches[index] ?? null });
}

/** Names a target by its position, since a game that draws with elements makes them anew. */
export function selectorOf(target: EventTarget | null): string {
  if (!(target instanceof Element)) return target === window ? 'window' : 'document';
  const { id, localName, parentElement: parent } = target;
  if (id && document.getElementById(id) === target) return `#${CSS.escape(id)}`;
  if (!parent || target === document.body) return CSS.escape(localName);
  const position = Array.prototype.indexOf.call(parent.children, target) + 1;
  return `${selectorOf(parent)} > ${CSS.escape(localName)}:nth-child(${position})`;
}

export function targetOf(selector: string): EventTarget {
  if (selector === 'window') return window;
  return (selector !== 'document' && document.querySelector(selector)) || document;
}
