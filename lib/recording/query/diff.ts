// "Did it change?" is five questions, and each has its own code because each counts something else as a change.
//
// - This file lists what changed. Within one history, an equal copy in an object's place is a change.
// - differs.ts says whether that list would be empty, quickly enough to ask in every tick.
// - inspector/queries/changed.ts says whether a value reads differently. An equal copy is no change.
// - fingerprint.ts asks the same, in a form that can be kept after the frame is gone.
// - replay/compare.ts says whether the objects that a re-run made can stand in for the recorded ones.
import { hasWildcard, type Path } from '../../base/path.js';
import { runSync, type Task } from '../../base/task.js';
import { describeExternal } from '../../store/detach.js';
import { isBinary, Kind } from '../../store/format.js';
import { Node, type NodeReader, type Value } from '../../store/node-reader.js';
import type { FrameView } from '../frame-view.js';
import type { Change } from '../types.js';
import { childRef, childrenOf, pathOf, type ValueRef } from './value-ref.js';

/** A value in the earlier frame and its counterpart in the later one. One of them may be missing. */
export type Pair = readonly [before: ValueRef | undefined, after: ValueRef | undefined];

/** What a path leads to in two frames, in pairs. */
export function pairsAt(before: FrameView, after: FrameView, path: Path): Pair[] {
  const olds = before.resolve(path);
  const nows = after.resolve(path);
  if (!hasWildcard(path)) return olds.length + nows.length > 0 ? [[olds[0], nows[0]]] : [];
  const waiting = new Map(olds.map((old) => [pathOf(before.reader, old), old]));
  const pairs = nows.map((now): Pair => {
    const name = pathOf(after.reader, now);
    const old = waiting.get(name);
    waiting.delete(name);
    return [old, now];
  });
  return pairs.concat([...waiting.values()].map((old): Pair => [old, undefined]));
}

/**
 * The changes under some pairs, leaves and replaced objects only. Within one history, objects are told apart by id:
 * taking the first member out of a list is one change. Between two histories, by where they stand.
 */
export function diffRefs(before: FrameView, after: FrameView, starts: readonly Pair[]): Change[] {
  const copies = [new Map(), new Map()];
  return differences(before, after, starts).map((pair) => changeOf(before, after, pair, copies));
}

export function changeOf(
  before: FrameView,
  after: FrameView,
  [old, now]: Pair,
  copies: Map<Node, unknown>[] = [],
): Change {
  return {
    frame: after.frame,
    path: now ? pathOf(after.reader, now) : pathOf(before.reader, old!),
    before: old && before.copy(old.value, copies[0]),
    after: now && after.copy(now.value, copies[1]),
  };
}

export function differences(before: FrameView, after: FrameView, starts: readonly Pair[]): Pair[] {
  return runSync(differenceTask(before, after, starts));
}

/** Yields after each pair, so that a long comparison can be run in slices. */
export function* differenceTask(before: FrameView, after: FrameView, starts: readonly Pair[]): Task<Pair[]> {
  const sharesIds = before.source === after.source;
  const found: Pair[] = [];
  const queue = [...starts];
  const seen = new Set<number>();

  /** What makes two values the same thing, though an object's contents may differ. */
  function identity(view: FrameView, value: Value): unknown {
    if (!(value instanceof Node))
      return Object.is(value, -0) ? NEGATIVE_ZERO : typeof value === 'string' ? `"${value}` : value;
    const { reader } = view;
    if (reader.kind(value) === Kind.External)
      return (sharesIds && view.reference(value)) || describeExternal(reader, value);
    return sharesIds ? `#${value.id}` : `.${familyOf(reader, value)}`;
  }

  function pairBy(
    olds: readonly ValueRef[],
    nows: readonly ValueRef[],
    keyOf: (view: FrameView, ref: ValueRef) => unknown,
  ): Pair[] {
    const waiting = new Map<unknown, ValueRef[]>();
    for (let index = olds.length - 1; index >= 0; index--) {
      const key = keyOf(before, olds[index]);
      if (!waiting.get(key)?.push(olds[index])) waiting.set(key, [olds[index]]);
    }
    const pairs = nows.map((now): Pair => [waiting.get(keyOf(after, now))?.pop(), now]);
    const paired = new Set(pairs.map(([old]) => old));
    return [...olds.filter((old) => !paired.has(old)).map((old): Pair => [old, undefined]), ...pairs];
  }

  function* compareChildren(pair: readonly [ValueRef, ValueRef]): Task<void> {
    const kind = after.reader.kind(pair[1].value as Node);
    const slot = (view: FrameView, { entry }: ValueRef): unknown =>
      entry!.via === 'field' && typeof entry!.key === 'string' ? entry!.key : identity(view, entry!.key);
    const member = (view: FrameView, ref: ValueRef): unknown => {
      const moves =
        ref.entry!.via === 'index' && (kind === Kind.Set || (sharesIds && isObject(view.reader, ref.value)));
      return moves ? identity(view, ref.value) : slot(view, ref);
    };
    const olds = childrenOf(before.reader, pair[0]);
    const isLong = olds.length > LONG_LIST;
    if (isLong) yield;
    const nows = childrenOf(after.reader, pair[1]);
    if (isLong) yield;
    const isInStep =
      olds.length === nows.length &&
      olds.every((old, index) => Object.is(member(before, old), member(after, nows[index])));
    if (isLong) yield;
    const pairs = isInStep ? olds.map((old, index): Pair => [old, nows[index]]) : pairBy(olds, nows, member);
    const unpaired = pairs.filter(([old, now]) => !old || !now);
    // A member that took another's index replaced it.
    const replaced =
      kind === Kind.Set
        ? unpaired
        : pairBy(
            unpaired.flatMap(([old]) => old ?? []),
            unpaired.flatMap(([, now]) => now ?? []),
            slot,
          );
    for (const each of replaced) queue.push(each);
    for (const each of pairs) if (each[0] && each[1]) queue.push(each);
    // With the same members in another order, or with more holes, the change is the collection's own.
    const hasOtherLength =
      kind !== Kind.Object &&
      before.reader.length(pair[0].value as Node) !== after.reader.length(pair[1].value as Node);
    if (unpaired.length === 0 && (!isInStep || hasOtherLength)) found.push(pair);
  }

  function compareElements(old: ValueRef, now: ValueRef): void {
    const olds = before.reader.elements(old.value as Node);
    const nows = after.reader.elements(now.value as Node);
    if (olds.length !== nows.length) return void found.push([old, now]);
    for (let key = 0; key < nows.length; key++) {
      if (Object.is(olds[key], nows[key])) continue;
      const element = (view: FrameView, parent: ValueRef, value: Value): ValueRef =>
        childRef(view.reader, parent, { via: 'index', key, value });
      found.push([element(before, old, olds[key]), element(after, now, nows[key])]);
    }
  }

  for (const pair of queue) {
    yield;
    const [old, now] = pair;
    if (!old || !now) found.push(pair);
    else if (!(old.value instanceof Node) || !(now.value instanceof Node)) {
      if (!Object.is(old.value, now.value)) found.push(pair);
    } else if (
      !(sharesIds && old.value.id === now.value.id) &&
      identity(before, old.value) !== identity(after, now.value)
    )
      found.push(pair);
    else if (isObject(after.reader, now.value) && seen.size < seen.add(now.value.handle).size) {
      const kind = after.reader.kind(now.value);
      if (kind === Kind.Date && !Object.is(before.reader.time(old.value), after.reader.time(now.value)))
        found.push(pair);
      if (isBinary(kind)) compareElements(old, now);
      else yield* compareChildren([old, now]);
    }
  }
  return found;
}

/** The task yields after each pass over more members than this. */
const LONG_LIST = 1024;
const NEGATIVE_ZERO = Symbol('-0');

function isObject(reader: NodeReader, value: Value): boolean {
  return value instanceof Node && reader.kind(value) !== Kind.External;
}

/** How a node is stored is no difference. */
function familyOf(reader: NodeReader, node: Node): string {
  const kind = reader.kind(node);
  return `${kind === Kind.Table ? Kind.Object : kind === Kind.Sparse ? Kind.Array : kind}${reader.className(node)}`;
}
