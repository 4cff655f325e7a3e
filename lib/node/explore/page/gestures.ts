// Groups the events of a page's log into what a player has done, since half a key press is nothing that could happen.
import { Line } from '../../../page/log/format.js';
import type { Turn } from '../../../page/log/types.js';

type EventTurn = Turn<typeof Line.Event>;

/** A key from its going down to its going up, a click, a stretch of pointer moves, or one other event of the player's. */
export type Gesture = readonly EventTurn[];

const KEY = /^key(?:down|press|up)$/;
const PRESS = /^(?:(?:pointer|mouse)(?:down|up|cancel)|touch(?:start|end|cancel)|(?:dbl|aux)?click|contextmenu)$/;
const DOWN = /down$|start$/;
const MOVE = /^(?:pointer|mouse|touch)(?:move|over|out|enter|leave|rawupdate)$/;
const OTHER = /^(?:wheel|scroll|input|beforeinput|change|blur|focus(?:in|out)?|resize|visibilitychange|device\w+)$/;
const MAX_MOVE_FRAMES = 30;

export function gesturesIn(turns: readonly Turn[]): Gesture[] {
  const gestures: EventTurn[][] = [];
  /** By what is pressed, the gesture that further events of it belong to. */
  const open = new Map<string, EventTurn[]>();
  for (const turn of turns) {
    if (turn.kind !== Line.Event || (typeof turn.target === 'object' && 'request' in turn.target)) continue;
    const { type } = turn;
    const subject = subjectOf(turn);
    if (subject === undefined && !OTHER.test(type)) continue;
    const gesture = subject === undefined ? undefined : open.get(subject);
    if (gesture && belongsTo(gesture, turn)) gesture.push(turn);
    else {
      gestures.push([turn]);
      if (subject !== undefined) open.set(subject, gestures.at(-1)!);
    }
    if (subject !== 'move') open.delete('move');
  }
  return gestures;
}

/** Which key, a press of the pointer, or its move. Undefined for any other event. */
export function subjectOf(turn: EventTurn): string | undefined {
  if (KEY.test(turn.type)) return `key ${keyOf(turn)}`;
  return PRESS.test(turn.type) ? 'press' : MOVE.test(turn.type) ? 'move' : undefined;
}

function belongsTo(gesture: Gesture, { type, fields, frame }: EventTurn): boolean {
  if (MOVE.test(type)) return frame - gesture[0].frame < MAX_MOVE_FRAMES;
  if (fields.repeat === true) return true;
  return gesture.every((turn) => turn.type !== type && !(DOWN.test(type) && /up$/.test(turn.type)));
}

function keyOf({ fields: { code, key } }: EventTurn): string {
  return String(code || key);
}

/** As a step that a person can follow: `in frame 12, hold ArrowLeft for 30 frames`. */
export function describeGesture(gesture: Gesture): string {
  const [first, last] = [gesture[0], gesture.at(-1)!];
  const { type, frame } = first;
  const frames = last.frame - frame;
  const length = frames > 1 ? ` for ${frames} frames` : '';
  let action = `cause the event ${type}`;
  if (KEY.test(type)) action = `${type === 'keyup' ? 'let go of' : length ? 'hold' : 'press'} ${keyOf(first)}${length}`;
  else if (PRESS.test(type)) action = `${length ? 'press' : 'click'}${pointOf(first, 'at')}${length}`;
  else if (MOVE.test(type)) action = `move the pointer${pointOf(last, 'to')}`;
  return `in frame ${frame}, ${action}`;
}

function pointOf({ fields }: EventTurn, preposition: string): string {
  const [touch] = Array.isArray(fields.changedTouches) ? fields.changedTouches : [];
  const { clientX, clientY } = (touch ?? fields) as Partial<Touch>;
  return typeof clientX === 'number' && typeof clientY === 'number'
    ? ` ${preposition} ${Math.round(clientX)}, ${Math.round(clientY)}`
    : '';
}
