import type { Game, Point } from './types.js';

/** What games and Phaser read of an event, or of one touch in it. */
const FIELDS = [
  ...['type', 'timeStamp', 'target', 'altKey', 'ctrlKey', 'shiftKey', 'metaKey'],
  ...['key', 'code', 'keyCode', 'location', 'repeat'],
  ...['button', 'buttons', 'identifier', 'pageX', 'pageY', 'clientX', 'clientY', 'movementX', 'movementY'],
  ...['deltaX', 'deltaY', 'deltaZ'],
];

/** A DOM event as plain data. For a pointer, `gameX` and `gameY` hold however the page is scrolled or sized later. */
export interface InputRecord {
  type: string;
  timeStamp: number;
  target?: EventTarget;
  keyCode?: number;
  button?: number;
  buttons?: number;
  identifier?: number;
  pageX?: number;
  pageY?: number;
  gameX?: number;
  gameY?: number;
  changedTouches?: InputRecord[];
}

export function recordOf(event: Event | Touch, game: Game): InputRecord {
  const fields = FIELDS.filter((key) => key in event).map((key) => [key, Reflect.get(event, key)]);
  const record = Object.fromEntries(fields) as InputRecord;
  if (record.pageX !== undefined) {
    const { x, y } = game.scale.transformXY(record.pageX, record.pageY!, { x: 0, y: 0 });
    Object.assign(record, { gameX: x, gameY: y });
  }
  if ('changedTouches' in event)
    record.changedTouches = Array.from(event.changedTouches as TouchList, (touch) => recordOf(touch, game));
  return record;
}

/** The browser has finished with the real event, so there is nothing left to prevent or stop. */
class PastEvent {
  preventDefault(): void {}
  stopPropagation(): void {}
  stopImmediatePropagation(): void {}
}

/** What Phaser and the game's listeners are handed. They write to it and keep it, so it is not the record itself. */
export function eventOf(record: InputRecord): object {
  const touches = record.changedTouches && { changedTouches: record.changedTouches.map((touch) => ({ ...touch })) };
  return Object.assign(new PastEvent(), record, touches);
}

/** Stands in for the ScaleManager's `transformXY` while that record is delivered. */
export function placesIn(record: InputRecord): Game['scale']['transformXY'] {
  return (pageX, pageY, output): Point => {
    const place = record.changedTouches?.find((touch) => touch.pageX === pageX && touch.pageY === pageY) ?? record;
    return Object.assign(output, { x: place.gameX, y: place.gameY });
  };
}
