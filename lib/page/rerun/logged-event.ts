// An event out of a log's fields. It is no real Event, since a script cannot make one that is trusted, or run its
// listeners in a task each.
import { type Fields, positionBase, type TargetName } from '../log/format.js';
import { targetAt } from '../record/targets.js';

const TOUCH_LISTS = ['touches', 'targetTouches', 'changedTouches'];
/** What the log adds to an event's own fields. */
const NOTES = ['class', 'field', 'isFromSelf', 'isExcluded'];
const MODIFIERS: Record<string, string> = { Alt: 'altKey', Control: 'ctrlKey', Meta: 'metaKey', Shift: 'shiftKey' };

export type LoggedEvent = { -readonly [Key in keyof Event]: Event[Key] } & { isStoppedNow: boolean };

/** By an event's prototype, an object that hides all its getters, since those refuse any but a real event. */
const bases = new Map<object, object>();

/** `own` are the values that no field can hold, such as the target. */
export function loggedEvent(fields: Fields, own: Record<string, unknown>, path: readonly EventTarget[]): LoggedEvent {
  const values: Record<string, unknown> = { ...withPositions(fields), ...own };
  for (const name of NOTES) delete values[name];
  for (const list of TOUCH_LISTS) if (Array.isArray(fields[list])) values[list] = touchList(fields[list] as Fields[]);
  if ('relatedTarget' in fields) values.relatedTarget = elementAt(fields.relatedTarget);
  if (fields.isFromSelf) values.source = window;

  const event = Object.create(baseOf(fields.class)) as LoggedEvent & Record<string, unknown>;
  const all = {
    ...values,
    isTrusted: true,
    defaultPrevented: false,
    cancelBubble: false,
    composedPath: () => [...path],
    preventDefault: () => void (event.defaultPrevented ||= event.cancelable),
    stopPropagation: () => void (event.cancelBubble = true),
    stopImmediatePropagation: () => void (event.cancelBubble = event.isStoppedNow = true),
    getModifierState: (key: string) => event[MODIFIERS[key]] === true,
    getCoalescedEvents: () => [event],
    getPredictedEvents: () => [],
  };
  return Object.defineProperties(event, Object.getOwnPropertyDescriptors(all));
}

function baseOf(className: unknown): object {
  const { prototype: given } = Object(Object.getOwnPropertyDescriptor(window, String(className))?.value) as {
    prototype?: unknown;
  };
  const prototype = given instanceof Event ? given : Event.prototype;
  if (!bases.has(prototype)) {
    const base = Object.create(prototype) as object;
    const defaults: Record<string, unknown> = { view: window, returnValue: true, ports: [] };
    for (const key in base) {
      if (!/^[A-Z]/.test(key))
        Object.defineProperty(base, key, { value: defaults[key] ?? null, writable: true, enumerable: true });
    }
    bases.set(prototype, base);
  }
  return bases.get(prototype)!;
}

function withPositions(fields: Fields): Record<string, unknown> {
  return Object.fromEntries(
    Object.entries(fields).map(([key, value]) => {
      const base = key[0] === '+' && positionBase(key.slice(1));
      return base ? [key.slice(1), Number(fields[base]) + Number(value)] : [key, value];
    }),
  );
}

function touchList(logged: Fields[]): object {
  const touches = logged.map((touch) => ({
    ...withPositions(Object(touch) as Fields),
    target: elementAt(touch?.target),
  }));
  return Object.assign(touches, { item: (index: number): object | null => touches[index] ?? null });
}

function elementAt(path: unknown): EventTarget | null {
  return (path ? targetAt(path as TargetName) : undefined) ?? null;
}
