// "Did it change?" is five questions, and each has its own code because each counts something else as a change.
//
// - This file lists what changed. Within one history, an equal copy in an object's place is a change.
// - differs.ts says whether that list would be empty, quickly enough to ask in every tick.
// - inspector/queries/changed.ts says whether a value reads differently. An equal copy is no change.
// - fingerprint.ts asks the same, in a form that can be kept after the frame is gone.
// - replay/compare.ts says whether the objects that a re-run made can stand in for the recorded ones.
import type { Path, Segment } from '../../base/path.js';
import { runSync, type Task } from '../../base/task.js';
import { isBinary, isObjectKind, Kind } from '../../store/format.js';
import { Node, type Value } from '../../store/node-reader.js';
import type { FrameView } from '../frame-view.js';
import type { Change } from '../types.js';
import { isObject, Matcher, type Pair } from './matcher.js';
import { childRef, childrenOf, firstRefs, follow, pathOf, topOf, type ValueRef } from './value-ref.js';

export type { Pair };

/** What a path leads to in two frames, in pairs. At a `*`, members are paired as a diff pairs them, and not by index. */
export function pairsAt(before: FrameView, after: FrameView, path: Path): Pair[] {
  const matcher = new Matcher(before, after);
  function children([old, now]: Pair): Pair[] {
    const olds = old ? childrenOf(before.reader, old) : [];
    const nows = now ? childrenOf(after.reader, now) : [];
    const { kept, replaced } = matcher.pairChildren(olds, nows, now?.value);
    if (replaced.length === 0) return kept;
    const partners = new Map([...kept, ...replaced].map(([was, is]) => [is, was]));
    return [...nows.map((is): Pair => [partners.get(is), is]), ...replaced.filter(([, is]) => !is)];
  }
  const step = (pair: Pair, segment: Segment): Pair[] => {
    if (segment.type === 'all') return children(pair);
    const [old, now] = pair;
    return [[old && follow(before.reader, old, segment)[0], now && follow(after.reader, now, segment)[0]]];
  };
  const [first, ...rest] = path;
  const starts: Pair[] =
    first.type === 'all'
      ? children([topOf(before.reader), topOf(after.reader)])
      : [[firstRefs(before.reader, first)[0], firstRefs(after.reader, first)[0]]];
  const pairs = rest.reduce((reached, segment) => reached.flatMap((pair) => step(pair, segment)), starts);
  return pairs.filter(([old, now]) => old ?? now);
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
  const matcher = new Matcher(before, after);
  const found: Pair[] = [];
  const queue = [...starts];
  const seen = new Set<number>();

  function* compareChildren(pair: readonly [ValueRef, ValueRef]): Task<void> {
    const olds = childrenOf(before.reader, pair[0]);
    const isLong = olds.length > LONG_LIST;
    if (isLong) yield;
    const nows = childrenOf(after.reader, pair[1]);
    if (isLong) yield;
    const { kept, replaced, isInOrder } = matcher.pairChildren(olds, nows, pair[1].value);
    for (const each of replaced) queue.push(each);
    for (const each of kept) queue.push(each);
    // With the same members in another order, or with more holes, the change is the collection's own.
    const hasOtherLength =
      !isObjectKind(after.reader.kind(pair[1].value as Node)) &&
      before.reader.length(pair[0].value as Node) !== after.reader.length(pair[1].value as Node);
    if (replaced.length === 0 && (!isInOrder || hasOtherLength)) found.push(pair);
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
      matcher.identity(before, old.value) !== matcher.identity(after, now.value)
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
