import { canProxy, classOf } from '../capture/classify/class-info.js';
import { proxyOf } from '../capture/observe/proxy.js';
import type { Entry } from '../capture/observe/watch.js';
import { liveContents } from '../capture/restore/contents.js';
import type { ResolvedFrame } from '../capture/restore/resolved-frame.js';
import { writeContents } from '../capture/restore/write-contents.js';
import type { Root } from '../capture/root.js';
import { FIRST_NODE, holdsValues, isArrayKind, isObjectKind, Kind } from '../store/format.js';
import { noteLookup } from './stack.js';

/** Runs a write that a spy has seen. A method's has no key. */
export type Report = (key: PropertyKey | undefined, entry: Entry, write: () => void) => void;

const VIEW_MUTATOR = /^(?:set|write|fill$|copyWithin$|sort$|reverse$)/;

/**
 * A proxy that sees what no write hook can: a delete, a new length, a write to a sealed object or a typed array. It forwards
 * everything, so one that the game keeps goes on working.
 */
export function spyOn(object: object, report: Report): object {
  const reporting = <T>(write: (...args: never[]) => T, isMethod = false): (() => T) =>
    function entry(...args: never[]): T {
      let result!: T;
      report(isMethod ? undefined : args[1], entry, () => (result = write(...args)));
      return result;
    };
  if (!ArrayBuffer.isView(object)) {
    // An assignment ends in `defineProperty`, after any setter has run on the proxy.
    const { defineProperty, deleteProperty } = Reflect;
    return new Proxy(object, { defineProperty: reporting(defineProperty), deleteProperty: reporting(deleteProperty) });
  }
  // A view's getters and methods need the real one as `this`.
  function get(_: object, name: PropertyKey): unknown {
    const value: unknown = Reflect.get(object, name);
    if (typeof value !== 'function' || name === 'constructor') return value;
    if (!VIEW_MUTATOR.test(String(name))) return value.bind(object);
    const method = reporting(value.bind(object), true);
    noteLookup(method, get);
    return method;
  }
  return new Proxy(object, { get, set: reporting((_, name, value) => Reflect.set(object, name, value)) });
}

export function canSpyOn(resolved: ResolvedFrame, handle: number): boolean {
  const object = resolved.valueOf(handle) as object;
  const kind = resolved.dictionary.kind(handle);
  const isOrdinary = isObjectKind(kind) || isArrayKind(kind);
  return kind === Kind.View || (isOrdinary && canProxy(Kind.Object, classOf(object)) && !proxyOf(object));
}

/** Puts `spy` in every slot of the frame shown that holds a node, so that comparing two of them holds. A restore undoes it. */
export function plant(resolved: ResolvedFrame, node: number, spy: object): void {
  const { dictionary } = resolved;
  const object = resolved.valueOf(node);
  const swap = (value: unknown): unknown => (value === object ? spy : value);
  for (let handle = FIRST_NODE; handle < dictionary.rowCount; handle++) {
    const kind = dictionary.kind(handle);
    let slot = holdsValues(kind) ? dictionary.slots(handle) : 0;
    while (--slot >= 0 && dictionary.handleAt(dictionary.position(handle) + slot) !== node);
    if (slot < 0) continue;
    const { policy } = resolved.layoutOf(handle);
    if (policy.mode === 'copy' || policy.mode === 'immutable' || policy.takesAsConstant(kind)) continue;
    const holder = resolved.valueOf(handle) as object;
    const live = liveContents(holder, kind, policy);
    const properties = live.properties.map((property) => ({ ...property, value: swap(property.value) }));
    writeContents(holder, { ...live, properties, members: live.members.map(swap) }, policy);
    if (kind === Kind.Cell) (holder as Root).binding?.set(spy);
  }
}
