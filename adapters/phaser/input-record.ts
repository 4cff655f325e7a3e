import type { Game, Point } from './types.js';

/** What games and Phaser read of an event, or of one touch in it. */
const FIELDS = [
  ...['type', 'timeStamp', 'altKey', 'ctrlKey', 'shiftKey', 'metaKey'],
  ...['key', 'code', 'keyCode', 'location', 'repeat'],
  ...['button', 'buttons', 'identifier', 'pageX', 'pageY', 'clientX', 'clientY', 'movementX', 'movementY'],
  ...['deltaX', 'deltaY', 'deltaZ'],
];

/** A DOM event as plain data. For a pointer, `gameX`, `gameY` and `isOverCanvas` hold however the page is laid out later. */
export interface InputRecord {
  type: string;
  timeStamp: number;
  /** From `Targets`. */
  targetId?: number;
  keyCode?: number;
  button?: number;
  buttons?: number;
  identifier?: number;
  pageX?: number;
  pageY?: number;
  clientX?: number;
  clientY?: number;
  gameX?: number;
  gameY?: number;
  isOverCanvas?: boolean;
  changedTouches?: InputRecord[];
}

/** Numbers the elements that events were aimed at, since a file that referred to an element could not be loaded. */
export class Targets {
  private readonly ids = new WeakMap<EventTarget, number>();
  private readonly elements: WeakRef<EventTarget>[] = [];

  /** The canvas has the same number in every run. */
  constructor(canvas: HTMLCanvasElement) {
    this.idOf(canvas);
  }

  idOf(element: EventTarget): number {
    if (!this.ids.has(element)) this.ids.set(element, this.elements.push(new WeakRef(element)) - 1);
    return this.ids.get(element)!;
  }

  /** The body stands in for an element that is gone, or that was another page's. */
  elementOf(id: number): EventTarget {
    return this.elements[id]?.deref() ?? document.body;
  }
}

export function recordOf(event: Event | Touch, game: Game, targets: Targets): InputRecord {
  const fields = FIELDS.filter((key) => key in event).map((key) => [key, Reflect.get(event, key)]);
  const record = Object.fromEntries(fields) as InputRecord;
  if (event.target) record.targetId = targets.idOf(event.target);
  if (record.pageX !== undefined) {
    const { x, y } = toGamePoint(game, record.pageX, record.pageY!);
    Object.assign(record, { gameX: x, gameY: y });
  }
  if ('changedTouches' in event)
    record.changedTouches = Array.from(event.changedTouches as TouchList, (touch) => ({
      ...recordOf(touch, game, targets),
      isOverCanvas: document.elementFromPoint(touch.clientX, touch.clientY) === game.canvas,
    }));
  return record;
}

function toGamePoint({ scale }: Game, pageX: number, pageY: number): Point {
  return (
    scale.transformXY?.(pageX, pageY, { x: 0, y: 0 }) ?? { x: scale.transformX(pageX), y: scale.transformY(pageY) }
  );
}

/** The record itself, or the touch in it, that has these coordinates. */
function partAt(record: InputRecord, isAt: (touch: InputRecord) => boolean): InputRecord {
  return record.changedTouches?.find(isAt) ?? record;
}

/** Stands in for the ScaleManager's methods while that record is delivered. Phaser 3 asks for each axis by itself. */
export function transformsFor(record: InputRecord): Game['scale'] {
  const transformX = (pageX: number): number => partAt(record, (touch) => touch.pageX === pageX).gameX!;
  const transformY = (pageY: number): number => partAt(record, (touch) => touch.pageY === pageY).gameY!;
  const transformXY = (pageX: number, pageY: number, output: Point): Point => {
    const { gameX, gameY } = partAt(record, (touch) => touch.pageX === pageX && touch.pageY === pageY);
    return Object.assign(output, { x: gameX, y: gameY });
  };
  return { transformX, transformY, transformXY };
}

/** Stands in for `document.elementFromPoint`, by which Phaser tells whether a moving touch has left the canvas. */
export function hitTestFor(record: InputRecord, game: Game): Document['elementFromPoint'] {
  return (x, y): Element => {
    // Phaser 3.60 passes the page's coordinates.
    const isAt = (touch: InputRecord): boolean =>
      (touch.clientX === x && touch.clientY === y) || (touch.pageX === x && touch.pageY === y);
    return partAt(record, isAt).isOverCanvas === false ? document.body : game.canvas;
  };
}
