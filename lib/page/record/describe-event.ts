// An event as plain data.
import { type Fields, type Json, positionBase } from '../log/format.js';
import { mask } from './secrets.js';
import { pathTo } from './targets.js';
import type { TurnLog } from './types.js';
import { pack, UNSTORABLE } from './values.js';

/** A larger message of a worker is not stored. A replay runs the worker, and waits for that message. */
const MAX_WORKER_MESSAGE = 2 ** 16;
/** What is logged of the keys that are pressed in a secret field. They say nothing of its text. */
const CONTROL_KEYS = /^(Enter|Tab|Escape)$/;
const FLAGS = ['bubbles', 'cancelable', 'composed'];
/** The primitive fields that hold an address, which may have a token in it. */
const ADDRESS_FIELDS = ['url', 'oldURL', 'newURL'];

/** Undefined for an event that must not be logged. */
export function describeEvent(event: Event, target: EventTarget, recorder: TurnLog): Fields | undefined {
  const { secrets } = recorder;
  const fields: Fields = { class: event.constructor.name, ...primitivesOf(event) };
  const given = event as unknown as Record<string, unknown>;
  if (secrets.hasField(target) && ('key' in event || 'data' in event)) {
    if (event.type !== 'input' && !CONTROL_KEYS.test(String(given.key))) return undefined;
    if ('data' in event) fields.data = null;
  }
  if (event instanceof StorageEvent && secrets.hasKey(event.key ?? '')) return undefined;
  if (event instanceof MessageEvent) return { ...fields, ...describeMessage(event, target, recorder) };

  for (const list of ['touches', 'targetTouches', 'changedTouches']) {
    if (given[list])
      fields[list] = Array.from(given[list] as TouchList, (touch) => ({
        ...primitivesOf(touch),
        target: pathTo(touch.target) as Json,
      }));
  }
  if ('relatedTarget' in event) fields.relatedTarget = (pathTo(event.relatedTarget) as Json) ?? null;
  if (given.gamepad) fields.gamepad = copyGamepad(given.gamepad as Gamepad);
  if (event.type === 'input' || event.type === 'change') fields.field = describeField(target, recorder);
  return fields;
}

export function copyGamepad({ id, index, connected, mapping, timestamp, axes, buttons }: Gamepad): Fields {
  const copies = buttons.map(({ pressed, touched, value }) => ({ pressed, touched, value }));
  return { id, index, connected, mapping, timestamp, axes: [...axes], buttons: copies };
}

function primitivesOf(source: object): Fields {
  const given = source as Record<string, Json>;
  const fields: Fields = {};
  for (const key in source) {
    const isOwn = key in Event.prototype ? FLAGS.includes(key) : !/^[A-Z]|^isTrusted$/.test(key);
    if (!isOwn || ADDRESS_FIELDS.includes(key)) continue;
    const value = given[key];
    if (Object(value) === value) continue;
    const base = given[positionBase(key)!] as number | undefined;
    const offset = (value as number) - base!;
    if (base! + offset === value) fields[`+${key}`] = offset;
    else fields[key] = value;
  }
  return fields;
}

function describeMessage(event: MessageEvent, target: EventTarget, { log, secrets }: TurnLog): Fields {
  const isRemote = target instanceof WebSocket || target instanceof EventSource;
  if (isRemote && secrets.hasAddress(target.url)) return { data: null, isExcluded: true };
  const data = event.ports.length > 0 ? UNSTORABLE : pack(event.data, log);
  const isTooLarge = !isRemote && JSON.stringify(data).length > MAX_WORKER_MESSAGE;
  return { data: isTooLarge ? UNSTORABLE : data, isFromSelf: event.source === window };
}

/** No key or click does anything to a field in a replay, so what it holds is logged. */
function describeField(target: EventTarget, recorder: TurnLog): Json {
  if (!(target instanceof HTMLElement) || (target as HTMLInputElement).type === 'file') return null;
  const { value, checked } = recorder.muted(() => {
    const field = target as HTMLInputElement;
    return { value: target.isContentEditable ? target.textContent! : field.value, checked: field.checked };
  });
  return { value: recorder.secrets.hasField(target) ? mask(value) : value, checked };
}
