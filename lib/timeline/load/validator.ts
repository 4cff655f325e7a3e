import { isObject } from '../../base/check.js';
import type { Task } from '../../base/task.js';
import { ClassInfo, classOf, kindOf } from '../../capture/classify/class-info.js';
import { Layout } from '../../capture/classify/layout.js';
import { Root } from '../../capture/root.js';
import { isA } from '../../capture/scan/write-node.js';
import type { MovingView } from '../../recording/frame-view.js';
import { moveTo } from '../../recording/move-to.js';
import { childrenOf, topOf } from '../../recording/query/value-ref.js';
import { createBuiltIn } from '../../store/built-ins.js';
import { damaged } from '../../store/bytes.js';
import { describeExternal, Reference } from '../../store/detach.js';
import { External, FIRST_NODE, Flag, Handle, hasShape, isObjectKind, Kind, LOCKS, Op } from '../../store/format.js';
import { Node, type NodeReader } from '../../store/node-reader.js';
import { readBigInt } from '../../store/text.js';
import { checkNode, checkSlot } from './check-node.js';
import type { FileLayouts } from './file-layouts.js';
import { Findings } from './findings.js';
import type { LookAlikes } from './look-alikes.js';
import { familyOf, type Matcher } from './matcher.js';
import { type Mismatch, mismatchOf, reviewMismatch, unmatchedError } from './unmatched.js';

/** Finding a problem's path takes a walk of its frame. A load that has failed stops counting after so many nodes. */
const MAX_WALKED = 2 ** 20;
const NODES_PER_STEP = 256;

/** Goes through every frame of a file, so that a load either has all that any seek will need, or fails before it starts. */
export class LoadValidator {
  /** The ids of the objects that were frozen or sealed after they were first recorded. */
  readonly lockedLate = new Set<number>();
  private readonly reader: NodeReader;
  private readonly problems = new Findings<Mismatch>();
  /** The ids of what has no match and was given a placeholder, since only a log or an argument held it. */
  private readonly placeholders = new Map<number, Mismatch>();
  /** By handle: the layout that its node had when it was last examined. */
  private readonly lastLayouts: (Layout | undefined)[] = [];
  /** By handle: the id of the node that was last examined. */
  private readonly seenIds: number[] = [];

  constructor(
    private readonly view: MovingView,
    private readonly matcher: Matcher,
    private readonly layouts: FileLayouts,
    private readonly lookAlikes: LookAlikes,
    private readonly roots: ReadonlyMap<string, Root>,
  ) {
    this.reader = view.reader;
  }

  *run(onFrame?: (frame: number) => void): Task<void> {
    const { view, problems } = this;
    const { ring } = view.source;
    const { cursor } = view;
    yield* moveTo(view, ring.last);
    const finalRoots = new Set(this.rootsHere().map(([name]) => name));
    yield* moveTo(view, ring.first);
    for (const [name, cell] of this.rootsHere()) if (finalRoots.has(name)) this.checkRoot(name, cell);

    const placed = new Set<number>();
    /** Handle, position, handle, position. */
    const written: number[] = [];
    const opCost = (handle: number, _: number, op: number, position: number): void => {
      const kind = cursor.dictionary.kind(handle);
      const isEdit = op === Op.Set || op === Op.Bytes;
      if (isEdit && !hasShape(kind)) throw damaged('an op changes what cannot change');
      if (op === Op.Create || op === Op.Reshape || handle === Handle.Roots) placed.add(handle);
      else if (op === Op.Set) written.push(handle, position);
    };
    for (const chunk of ring.chunks) {
      if (chunk.last < ring.first) continue;
      const follows = chunk.first > ring.first && cursor.frame === chunk.first - 1;
      if (!follows) view.at(Math.max(chunk.first, ring.first));
      for (let isStart = true; isStart || cursor.frame < chunk.last; isStart = false) {
        // A replay also needs the nodes that live for only a part of a frame, so each part is examined.
        const op = follows || !isStart ? cursor.advance({ opCost }) : Op.End;
        view.frame = op === Op.End ? cursor.frame : cursor.frame + 1;
        if (isStart || cursor.frame === ring.last) yield* this.examineAll();
        else if (placed.size > 0) yield* this.examine([...placed]);
        this.checkWrites(written);
        placed.clear();
        written.length = 0;
        yield onFrame?.(cursor.frame);
        if (problems.located.length > 0 && problems.work > MAX_WALKED) throw unmatchedError(problems, false);
      }
    }
    if (problems.located.length > 0) throw unmatchedError(problems, true);
  }

  private rootsHere(): [string, Node][] {
    const { reader } = this;
    if (reader.dictionary.kind(Handle.Roots) !== Kind.Map || reader.dictionary.kind(Handle.Notes) !== Kind.Object)
      throw damaged('it has no roots');
    return childrenOf(reader, topOf(reader)).map(({ entry }) => {
      const { key, value, via } = entry!;
      if (via !== 'key' || typeof key !== 'string' || !(value instanceof Node) || reader.kind(value) !== Kind.Cell)
        throw damaged('a root has no name');
      return [key, value];
    });
  }

  /** The game holds a tracked root's own object, so a rebuilt object cannot replace it. */
  private checkRoot(name: string, cell: Node): void {
    const { reader, problems } = this;
    const { values } = this.matcher;
    const root = this.roots.get(name);
    const value = reader.slotOf(cell, 0);
    const { frame } = this.view;
    if (!root) problems.located.push({ cause: 'root', subject: '', path: name, frame });
    else if (!root.binding && value instanceof Node && values.has(cell.id) && !values.has(value.id)) {
      const subject = `the file has ${reader.className(value) || 'an object'} here, which`;
      problems.located.push({ cause: 'rootType', subject, path: name, frame });
    }
  }

  private *examineAll(): Task<void> {
    const { dictionary } = this.reader;
    const handles = Array.from({ length: dictionary.rowCount }, (_, handle) => handle);
    const ids = handles.map((handle) => dictionary.id(handle)).filter((id) => id !== 0);
    if (new Set(ids).size < ids.length) throw damaged('two nodes have one id');
    yield* this.examine(handles);
  }

  private *examine(handles: readonly number[]): Task<void> {
    const { reader } = this;
    const { dictionary } = reader;
    const nodesOf = (test: (kind: Kind) => boolean): Node[] =>
      handles
        .filter((handle) => handle >= FIRST_NODE && test(dictionary.kind(handle)))
        .map((handle) => reader.value(handle) as Node);
    for (const handle of handles) if (dictionary.kind(handle) === Kind.BigInt) readBigInt(dictionary, handle);
    const objects = nodesOf(hasShape);
    if (objects.some((node) => node.handle === Handle.Roots || reader.kind(node) === Kind.Cell)) this.matchRoots();
    yield* this.matchExternals(nodesOf((kind) => kind === Kind.External));
    for (const node of objects) {
      if (node.handle % NODES_PER_STEP === 0) yield;
      this.examineObject(node);
    }
    for (const handle of handles) this.seenIds[handle] = dictionary.id(handle);
    const known = this.problems.located.length;
    yield* this.problems.locate(this.view, reviewMismatch);
    for (const { node } of this.problems.located.slice(known)) this.placeholders.delete(node!.id);
    yield* this.lookAlikes.locate(this.view);
  }

  /** What has no match is no loss if only a log or an argument holds it, so it gets a placeholder until its path is found. */
  private *matchExternals(nodes: readonly Node[]): Task<void> {
    const { reader, matcher, placeholders } = this;
    const fresh = nodes.filter(({ handle, id }) => id !== this.seenIds[handle] || !matcher.values.has(id));
    const missing = new Set(yield* matcher.externals.resolve(fresh, () => matcher.walkFrame(false)));
    for (const node of missing) {
      const info = reader.external(node);
      const name = describeExternal(reader, node);
      placeholders.set(node.id, mismatchOf(info, matcher.externals.isFindable(info)));
      matcher.values.set(node.id, info.type === External.Symbol ? Symbol(name) : new Reference(name));
    }
    for (const node of nodes) {
      const mismatch = placeholders.get(node.id);
      const name = (): string => describeExternal(reader, node);
      if (mismatch)
        this.problems.add(
          node,
          mismatch,
          reader.external(node).type === External.Class ? `the class ${name()}` : name(),
        );
      else if (!isA(matcher.values.get(node.id), Reference)) this.lookAlikes.checkExternal(node);
    }
  }

  private examineObject(node: Node): void {
    const { reader, matcher } = this;
    const layout = this.layouts.layoutOf(node);
    checkNode(reader, node, layout);
    const before = node.id === this.seenIds[node.handle] ? this.lastLayouts[node.handle] : undefined;
    this.lastLayouts[node.handle] = layout;
    if (before && familyOf(before.kind) !== familyOf(layout.kind)) throw damaged('a node changes its kind');
    if (before && lockLevelOf(layout) > lockLevelOf(before)) this.leaveUnlocked(node);
    // A class that has no match is reported through its External, and its placeholder stands for this node too.
    if (layout.self && !matcher.takeClass(node)) matcher.values.set(node.id, layout.self);
    matcher.wider.get(node.id)?.fileLayouts.add(layout);
    if (matcher.values.has(node.id)) return checkKind(matcher.values.get(node.id), layout);
    if (before || layout.policy.mode === 'copy') return;
    // This throws now for a type that a seek could not construct.
    if (layout.viewType && isObjectKind(layout.kind)) createBuiltIn(layout.viewType);
    const { givenName } = reader.shape(node);
    const named = givenName === undefined ? undefined : matcher.externals.byGivenName.get(givenName);
    if (typeof named === 'object' && named && Object.getPrototypeOf(named) === layout.type.prototype) {
      checkKind(named, layout);
      matcher.values.set(node.id, named);
    } else if (layout.type.hasPrivate) this.problems.add(node, 'private', `an instance of ${layout.type.name}`);
  }

  /** A live object that is locked already could not go back to the earlier frames, so a rebuilt one takes its place. */
  private leaveUnlocked(node: Node): void {
    const { matcher } = this;
    if (this.lockedLate.has(node.id)) return;
    this.lockedLate.add(node.id);
    const object = matcher.values.get(node.id) as object | undefined;
    const isLocked = object !== undefined && !Object.isExtensible(object);
    if (isLocked && (matcher.isRoot(object) || classOf(object).hasPrivate || this.reader.shape(node).givenName)) return;
    if (isLocked) matcher.values.delete(node.id);
    else if (object) this.layouts.exemptFromLocks(object);
    this.lookAlikes.noteUnlocked(node);
  }

  private checkWrites(written: readonly number[]): void {
    const { dictionary } = this.reader;
    for (let at = 0; at < written.length; at += 2) {
      const handle = written[at];
      const index = written[at + 1] - dictionary.position(handle);
      // A later op of the same frame may have moved or freed the node.
      if (hasShape(dictionary.kind(handle)) && index >= 0 && index < dictionary.slots(handle))
        checkSlot(this.reader, handle, this.lastLayouts[handle]!, index);
    }
  }

  /** A root that an update added and later removed gets the default options if the game lacks it. */
  private matchRoots(): void {
    const { values } = this.matcher;
    values.set(this.reader.dictionary.id(Handle.Roots), this.roots);
    for (const [name, cell] of this.rootsHere()) {
      if (!(values.get(cell.id) instanceof Root))
        values.set(cell.id, this.roots.get(name) ?? new Root(name, undefined, this.layouts.policyFor(name, 'scan')));
    }
  }
}

/** Grows with each thing that is done to an object for good. */
function lockLevelOf({ lock, flags }: Layout): number {
  const permanent = flags.filter((flag) => (flag & (Flag.Permanent | Flag.Decorated)) === Flag.Permanent).length;
  return permanent + (lock ? LOCKS.length - LOCKS.indexOf(lock) : 0);
}

/** An id that was matched in one frame must stand for the same kind of thing in every other. */
function checkKind(object: unknown, { kind }: Layout): void {
  const isGames = isObject(object) && !isA(object, Layout) && !isA(object, ClassInfo);
  if (!isGames || (kindOf(object, classOf(object)) ?? Kind.Object) !== familyOf(kind))
    throw damaged('a node changes its kind');
}
