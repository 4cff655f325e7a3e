// Puts a re-run's log into the recording's terms. The recording has the last word: a write that led to another value than
// the recorded one is dropped, and a recorded change that the log lacks is listed without a line.
import { isObject } from '../../base/check.js';
import { appendSegment, isIdentifier, type Segment } from '../../base/path.js';
import type { Literal } from '../../base/scanner.js';
import type { Task } from '../../base/task.js';
import { Root } from '../../capture/root.js';
import type { FrameView } from '../../recording/frame-view.js';
import type { Pair } from '../../recording/query/diff.js';
import { childrenOf, pathOf, type ValueRef } from '../../recording/query/value-ref.js';
import { walk } from '../../recording/query/walk.js';
import { type Held, type Phase, recordedWrite, type TickWrite } from '../../recording/query/writes/tick.js';
import { defineField, emptyOf } from '../../store/detach.js';
import { hasShape, holdsValues, isBinary, Kind } from '../../store/format.js';
import { type Entry, Node, type Value } from '../../store/node-reader.js';
import { BOUND, DERIVED, traceOf, UNSEEN } from '../reasons.js';
import { type Link, MISSING } from '../route.js';
import { ownersOf } from './focus.js';
import type { LoggedRun } from './logged-run.js';
import type { Shadow } from './shadow.js';
import { linkFor, type LoggedWrite, type Place } from './write-log.js';

const TOO_MANY = 'The tick writes too much to follow it all. Filter by this path, or ask why, for its line.';
const MAX_COPIED_DEPTH = 32;
/** Stands for every index of a list. */
const MEMBERS = Symbol('members');

export class Reconciler {
  /** How many values the re-run left other than they were recorded. */
  disagreements = 0;
  private readonly liveByHandle = new Map<number, unknown>();
  /** Where the recording has each live object: before the update, and after it. */
  private readonly starts = new Map<unknown, ValueRef>();
  private readonly ends = new Map<unknown, ValueRef>();
  private readonly written = new Map<Shadow, Map<unknown, Link | undefined>>();
  private readonly wrong = new Map<Shadow, Set<unknown>>();
  private readonly paths = new Map<Shadow, string>();
  private readonly copies = new Map<unknown, unknown>();
  private readonly frameCopies = new Map<Node, unknown>();

  constructor(
    private readonly run: LoggedRun,
    private readonly phase: Phase,
    /** What to say of a value that the re-run did not reach. */
    private readonly otherCourse: string,
  ) {
    for (const [object, handle] of run.handles) this.liveByHandle.set(handle, object);
    for (const { shadow, link } of run.log.writes)
      this.written.set(shadow, (this.written.get(shadow) ?? new Map<unknown, Link>()).set(link?.key, link));
  }

  *writes(): Task<TickWrite[]> {
    yield* this.locate(this.phase.before, this.starts);
    yield* this.locate(this.phase.after, this.ends);
    for (const shadow of this.written.keys()) yield this.check(shadow);
    const writes: TickWrite[] = [];
    const { log } = this.run;
    for (const [index, write] of log.writes.entries())
      if (!this.isWrong(write)) yield void writes.push(this.describe(write, index >= log.sampledAt));
    for (const pair of this.phase.pairs) {
      const reason = this.reasonForMissing(pair);
      if (reason) writes.push(recordedWrite(this.phase, pair, reason));
      yield;
    }
    return writes;
  }

  /** Call it after `writes`. */
  unreadNaNs(): Set<string> {
    const unread = [...this.run.log.nanReads].flatMap(([shadow, reads]) =>
      [...reads].flatMap(([key, isRead]) => (isRead ? [] : this.pathTo({ shadow, link: linkFor(shadow, key) }))),
    );
    return new Set(this.run.log.isFull ? [] : unread);
  }

  /** An object that the update spawned is matched with the node that the recording has in the same place. */
  private *locate({ reader }: FrameView, refs: Map<unknown, ValueRef>): Task<void> {
    const { log } = this.run;
    const spawned = new Map<Value, unknown>();
    for (const ref of walk(reader)) {
      const object = this.liveOf(ref.value) ?? spawned.get(ref.value);
      if (object !== undefined) refs.set(object, ref);
      const shadow = log.shadows.get(object);
      for (const child of holdsValues(reader.kind(ref.value)) ? childrenOf(reader, ref) : []) {
        const stored = child.entry!.value;
        if (!(stored instanceof Node)) continue;
        let held = this.liveOf(stored) ?? log.objectOf(shadow?.valueAt(this.linkOf(child.entry!)));
        if (reader.kind(stored) === Kind.Cell) {
          if (!refs.has(held) && held !== undefined) refs.set(held, child);
          held = log.objectOf(log.shadows.get(held)?.members[0]);
        }
        if (isObject(held) && !this.run.handles.has(held) && !spawned.has(child.value)) spawned.set(child.value, held);
      }
      yield;
    }
  }

  private check(shadow: Shadow): void {
    const { reader } = this.phase.after;
    const ref = this.ends.get(shadow.object);
    if (!ref) return;
    const wrong = new Set<unknown>();
    const node = ref.value as Node;
    const isList = shadow.kind === Kind.Array || shadow.kind === Kind.Set || isBinary(shadow.kind);
    if (isList && reader.length(node) !== shadow.members.length) wrong.add(MEMBERS);
    const recorded = new Map<unknown, Value>();
    if (shadow.kind === Kind.Cell) recorded.set(undefined, ref.value);
    else if (shadow.kind === Kind.Date) recorded.set(undefined, reader.time(node));
    if (shadow.kind !== Kind.Cell && !isBinary(shadow.kind))
      for (const { entry, value } of childrenOf(reader, ref)) recorded.set(this.keyOf(shadow, entry!), value);
    for (const [key, link] of this.written.get(shadow)!) {
      const live = link ? shadow.valueAt(link) : shadow.members[0];
      if (isBinary(shadow.kind)) recorded.set(key, reader.elements(node)[key as number]);
      // A key that the update spawned cannot be looked up.
      const isUnknownKey = (isObject(key) || typeof key === 'symbol') && !this.run.handles.has(key);
      if (!isUnknownKey && !(recorded.has(key) ? this.isSame(recorded.get(key), live) : live === MISSING))
        wrong.add(key);
    }
    this.wrong.set(shadow, wrong);
    this.disagreements += wrong.size;
  }

  private isSame(recorded: Value, held: unknown): boolean {
    const { log } = this.run;
    // The game has been put back since, so only a Tracked's shadow has what it held.
    const cell = log.shadows.get(held);
    const live = log.objectOf(cell?.kind === Kind.Cell ? cell.members[0] : held);
    if (!(recorded instanceof Node)) return Object.is(recorded, live);
    const known = hasShape(this.phase.after.reader.kind(recorded)) ? this.liveOf(recorded) : undefined;
    return known === undefined ? live !== MISSING && (isObject(live) || typeof live === 'symbol') : known === live;
  }

  private isWrong({ shadow, link }: Place): boolean {
    const wrong = this.wrong.get(shadow);
    return wrong !== undefined && (wrong.has(link?.key) || (link?.via === 'index' && wrong.has(MEMBERS)));
  }

  /** Undefined if the log accounts for this recorded change. */
  private reasonForMissing(pair: Pair): string | undefined {
    const { log } = this.run;
    const { entry, parent } = (pair[0] ?? pair[1])!;
    const shadows = ownersOf(pair).flatMap((node) => log.shadows.get(this.liveOf(node)) ?? []);
    const isLogged = (shadow: Shadow): boolean => {
      const isHolder = parent?.value instanceof Node && shadow.object === this.liveOf(parent.value);
      const keys = this.written.get(shadow);
      if (!keys || !isHolder) return keys !== undefined && !this.wrong.get(shadow)?.size;
      const link = { via: entry!.via, key: this.keyOf(shadow, entry!) };
      // Members move as others come and go, and a key that the update spawned has no match.
      const isMember = (link.via === 'index' && shadow.kind !== Kind.Sparse) || link.key instanceof Node;
      return (isMember || keys.has(link.key)) && !this.isWrong({ shadow, link });
    };
    if (shadows.some(isLogged)) return undefined;
    const isWatched = shadows.length > 0 && (shadows.length === ownersOf(pair).length || !log.isPartial);
    if (!isWatched) return log.isPartial ? TOO_MANY : DERIVED;
    this.disagreements++;
    return this.otherCourse;
  }

  private describe(write: LoggedWrite, isDerived: boolean): TickWrite {
    const { shadow, link, stack, isOrdered, nan } = write;
    const { before, after } = this.phase;
    const isBound = shadow.object instanceof Root && shadow.object.binding !== undefined;
    const reason = isBound ? BOUND : isDerived ? DERIVED : this.run.log.isFull ? TOO_MANY : UNSEEN;
    const held = (value: unknown, ...sides: [FrameView, Map<unknown, ValueRef>][]): Held | undefined => {
      if (shadow.kind === Kind.Date && !link) return { value: new Date(value as number) };
      const [view, refs] = sides.find(([, each]) => each.has(value)) ?? [];
      if (view) return { view, value: refs!.get(value)!.value };
      return value === MISSING ? undefined : { value: this.copyOf(value) };
    };
    return {
      path: this.pathTo(write),
      before: held(write.before, [before, this.starts], [after, this.ends]),
      after: held(write.after, [after, this.ends], [before, this.starts]),
      trace: () => (stack ? traceOf(stack()) : { reason }),
      isOrdered,
      nanPath: nan && this.pathTo(nan),
    };
  }

  private pathTo({ shadow, link }: Place): string {
    let path = this.paths.get(shadow);
    if (path === undefined) {
      const [end, start] = [this.ends.get(shadow.object), this.starts.get(shadow.object)];
      const arrival = this.run.log.arrivals.get(shadow);
      if (end ?? start) path = pathOf((end ? this.phase.after : this.phase.before).reader, (end ?? start)!);
      else if (arrival) path = this.pathTo(arrival);
      else path = `#${this.phase.before.reader.dictionary.id(this.run.handles.get(shadow.object)!)}`;
      this.paths.set(shadow, path);
    }
    const segment = link && this.segmentFor(link);
    return segment ? appendSegment(path, segment) : path;
  }

  /** Undefined for a key that no frame has. */
  private segmentFor({ via, key }: Link): Segment | undefined {
    if (isObject(key) || typeof key === 'symbol') {
      const node = (this.ends.get(key) ?? this.starts.get(key))?.value;
      return node instanceof Node ? { type: 'node', id: node.id } : undefined;
    }
    const name = String(key);
    const isWord = typeof key === 'string' && isIdentifier(via === 'field' ? name.replace(/^#/, '') : name);
    const takesDot = isWord || via === 'index' || (via === 'field' && /^\d+$/.test(name));
    return takesDot ? { type: 'name', name } : { type: 'key', key: key as Literal };
  }

  /** For an object that came and went within the tick. */
  private copyOf(held: unknown, depth = 0): unknown {
    const value = this.run.log.objectOf(held);
    const shadow = this.run.log.shadows.get(value);
    if (this.copies.has(value)) return this.copies.get(value);
    if (shadow?.kind === Kind.Cell)
      return depth > MAX_COPIED_DEPTH ? undefined : this.copyOf(shadow.members[0], depth + 1);
    const ref = isObject(value) ? this.ends.get(value) : undefined;
    if (ref) return this.phase.after.copy(ref.value, this.frameCopies);
    if (!shadow || typeof value === 'function') return value === MISSING ? undefined : value;
    if (isBinary(shadow.kind)) return shadow.members;
    const copy = shadow.kind === Kind.Date ? new Date(shadow.members[0] as number) : emptyOf(shadow.kind);
    this.copies.set(value, copy);
    for (const [link, child] of depth < MAX_COPIED_DEPTH ? shadow.contents() : []) {
      const part = this.copyOf(child, depth + 1);
      if (link?.via === 'key') (copy as Map<unknown, unknown>).set(this.copyOf(link.key, depth + 1), part);
      else if (link?.via === 'index' && copy instanceof Set) copy.add(part);
      else if (link) defineField(copy, link.key as PropertyKey, part);
    }
    return copy;
  }

  /** The live object of a node that the state had when the update began. */
  private liveOf(node: Node): unknown {
    const isOld = this.phase.before.reader.dictionary.id(node.handle) === node.id;
    return isOld ? this.liveByHandle.get(node.handle) : undefined;
  }

  private linkOf({ via, key }: Entry): Link {
    return { via, key: key instanceof Node ? (this.liveOf(key) ?? key) : key };
  }

  /** A sparse array's shadow keeps its members as fields. */
  private keyOf({ kind }: Shadow, entry: Entry): unknown {
    const { via, key } = this.linkOf(entry);
    return kind === Kind.Sparse && via === 'index' ? String(key) : key;
  }
}
