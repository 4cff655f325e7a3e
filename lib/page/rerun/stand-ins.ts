// Objects that take the place of a socket, a worker or a database. All that the game learns from them comes from the log.
import { hookAccessor, hookMethod, prototypeOf, words } from '../turns/patch.js';

const CLASSES = words(`WebSocket EventSource Worker IDBDatabase IDBTransaction IDBObjectStore IDBIndex IDBRequest
  IDBOpenDBRequest IDBCursor IDBCursorWithValue`);

/** What has been assigned to each stand-in. */
const properties = new WeakMap<object, Map<string, unknown>>();

/** Undefined for any other class. */
export function createStandIn(className: string, fields: object = {}): EventTarget | undefined {
  const prototype = CLASSES.includes(className) ? prototypeOf(className) : undefined;
  if (!prototype) return undefined;
  const standIn = Object.setPrototypeOf(new EventTarget(), prototype) as EventTarget;
  properties.set(standIn, new Map(Object.entries(fields)));
  return standIn;
}

export function isStandIn(value: object): boolean {
  return properties.has(value);
}

/** The browser's own methods would refuse a stand-in. Call it before the recorder's hooks are in place. */
export function acceptStandIns(): void {
  for (const prototype of CLASSES.map(prototypeOf)) {
    for (const [member, { get }] of Object.entries(Object.getOwnPropertyDescriptors(prototype ?? {}))) {
      if (get) acceptInAccessor(prototype!, member);
      else if (member !== 'constructor') acceptInMethod(prototype!, member);
    }
  }
}

function acceptInMethod(prototype: object, member: string): void {
  hookMethod(
    prototype,
    member,
    (real) =>
      function (...args) {
        return isStandIn(this as object) ? undefined : real.apply(this, args);
      },
  );
}

function acceptInAccessor(prototype: object, member: string): void {
  hookAccessor(prototype, member, (get, set) => ({
    get(): unknown {
      const own = properties.get(this as object);
      return own ? (own.get(member) ?? null) : get.call(this);
    },
    set(value): void {
      if (!properties.get(this as object)?.set(member, value)) set?.call(this, value);
    },
  }));
}
