import { TickbackError } from '../../base/errors.js';
import { detach } from '../../store/detach.js';
import { BOXED, BOXED_PROXY, FIRST_NODE, Flag, hasShape, Kind } from '../../store/format.js';
import { type Node, NodeReader } from '../../store/node-reader.js';
import type { Capture } from '../capture.js';
import { ClassInfo } from '../classify/class-info.js';
import { isRevoked } from '../classify/foreign-proxies.js';
import type { Layout } from '../classify/layout.js';
import { hasGetter } from '../classify/properties.js';
import { hasProxies, reportWrite } from '../observe/proxy.js';
import type { TrackedValue } from '../observe/tracked.js';
import { Root } from '../root.js';
import type { Group } from '../scan/group.js';
import { isA } from '../scan/write-node.js';
import { DONE, restoreFor } from './generate-restore.js';
import type { ResolvedFrame } from './resolved-frame.js';
import { writeContents, writeMembers } from './write-contents.js';

/** Up to this many nodes, every key of every object is checked, which takes a few milliseconds. */
const MAX_SMALL_NODES = 2000;

export function isSmall({ rowCount }: { rowCount: number }): boolean {
  return rowCount <= MAX_SMALL_NODES;
}

/** The mark of an object that the generated code must leave alone. */
const IRREGULAR = 2;

/** An object that a restore could not write, and what it threw, if anything. */
export interface Refusal {
  readonly handle: number;
  readonly error?: unknown;
}

/** Writes recorded frames into the live objects. */
export class Restorer {
  /** Objects that a restore gave keys which `for...in` does not show. */
  private readonly irregular = new Set<object>();
  private readonly fieldValues: unknown[] = [undefined];
  /**
   * Another library's proxy may have reacted to a half-restored state: a subscriber threw, or a getter was moved, which
   * makes MobX edit objects that were restored already.
   */
  private needsSecondPass = false;

  /**
   * @param capture Knows the layouts that the objects had when the game left live.
   * @param isStale The game's code has run since, and may have added keys that only a check of all keys finds.
   * @returns The objects that refused a write.
   */
  restore(resolved: ResolvedFrame, capture: Capture | undefined, isStale = false): Refusal[] {
    const known = isSmall(resolved.dictionary) ? undefined : capture;
    const marks = new Uint8Array(resolved.dictionary.rowCount);
    if (known && resolved.values) this.restoreGroups(resolved, known, marks, isStale);
    this.needsSecondPass = false;
    let refused = this.restoreRest(resolved, isStale ? undefined : known, marks);
    if (this.needsSecondPass) refused = this.restoreRest(resolved, isStale ? undefined : known, marks.fill(0));
    this.fieldValues.fill(undefined);
    return refused;
  }

  /** Call it when the game goes live again. */
  reset(): void {
    this.irregular.clear();
  }

  private restoreGroups(
    resolved: ResolvedFrame,
    { groups, nodes }: Capture,
    marks: Uint8Array,
    isStale: boolean,
  ): void {
    for (const object of this.irregular) marks[nodes.objects.get(object) ?? 0] = IRREGULAR;
    for (const group of groups.all) {
      const { kind, isPlain, policy } = group.layout;
      const restore = kind === Kind.Object && isPlain && policy.mode === 'scan' ? restoreFor(group) : undefined;
      if (restore && isStale) this.fullScan(group, marks);
      restore?.(group, resolved, marks, hasProxies() ? reportWrite : undefined);
    }
  }

  private fullScan({ layout, objects, handles }: Group, marks: Uint8Array): void {
    for (let row = 0; row < objects.length; row++)
      if (!layout.isOrdinary || isRevoked(objects[row]) || !layout.isOf(objects[row], this.fieldValues))
        marks[handles.items[row]] = IRREGULAR;
  }

  private restoreRest(resolved: ResolvedFrame, trusted: Capture | undefined, marks: Uint8Array): Refusal[] {
    const refused: Refusal[] = [];
    for (let handle = FIRST_NODE; handle < marks.length; handle++) {
      try {
        if (marks[handle] !== DONE && !this.restoreNode(resolved, handle, trusted)) refused.push({ handle });
      } catch (error) {
        if (error instanceof TickbackError) throw error;
        // The trap of another library's proxy has thrown. The other objects must still be restored.
        refused.push({ handle, error });
        this.needsSecondPass = true;
      }
    }
    return refused;
  }

  /** Returns false if the object refused. */
  private restoreNode(resolved: ResolvedFrame, handle: number, trusted: Capture | undefined): boolean {
    const kind = resolved.dictionary.kind(handle);
    if (!hasShape(kind)) return true;
    const layout = resolved.layoutOf(handle);
    const { policy } = layout;
    const object = resolved.valueOf(handle) as object;
    // An object that was rebuilt for a file has yet to be given its constant fields.
    const writesConstants = layout.file !== undefined;
    if (policy.mode === 'copy' || (policy.takesAsConstant(kind) && !writesConstants)) return true;
    if (kind === Kind.Cell) {
      const value = resolved.slot(resolved.dictionary.position(handle));
      if (!Object.is((object as TrackedValue).current, value)) (object as TrackedValue).value = value;
      return true;
    }
    const isUsual =
      layout.isPlain && trusted?.nodes.values[handle] === object && trusted.nodes.layoutOf(handle) === layout;
    const isQuick = isUsual && (this.irregular.size === 0 || !this.irregular.has(object));
    if (kind === Kind.Object && (isQuick || (layout.isOrdinary && layout.isOf(object, this.fieldValues)))) {
      if (writeFields(resolved, handle, object, layout)) return true;
    }
    const hasOnlyMembers =
      kind === Kind.Array && (policy.mode === 'fixed' ? !writesConstants : isQuick && layout.keys.length === 0);
    if (hasOnlyMembers && layout.keys.length === 0 && holdsSameObjects(resolved, handle, object as unknown[]))
      return true;
    if (layout.keys.length > 0 && (!layout.isPlain || kind !== Kind.Object)) this.irregular.add(object);
    if (kind === Kind.Object && layout.flags.some((flags) => flags & Flag.Accessor) && !layout.listsSameKeys(object))
      this.needsSecondPass = true;
    const contents = resolved.contents(handle);
    return hasOnlyMembers ? writeMembers(object, contents) : writeContents(object, contents, policy);
  }
}

/** Numbers are left to other code, since V8 boxes an array's doubles when one loop reads both kinds of array. */
function holdsSameObjects({ dictionary, values }: ResolvedFrame, handle: number, array: readonly unknown[]): boolean {
  if (!values || array.length !== dictionary.size(handle)) return false;
  const { words } = dictionary.cells;
  for (let index = 0, at = dictionary.position(handle) * 2; index < array.length; index++, at += 2) {
    if (words[at + 1] !== BOXED || words[at] < FIRST_NODE || hasGetter(array, index)) return false;
    if (values[words[at]] !== array[index]) return false;
  }
  return true;
}

/** Assigns the fields of an object whose keys are unchanged. Returns false if it needs `writeContents` instead. */
function writeFields(resolved: ResolvedFrame, handle: number, object: object, layout: Layout): boolean {
  if (!layout.listsSameKeys(object) || Object.getPrototypeOf(object) !== layout.type.prototype) return false;
  const { keys } = layout;
  const fields = object as Record<PropertyKey, unknown>;
  const start = resolved.dictionary.position(handle);
  let changed = false;
  try {
    for (let index = 0; index < keys.length; index++) {
      // It may have been frozen, or made a getter or a setter, since it was last checked.
      if (!Object.getOwnPropertyDescriptor(object, keys[index])?.writable) return false;
      const value = resolved.slot(start + index);
      if (Object.is(fields[keys[index]], value)) continue;
      fields[keys[index]] = value;
      changed = true;
    }
  } catch {
    // The `set` trap of another library's proxy has refused or thrown.
    return false;
  } finally {
    if (changed) reportWrite(object, false);
  }
  return true;
}

/** A fresh value from one of the rewind's copies. What the copy kept by reference is the live value again. */
export function revive(
  resolved: ResolvedFrame,
  position: number,
  reader = new NodeReader(resolved.dictionary),
): unknown {
  const { words } = resolved.dictionary.cells;
  const proxied = new Map<number, number>();
  for (const { position: at } of resolved.copySlots(position))
    if (words[at * 2 + 1] === BOXED_PROXY) proxied.set(words[at * 2], at);
  const live = ({ handle }: Node): unknown => {
    if (proxied.has(handle)) return resolved.slot(proxied.get(handle)!);
    const isObject = hasShape(resolved.dictionary.kind(handle));
    if (isObject && resolved.layoutOf(handle).policy.mode === 'copy') return undefined;
    const value = resolved.valueOf(handle);
    return isA(value, ClassInfo) ? value.prototype : value;
  };
  return detach(reader, reader.slot(position), { live, withClasses: true });
}

/** What a frame has for a bound root, in the form that its setter takes. */
export function boundValue(resolved: ResolvedFrame, handle: number): unknown {
  const position = resolved.dictionary.position(handle);
  return (resolved.valueOf(handle) as Root).binding?.isCopy ? revive(resolved, position) : resolved.slot(position);
}

/** Hands a restored binding to the game. Call it once every object is restored. */
export function applyBinding(resolved: ResolvedFrame, handle: number): void {
  const root = resolved.valueOf(handle);
  if (!(root instanceof Root) || !root.binding) return;
  const { set, sample, isCopy } = root.binding;
  const value = boundValue(resolved, handle);
  // The game may keep something derived from an object, so it hears of every restore of one.
  const mayDiffer = typeof value === 'object' && value !== null && root.policy.mode !== 'immutable';
  if (mayDiffer || isCopy || !Object.is(sample(), value)) set(value);
}
