import { rewrittenCode } from '../base/rewritten.js';
import type { Task } from '../base/task.js';
import type { Dictionary, Keyframe } from '../store/dictionary.js';
import { FIRST_NODE, Flag, Handle, hasShape, Kind } from '../store/format.js';
import { FrameWriter } from '../store/frame-writer.js';
import { noteClassChange } from './classify/class-versions.js';
import { isRevoked } from './classify/foreign-proxies.js';
import { type Layout, Layouts } from './classify/layout.js';
import { planLayout } from './classify/plan-layout.js';
import { Policy } from './classify/policy.js';
import { type Accessor, IGNORED, type Property } from './classify/properties.js';
import { COPIES } from './copy.js';
import { isClosure } from './hidden/hidden-fields.js';
import { ResolvedFrame } from './restore/resolved-frame.js';
import type { Subject } from './root.js';
import { KEY_BUDGET } from './scan/compare-members.js';
import { Comparer } from './scan/comparer.js';
import { Groups } from './scan/group.js';
import { Nodes } from './scan/nodes.js';
import { RemovalLog } from './scan/removal-log.js';
import { ReplacementFastPath } from './scan/replacement-fast-path.js';
import { RollingCheck } from './scan/rolling-check.js';
import { isA, writeLeaf, writeNode } from './scan/write-node.js';

export const ROOT_TABLE = new Policy('scan');
const NODES_PER_STEP = 2048;

/** The placeholder for one of the rewind's own copies that was not kept. No capture ever compares it. */
class MissingCopy {}

/** Keeps a dictionary equal to the live objects, and writes what that takes into the open frame. */
export class Capture {
  readonly writer: FrameWriter;
  readonly dictionary: Dictionary;
  readonly nodes: Nodes;
  readonly groups = new Groups();
  readonly removalLog: RemovalLog;
  private readonly layouts = new Layouts();
  private readonly replacements: ReplacementFastPath;
  private readonly comparer: Comparer;
  private readonly rollingCheck: RollingCheck;
  private readonly fieldValues: unknown[] = [undefined];
  /** How many nodes of each of the two queues have been reclassified. */
  private reclassified = 0;
  private reclassifiedRoots = 0;

  /** `start` is a recorded frame to go on from. It must be followed by `attachValues`. */
  constructor(
    private readonly subject: Subject,
    start?: Keyframe,
  ) {
    this.writer = new FrameWriter(subject.maxBytes, start);
    this.dictionary = this.writer.dictionary;
    this.nodes = new Nodes(this.writer);
    this.removalLog = new RemovalLog(this.nodes, subject.maxBytes);
    this.replacements = new ReplacementFastPath(this.nodes, this.groups, this.removalLog, subject.names);
    this.comparer = new Comparer(this.nodes, this.groups, this.replacements);
    this.rollingCheck = new RollingCheck(this.nodes, this.groups);
    if (start) return;
    this.writer.muted = true;
    this.nodes.enter(0, subject.roots, ROOT_TABLE);
    this.nodes.enter(0, subject.notes, COPIES);
  }

  /** Takes the live value of each handle of the frame that it starts from. */
  *attachValues(values: readonly unknown[]): Task<void> {
    const { nodes, dictionary } = this;
    for (let handle = FIRST_NODE; handle < dictionary.rowCount; handle++) {
      if (handle % NODES_PER_STEP === 0) yield;
      const kind = dictionary.kind(handle);
      const layout = hasShape(kind) ? (values[dictionary.shape(handle)] as Layout) : undefined;
      nodes.values[handle] = nodes.policies[handle] = undefined;
      if (kind === Kind.Free) continue;
      // A copy that was not kept needs no real object: the next scan finds a newer copy in its slot, and frees it.
      const value = values[handle] ?? new MissingCopy();
      nodes.register(handle, value, layout?.policy);
      if (layout && !layout.self && typeof value === 'function') nodes.rootFunctions.add(value);
      if (kind === Kind.Shape) this.layouts.use(value as Layout);
      if (layout && !isA(value, MissingCopy)) this.comparer.attach(handle, value as object, layout);
      if (layout?.exemptsKeys) nodes.toReclassify.push(handle);
    }
    yield* nodes.refCounts.recount();
  }

  /** A first scan, in slices. Each object is taken as it is when its turn comes. */
  *writeAll(): Task<void> {
    while (this.reclassifyNext()) yield;
    this.settle();
  }

  /** Adds a class that no root reaches to a capture that `writeAll` has made, and returns its handle. */
  include(type: object, policy: Policy): number {
    const handle = this.nodes.enter(0, type, policy.scanned);
    this.settle();
    this.dispose();
    return handle;
  }

  /** The state as of the last scan. */
  get resolved(): ResolvedFrame {
    return ResolvedFrame.of(this.dictionary, this.nodes.values);
  }

  /** For the writes of an update, whose numbers go on changing and so are worth predicting. */
  scanUpdate(): void {
    this.writer.openLanes();
    this.comparer.compareAll(true);
    this.writer.closeLanes();
    this.rollingCheck.advance();
    this.settle();
  }

  /** For writes made outside an update. Each becomes an op, so that a replay can make it again. */
  scanOutside(withNotes: boolean): void {
    this.comparer.compareAll(withNotes);
    this.settle();
  }

  /** Compares the notes and leaves the state unread. Without `isWhole`, only what the notes hold and not their own fields. */
  scanNotes(isWhole = true): void {
    const { nodes, comparer } = this;
    nodes.keyBudget = KEY_BUDGET;
    for (const handle of this.noteHandles().slice(isWhole ? 0 : 1))
      if (!comparer.compare(handle, nodes.layoutOf(handle))) nodes.toReclassify.push(handle);
    this.settle();
  }

  /** The rest of an update's scan, after `scanNotes`. By now the notes may hold a part of the next frame. */
  scanState(): void {
    const { nodes, comparer } = this;
    const notes = this.noteHandles();
    for (const handle of notes) comparer.detach(handle);
    this.scanUpdate();
    for (const handle of notes) comparer.attach(handle, nodes.values[handle] as object, nodes.layoutOf(handle));
  }

  /** The notes, and then the copies that they hold. */
  private noteHandles(): number[] {
    const { dictionary, nodes } = this;
    const handles = new Set<number>().add(Handle.Notes);
    for (const parent of handles) {
      const start = dictionary.position(parent);
      for (let at = start, end = start + dictionary.slots(parent); at < end; at++) {
        const child = dictionary.handleAt(at);
        if (child >= FIRST_NODE && nodes.policies[child] === COPIES && this.groups.of(child)) handles.add(child);
      }
    }
    return [...handles];
  }

  /** Writes the nodes that are new or have changed their keys, and frees those that are out of reach. */
  private settle(): void {
    this.reclassifyQueued();
    // A replacement that cannot take the fast path is queued too.
    this.replacements.settle();
    this.reclassifyQueued();
    this.nodes.refCounts.sweep(this.free);
  }

  /** Makes the next scan compare what is otherwise compared only when written, and perhaps look at all keys too. */
  markAllDirty(checksAllKeys: boolean): void {
    this.comparer.markAllDirty(checksAllKeys);
  }

  /** Makes sure that the next scan runs no getter, even one that has just replaced a field. That scan is slower. */
  checkGetters(): void {
    this.comparer.checksGetters = true;
  }

  /** Looks at all keys of every scanned object, as the rolling check would in time. Follow it with a scan. */
  *fullScan(): Task<void> {
    for (let handle = FIRST_NODE; handle < this.dictionary.rowCount; handle++) {
      if (this.groups.of(handle)) this.nodes.toReclassify.push(handle);
      if (handle % NODES_PER_STEP === 0) yield this.settle();
    }
  }

  /** Whether a root reaches this object, or keeps it by reference. */
  reaches(object: object): boolean {
    const { objects, leaves, policies, refCounts } = this.nodes;
    const handle = objects.get(object) ?? leaves.get(object);
    return handle !== undefined && policies[policies[handle] ? handle : refCounts.ownerOf(handle)]?.mode !== 'copy';
  }

  dispose(): void {
    this.comparer.dispose();
  }

  private reclassifyQueued(): void {
    if (!this.reclassifyNext()) return;
    while (this.reclassifyNext());
    this.fieldValues.fill(undefined);
  }

  /** A new root waits until all that earlier roots reach is written. Returns false once the queues are empty. */
  private reclassifyNext(): boolean {
    const { toReclassify, rootsToReclassify } = this.nodes;
    // The scan itself may have reached a WeakMap, whose keys it has written already.
    if (this.reclassified === toReclassify.length) this.comparer.followWeakKeys();
    if (this.reclassified === toReclassify.length) {
      toReclassify.length = this.reclassified = 0;
      if (this.reclassifiedRoots === rootsToReclassify.length) {
        rootsToReclassify.length = this.reclassifiedRoots = 0;
        return false;
      }
      toReclassify.push(rootsToReclassify.items[this.reclassifiedRoots++]);
    }
    this.reclassify(toReclassify.items[this.reclassified++]);
    return true;
  }

  private reclassify(handle: number): void {
    const { nodes, dictionary, subject } = this;
    const policy = nodes.policies[handle];
    if (!policy) return writeLeaf(nodes, handle, subject.names);
    const object = nodes.values[handle] as object;
    const givenName = subject.names.size > 0 ? subject.names.get(object) : undefined;
    const current = dictionary.kind(handle) === Kind.Free ? undefined : nodes.layoutOf(handle);
    // A revoked proxy cannot be read again, so its node stays as it was last seen.
    if (current && isRevoked(object)) return this.comparer.detach(handle);
    let values = this.fieldValues;
    let layout = givenName === undefined ? this.layouts.recognize(object, policy, current, values) : undefined;
    if (!layout || (current && !this.comparer.compare(handle, layout))) {
      const isType = typeof object === 'function' && !nodes.rootFunctions.has(object) && !isClosure(object);
      const self = isType ? object : undefined;
      const plan = planLayout(object, policy, givenName, self);
      const isUnchanged = !layout && current?.fits(plan) && this.holdsGetters(handle, plan.properties);
      if (isUnchanged && this.comparer.compare(handle, current!)) return;
      layout = current?.fits(plan) ? current : this.layouts.for(plan);
      values = plan.properties.filter(({ flags }) => !(flags & IGNORED)).map(({ value }) => value);
    } else if (current) return;

    if (current) this.comparer.detach(handle);
    if (current && current.type !== layout.type) noteClassChange(current.type, layout.type);
    nodes.policies[handle] = layout.policy;
    writeNode(nodes, handle, this.shapeFor(handle, layout), values);
    this.comparer.attach(handle, object, layout);
  }

  /** No comparison looks at a getter. Rewritten code reports one that it replaces, so a replay sees that in the same frame. */
  private holdsGetters(handle: number, properties: readonly Property[]): boolean {
    if (!rewrittenCode()) return true;
    const start = this.dictionary.position(handle);
    return properties
      .filter(({ flags }) => !(flags & IGNORED))
      .every(({ flags, value }, index) => {
        if (!(flags & Flag.Accessor)) return true;
        const stored = this.nodes.values[this.dictionary.handleAt(start + index)] as Accessor | undefined;
        return stored?.get === (value as Accessor).get && stored?.set === (value as Accessor).set;
      });
  }

  private shapeFor(handle: number, layout: Layout): number {
    const { nodes } = this;
    if (nodes.values[layout.likelyShape] === layout) return layout.likelyShape;
    if (!nodes.leaves.has(layout)) this.layouts.use(layout);
    return (layout.likelyShape = nodes.leaf(handle, layout));
  }

  private readonly free = (handle: number): void => {
    const kind = this.dictionary.kind(handle);
    if (hasShape(kind)) this.comparer.detach(handle);
    else if (kind === Kind.Shape) this.layouts.release(this.nodes.values[handle] as Layout);
    const value = this.nodes.values[handle];
    const policy = this.nodes.policies[handle];
    this.nodes.forget(handle);
    this.removalLog.add(handle, value, policy);
    this.writer.free(handle);
  };
}
