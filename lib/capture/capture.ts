import type { Steps } from '../base/drain.js';
import type { Dictionary, Keyframe } from '../store/dictionary.js';
import { FIRST_NODE, Handle, hasShape, Kind } from '../store/format.js';
import { FrameWriter } from '../store/frame-writer.js';
import { byteLengthOf } from './byte-range.js';
import { ByteComparer } from './compare-bytes.js';
import { compareFields } from './compare-fields.js';
import { compareMembers, KEY_BUDGET, skipSameLists } from './compare-members.js';
import { Scene } from './contents.js';
import { COPIES } from './copy.js';
import { scanFor } from './generate-scan.js';
import { ENTRY_BYTES, type Grave, GRAVE_BYTES, heapBytes, proxyBytes } from './graves.js';
import { Group, Groups } from './group.js';
import { type Layout, Layouts } from './layout.js';
import { Nodes } from './nodes.js';
import { isA, placeLeaf, placeObject, policyBelow } from './place.js';
import { planLayout } from './plan-layout.js';
import { Policy } from './policy.js';
import { IGNORED } from './properties.js';
import { watchedFor } from './proxy.js';
import { RollingCheck } from './rolling-check.js';
import type { Subject } from './root.js';
import type { Cell } from './tracked.js';
import { type Watch, WriteLog } from './write-log.js';

export const ROOT_TABLE = new Policy('scan');
const NODES_PER_STEP = 2048;

/** Stands for a copy that is gone. It is never compared, also by a capture that adopts it from another. */
class Gone {}

/** Keeps a dictionary equal to the live objects, and writes what that takes into the open frame. */
export class Capture {
  readonly writer: FrameWriter;
  readonly dictionary: Dictionary;
  readonly nodes: Nodes;
  readonly groups = new Groups();
  /** Handle, value, handle, value: what has left the graph in the open frame. */
  readonly departed: unknown[] = [];
  private departedBytes = 0;
  private looksClosely = false;
  private readonly layouts = new Layouts();
  private readonly writes = new WriteLog();
  private readonly rollingCheck: RollingCheck;
  private readonly byteComparers = new Map<number, ByteComparer>();
  /** One written object, in the form that a generated scan takes. */
  private written: Group | undefined;
  private readonly fieldValues: unknown[] = [undefined];

  /** `start` is a recorded frame to go on from. It must be followed by `adopt`. */
  constructor(
    private readonly subject: Subject,
    start?: Keyframe,
  ) {
    this.writer = new FrameWriter(subject.maxBytes, start);
    this.dictionary = this.writer.dictionary;
    this.nodes = new Nodes(this.writer);
    this.rollingCheck = new RollingCheck(this.nodes, this.groups);
    if (start) return;
    this.writer.muted = true;
    this.nodes.enter(0, subject.roots, ROOT_TABLE);
    this.nodes.enter(0, subject.notes, COPIES);
  }

  /** Takes the live value of each handle of the frame that it starts from. */
  *adopt(values: readonly unknown[]): Steps<void> {
    const { nodes, dictionary } = this;
    for (let handle = FIRST_NODE; handle < dictionary.rowCount; handle++) {
      if (handle % NODES_PER_STEP === 0) yield;
      const kind = dictionary.kind(handle);
      const layout = hasShape(kind) ? (values[dictionary.shape(handle)] as Layout) : undefined;
      nodes.values[handle] = nodes.policies[handle] = undefined;
      if (kind === Kind.Free) continue;
      // A copy that is gone needs no object: the next scan finds its successor, and frees it.
      const value = values[handle] ?? new Gone();
      nodes.register(handle, value, layout?.policy);
      if (kind === Kind.Shape) this.layouts.use(value as Layout);
      if (layout && !isA(value, Gone)) this.attach(handle, value as object, layout);
    }
    nodes.links.recount();
  }

  /** The state as of the last scan. */
  get scene(): Scene {
    return Scene.of(this.dictionary, this.nodes.values);
  }

  /** For the writes of an update, whose numbers go on changing and so are worth predicting. */
  scanUpdate(): void {
    this.writer.openLanes();
    this.compareAll(true);
    this.writer.closeLanes();
    this.rollingCheck.advance();
    this.settle();
  }

  /** For writes made outside an update. Each becomes an op, so that a replay can make it again. */
  scanOutside(withNotes: boolean): void {
    this.compareAll(withNotes);
    this.settle();
  }

  /** Makes the next scan compare what is otherwise compared only when written, and perhaps look at all keys too. */
  suspectAll(closely: boolean): void {
    this.writes.markAll(closely);
    this.looksClosely ||= closely;
  }

  /** Looks at all keys of every scanned object, as the rolling check would in time. Follow it with a scan. */
  *lookClosely(): Steps<void> {
    for (let handle = FIRST_NODE; handle < this.dictionary.rowCount; handle++) {
      if (this.groups.of(handle)) this.nodes.toReview.push(handle);
      if (handle % NODES_PER_STEP === 0) yield this.settle();
    }
  }

  /** Whether a root reaches this object, or keeps it by reference. */
  reaches(object: object): boolean {
    const { objects, leaves, policies, links } = this.nodes;
    const handle = objects.get(object) ?? leaves.get(object);
    return handle !== undefined && policies[policies[handle] ? handle : links.ownerOf(handle)]?.mode !== 'copy';
  }

  /** What left the graph in the open frame, which is now being stored. */
  takeGrave(frame: number): Grave | undefined {
    const { departed, departedBytes } = this;
    this.departedBytes = 0;
    if (departed.length === 0) return undefined;
    return { frame, entries: departed.splice(0), bytes: departedBytes + GRAVE_BYTES };
  }

  dispose(): void {
    this.writes.dispose();
  }

  private compareAll(withNotes: boolean): void {
    const { writes } = this;
    const { all } = this.groups;
    this.nodes.keyBudget = KEY_BUDGET;
    if (this.looksClosely) this.reviewAll();
    else
      for (let index = 0; index < all.length; index++) {
        if (withNotes || all[index] !== this.groups.of(Handle.Notes)) this.compareGroup(all[index]);
      }
    for (let index = 0; index < writes.count; index++) {
      const watch = writes.written[index]!;
      writes.written[index] = undefined;
      if (watch.isQueued) this.compareWritten(watch);
    }
    writes.count = 0;
  }

  private reviewAll(): void {
    this.looksClosely = false;
    for (const { handles } of this.groups.all) {
      for (let row = 0; row < handles.length; row++) this.nodes.toReview.push(handles.items[row]);
    }
  }

  private compareWritten(watch: Watch): void {
    const { nodes } = this;
    const { handle, position, reshaped } = watch;
    watch.isQueued = watch.reshaped = false;
    // A number needs nothing from the node's row or layout, which are seldom in the cache.
    const value = position < 0 ? undefined : (watch.watched as Cell).current;
    if (typeof value === 'number') nodes.update(handle, position, value, COPIES);
    else if (reshaped || !this.compareOne(handle, nodes.layoutOf(handle))) nodes.toReview.push(handle);
  }

  private compareOne(handle: number, layout: Layout): boolean {
    const scan = layout.kind === Kind.Object ? scanFor(layout, 1) : undefined;
    if (!scan) return this.compare(handle, layout);
    const rows = (this.written ??= new Group(layout, -1));
    rows.objects[0] = this.nodes.values[handle] as object;
    rows.handles.items[0] = handle;
    rows.positions.items[0] = this.dictionary.position(handle);
    scan(rows, this.nodes);
    rows.objects[0] = rows;
    return true;
  }

  private compareGroup(group: Group): void {
    const { layout, handles } = group;
    const scan = layout.kind === Kind.Object ? scanFor(layout, handles.length) : undefined;
    if (scan) return scan(group, this.nodes);
    const skips = layout.kind === Kind.Array && layout.isOrdinary && layout.keys.length === 0;
    for (let row = 0; row < handles.length; row++) {
      if (skips && row >= KEY_BUDGET && (row = skipSameLists(this.nodes, group, row)) === handles.length) break;
      if (!this.compare(handles.items[row], layout)) this.nodes.toReview.push(handles.items[row]);
    }
  }

  /** Returns false if the object no longer fits its layout. */
  private compare(handle: number, layout: Layout): boolean {
    const { nodes } = this;
    const object = nodes.values[handle] as object;
    const { kind } = layout;
    if (kind === Kind.Cell) {
      nodes.update(handle, this.dictionary.position(handle), (object as Cell).current, policyBelow(object, layout));
      return true;
    }
    if (kind >= Kind.View) return this.compareBytes(handle, object, kind);
    // Members first: a splice must not follow a changed number.
    if (kind !== Kind.Object && !compareMembers(nodes, handle, object, layout)) return false;
    return layout.policy.mode === 'fixed' || compareFields(nodes, handle, object, layout);
  }

  private compareBytes(handle: number, object: object, kind: Kind): boolean {
    const { dictionary } = this;
    const header = dictionary.slots(handle);
    const storedLength = dictionary.cells.numbers[dictionary.position(handle) + header - 1];
    if (dictionary.size(handle) === header) return byteLengthOf(object) === storedLength;
    let comparer = this.byteComparers.get(handle);
    if (!comparer) this.byteComparers.set(handle, (comparer = new ByteComparer(object, kind)));
    if (!comparer.fits(object, storedLength)) return false;
    comparer.compare(this.writer, handle);
    return true;
  }

  /** Places what is new or has changed its keys, and frees what is out of reach. */
  private settle(): void {
    const { toReview, rootsToReview, links } = this.nodes;
    const reviewed = toReview.length > 0;
    for (let root = 0; ; root++) {
      for (let next = 0; next < toReview.length; next++) this.review(toReview.items[next]);
      toReview.length = 0;
      if (root === rootsToReview.length) break;
      toReview.push(rootsToReview.items[root]);
    }
    rootsToReview.length = 0;
    if (reviewed) this.fieldValues.fill(undefined);
    links.sweep(this.free);
  }

  private review(handle: number): void {
    const { nodes, dictionary, subject } = this;
    const policy = nodes.policies[handle];
    if (!policy) return placeLeaf(nodes, handle, subject.names);
    const object = nodes.values[handle] as object;
    const givenName = subject.names.size > 0 ? subject.names.get(object) : undefined;
    const current = dictionary.kind(handle) === Kind.Free ? undefined : nodes.layoutOf(handle);
    let values = this.fieldValues;
    let layout = givenName === undefined ? this.layouts.recognize(object, policy, current, values) : undefined;
    if (!layout || (current && !this.compare(handle, layout))) {
      const plan = planLayout(object, policy, givenName);
      const isUnchanged = !layout && current?.fits(plan);
      if (isUnchanged && this.compare(handle, current!)) return;
      layout = current?.fits(plan) ? current : this.layouts.for(plan);
      values = plan.properties.filter(({ flags }) => !(flags & IGNORED)).map(({ value }) => value);
    } else if (current) return;

    if (current) this.detach(handle);
    nodes.policies[handle] = layout.policy;
    placeObject(nodes, handle, this.shapeFor(handle, layout), values);
    this.attach(handle, object, layout);
  }

  private shapeFor(handle: number, layout: Layout): number {
    const { nodes } = this;
    if (nodes.values[layout.likelyShape] === layout) return layout.likelyShape;
    if (!nodes.leaves.has(layout)) this.layouts.use(layout);
    return (layout.likelyShape = nodes.leaf(handle, layout));
  }

  private attach(handle: number, object: object, layout: Layout): void {
    const { kind, policy } = layout;
    const watched = kind === Kind.Cell ? (object as Cell) : policy.mode === 'watch' && watchedFor(object, policy);
    const position = this.dictionary.position(handle);
    if (watched) this.writes.watch(handle, watched, kind === Kind.Cell ? position : -1);
    else if (!policy.takesAsConstant(kind)) this.groups.add(handle, object, layout, position);
  }

  private detach(handle: number): void {
    this.groups.remove(handle);
    this.writes.unwatch(handle);
    const kind = this.dictionary.kind(handle);
    if (kind === Kind.Array) this.nodes.mirrors.delete(handle);
    else if (kind >= Kind.View) this.byteComparers.delete(handle);
  }

  private readonly free = (handle: number): void => {
    const { nodes, dictionary } = this;
    const kind = dictionary.kind(handle);
    const mode = nodes.policies[handle]?.mode;
    const isCopy = mode === 'copy' && kind !== Kind.Cell;
    if (hasShape(kind)) this.detach(handle);
    else if (kind === Kind.Shape) this.layouts.release(nodes.values[handle] as Layout);
    // A text can be read back from its cells. It counts all the same, since a departed object may be what holds it.
    if (kind !== Kind.Text && kind !== Kind.BigInt)
      this.departed.push(handle, isCopy ? undefined : nodes.values[handle]);
    this.departedBytes +=
      ENTRY_BYTES +
      (isCopy ? 0 : heapBytes(dictionary, handle)) +
      (mode === 'watch' ? proxyBytes(nodes.values[handle]) : 0);
    nodes.forget(handle);
    this.writer.free(handle);
  };
}
