import type { Task } from '../../base/task.js';
import { hasShape, HOLE, Kind } from '../../store/format.js';
import { Node, type NodeReader, type Value } from '../../store/node-reader.js';
import type { FrameView } from '../frame-view.js';
import { differenceTask, type Pair } from './diff.js';
import type { ValueRef } from './value-ref.js';

const NODES_A_STEP = 512;
const BYTES_A_STEP = 2 ** 16;

/**
 * Whether a diff of these pairs in two frames of one history would find anything. A breakpoint asks on every tick,
 * so it compares the cells themselves, and leaves to the diff only an object whose cells do not settle it.
 */
export function* differs(before: FrameView, after: FrameView, pairs: readonly Pair[]): Task<boolean> {
  const [old, now] = [before.reader, after.reader];
  const [from, to] = [old.dictionary, now.dictionary];
  const reached = new Set<number>();
  const doubtful: Pair[] = [];
  for (const pair of pairs) {
    const [was, is] = [pair[0]?.value, pair[1]?.value];
    if (was instanceof Node && is instanceof Node && was.id === is.id && was.handle === is.handle)
      reached.add(is.handle);
    else doubtful.push(pair);
  }

  /** Undefined where the cells differ in a way that may be no change. */
  function slotsDiffer(handle: number, kind: Kind): boolean | undefined {
    const count = to.slots(handle);
    if (count !== from.slots(handle)) return kind === Kind.Sparse ? undefined : true;
    const firstKey = kind === Kind.Map ? now.fieldCount(now.value(handle) as Node) : count;
    for (let index = 0, a = from.position(handle), b = to.position(handle); index < count; index++, a++, b++) {
      const child = to.handleAt(b);
      const isSame =
        child < 0 ? Object.is(from.cells.numbers[a], to.cells.numbers[b]) : from.id(child) === to.id(child);
      if (!isSame || child !== from.handleAt(a))
        return kind === Kind.Sparse ? undefined : areApart(old, old.slot(a), now, now.slot(b)) || undefined;
      // A diff does not look inside a Map's keys.
      const isKey = index >= firstKey && (index - firstKey) % 2 === 0;
      if (child >= 0 && !isKey) reached.add(child);
    }
    return false;
  }

  let count = 0;
  for (const handle of reached) {
    if (++count % NODES_A_STEP === 0) yield;
    const kind = to.kind(handle);
    if (!hasShape(kind)) continue;
    let answer: boolean | undefined;
    if (kind !== from.kind(handle) || from.id(from.shape(handle)) !== to.id(to.shape(handle))) answer = undefined;
    else if (kind !== Kind.View && kind !== Kind.Buffer) answer = slotsDiffer(handle, kind);
    else
      answer =
        (yield* bytesDiffer(old.bytes(old.value(handle) as Node), now.bytes(now.value(handle) as Node))) && undefined;
    if (answer) return true;
    if (answer === undefined) doubtful.push([refOf(old, handle), refOf(now, handle)]);
  }
  return (yield* differenceTask(before, after, doubtful)).length > 0;
}

function refOf(reader: NodeReader, handle: number): ValueRef {
  return { value: reader.unwrap(reader.value(handle)), depth: 0 };
}

/** Whether two slots surely hold different things. A hole, a Tracked or a reference may stand for the same. */
function areApart(old: NodeReader, was: Value, now: NodeReader, is: Value): boolean {
  const isPlain = (reader: NodeReader, value: Value): boolean =>
    value instanceof Node ? reader.kind(value) !== Kind.Cell && reader.kind(value) !== Kind.External : value !== HOLE;
  if (!isPlain(old, was) || !isPlain(now, is)) return false;
  return was instanceof Node && is instanceof Node ? was.id !== is.id : !Object.is(was, is);
}

export function* bytesDiffer(old: Uint8Array, bytes: Uint8Array): Task<boolean> {
  if (old.length !== bytes.length) return true;
  for (let start = 0; start < bytes.length; start += BYTES_A_STEP, yield)
    if (differIn(old, bytes, start, Math.min(bytes.length, start + BYTES_A_STEP))) return true;
  return false;
}

function differIn(old: Uint8Array, bytes: Uint8Array, start: number, end: number): boolean {
  for (let at = start; at < end; at++) if (old[at] !== bytes[at]) return true;
  return false;
}
