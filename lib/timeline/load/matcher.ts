import type { Task } from '../../base/task.js';
import type { Capture } from '../../capture/capture.js';
import { ClassInfo, classWith, ownValue } from '../../capture/classify/class-info.js';
import type { MovingView } from '../../recording/frame-view.js';
import { moveTo } from '../../recording/move-to.js';
import { External, Handle, hasFields, hasShape, isBinary, Kind } from '../../store/format.js';
import { type Entry, type ExternalInfo, Node, NodeReader, type Value } from '../../store/node-reader.js';

/** A name of this length or less is assumed to be minified, and so is not used for matching. */
export const MAX_MINIFIED = 2;
const ENTRIES_PER_STEP = 1024;

/** Pairs the nodes of a file's frames with the live game's, first by the `names` option and then by path. */
export class Matcher {
  /** By the file's ids: the live value of each node that has one. */
  readonly values = new Map<number, unknown>();
  /** Each matched object's shape in the file, and the object's live keys. */
  readonly pairs: { id: number; shapeId: number; keys: readonly PropertyKey[] }[] = [];
  /** The ids of minified classes whose paths lead to two different live classes. */
  readonly ambiguous = new Set<number>();
  readonly byGivenName: ReadonlyMap<string, unknown>;
  private readonly file: NodeReader;
  private readonly live: NodeReader;
  private readonly taken = new Set<unknown>();
  private readonly guessed = new Set<number>();

  constructor(
    private readonly view: MovingView,
    readonly present: Capture,
    names: ReadonlyMap<unknown, string>,
  ) {
    this.file = view.reader;
    this.live = new NodeReader(present.dictionary);
    this.byGivenName = new Map([...names].map(([value, name]) => [name, value]));
  }

  *matchFrame(frame: number, matchesObjects: boolean): Task<void> {
    yield* moveTo(this.view, frame);
    yield* this.matchHere(matchesObjects);
  }

  /** Walks the frame that the view holds. Without `matchesObjects` it only learns classes, functions and host objects. */
  *matchHere(matchesObjects: boolean): Task<void> {
    const { file, live } = this;
    const queue = [[file.value(Handle.Roots), live.value(Handle.Roots)] as [Node, Node]];
    const seen = new Set<Node>();
    for (const [node, candidate] of queue) {
      if (file.kind(node) === Kind.External) this.matchExternal(node, candidate);
      if (!hasShape(file.kind(node)) || seen.has(node)) continue;
      const partner = this.partnerOf(node) ?? candidate;
      if (!this.fits(node, partner, matchesObjects)) continue;
      seen.add(node);
      if (matchesObjects && !this.take(node, partner)) continue;
      yield* this.pairChildren(node, partner, queue);
    }
  }

  /** What the `names` option gives for an external node, in the form that the node stands for. */
  named({ type, givenName }: ExternalInfo): unknown {
    const value = givenName === undefined ? undefined : this.byGivenName.get(givenName);
    if (type !== External.Class || value === undefined) return value;
    return classWith((typeof value === 'function' ? ownValue(value, 'prototype') : value) as object);
  }

  private liveValue(node: Node): unknown {
    return this.present.nodes.values[node.handle];
  }

  /** The live node of an object that is matched already, or that has a given name. */
  private partnerOf(node: Node): Node | undefined {
    const { givenName } = this.file.shape(node);
    const object = this.values.get(node.id) ?? (givenName === undefined ? undefined : this.byGivenName.get(givenName));
    const handle = this.present.nodes.objects.get(object as object);
    return handle === undefined ? undefined : (this.live.value(handle) as Node);
  }

  private fits(node: Node, partner: Node, isLater: boolean): boolean {
    const { file, live } = this;
    if (familyOf(file.kind(node)) !== familyOf(live.kind(partner))) return false;
    const [ours, theirs] = [file.shape(node), live.shape(partner)];
    if (theirs.givenName !== undefined && ours.givenName !== undefined && ours.givenName !== theirs.givenName)
      return false;
    if (!ours.prototype || !theirs.prototype) return !ours.prototype && !theirs.prototype;
    const info = file.external(ours.prototype);
    const liveInfo = live.external(theirs.prototype);
    const liveClass = this.liveValue(theirs.prototype);
    const { id } = ours.prototype;
    const known = this.values.get(id) ?? this.named(info);
    const isGuess =
      info.name !== liveInfo.name &&
      info.type === External.Class &&
      liveInfo.type === External.Class &&
      eitherMinified(info, liveInfo);
    const looksAlike = isGuess
      ? mostlyShared(ours.keys, theirs.keys)
      : info.name === liveInfo.name && info.type === liveInfo.type;
    if (known && known !== liveClass && looksAlike && !isLater && this.guessed.has(id)) this.ambiguous.add(id);
    if (known) return known === liveClass || (info.type === External.BuiltIn && looksAlike);
    if (!looksAlike || (isGuess && this.taken.has(liveClass))) return false;
    if (isGuess) this.guessed.add(id);
    this.values.set(id, liveClass);
    this.taken.add(liveClass);
    return true;
  }

  /** Returns whether the walk goes on into its children. */
  private take(node: Node, partner: Node): boolean {
    const { file, live } = this;
    const object = this.liveValue(partner) as object;
    if (this.values.has(node.id)) return this.values.get(node.id) === object;
    const { mode, givenName } = file.shape(node);
    const kind = file.kind(node);
    // The rewind's copies and a store's old states are never written, so the file's get objects of their own.
    if (kind !== Kind.Cell && (mode === 'copy' || mode === 'immutable')) return true;
    const belongsElsewhere =
      this.taken.has(object) ||
      (givenName === undefined && live.shape(partner).givenName !== undefined && !this.sameValues(node, partner));
    if (
      belongsElsewhere ||
      (isBinary(kind) ? !this.sameBytes(node, partner) : Object.isFrozen(object) && !this.sameValues(node, partner))
    )
      return false;
    this.values.set(node.id, object);
    this.taken.add(object);
    const keys = this.present.nodes.layoutOf(partner.handle).keys;
    this.pairs.push({ id: node.id, shapeId: file.dictionary.id(file.dictionary.shape(node.handle)), keys });
    return true;
  }

  /** Whether two views or buffers have the same length, and two views the same offset in the same buffer. */
  private sameBytes(node: Node, partner: Node): boolean {
    const { file, live } = this;
    if (file.bytes(node).length !== live.bytes(partner).length) return false;
    const buffer = file.kind(node) === Kind.View ? file.slotOf(node, 0) : undefined;
    if (!(buffer instanceof Node) || file.kind(buffer) !== Kind.Buffer) return true;
    const liveBuffer = live.slotOf(partner, 0) as Node;
    const fits = live.kind(liveBuffer) === Kind.Buffer && file.slotOf(node, 1) === live.slotOf(partner, 1);
    return fits && this.take(buffer, liveBuffer);
  }

  /** A frozen or named object must not be written, so it matches only a node that has its values already. */
  private sameValues(node: Node, partner: Node): boolean {
    const [ours, theirs] = [entriesOf(this.file, node), entriesOf(this.live, partner)];
    const same = (a: unknown, b: unknown): boolean => (a instanceof Node ? b instanceof Node : Object.is(a, b));
    return (
      ours.length === theirs.length &&
      ours.every(({ key, value }, index) => same(key, theirs[index].key) && same(value, theirs[index].value))
    );
  }

  private *pairChildren(node: Node, partner: Node, queue: [Node, Node][]): Task<void> {
    const { file, live } = this;
    const kind = file.kind(node);
    const pair = (ours: Value, theirs: Value): unknown =>
      ours instanceof Node && theirs instanceof Node && queue.push([ours, theirs]);
    // Node's small Buffers lie anywhere in a pool that others use too, so the pool itself is never matched.
    const sharesBuffer =
      kind === Kind.View && file.slotOf(node, 1) === live.slotOf(partner, 1) && file.className(node) !== 'Buffer';
    if (kind === Kind.Cell || sharesBuffer) pair(file.slotOf(node, 0), live.slotOf(partner, 0));
    if (!hasFields(kind)) return;
    let others: Map<string, Entry> | undefined;
    for (let index = 0; index < file.entryCount(node); index++) {
      if (index % ENTRIES_PER_STEP === 0) yield;
      const entry = file.entry(node, index);
      if (!(entry.key instanceof Node || entry.value instanceof Node)) continue;
      // Keys nearly always stand in the same order, and then need no look-up.
      let other = index < live.entryCount(partner) ? live.entry(partner, index) : undefined;
      if (other?.via !== entry.via || other.key !== entry.key) {
        others ??= new Map(entriesOf(live, partner).map((each, at) => [labelOf(live, each, at), each]));
        other = others.get(labelOf(file, entry, index));
      }
      pair(entry.key, other?.key);
      pair(entry.value, other?.value);
    }
  }

  private matchExternal(node: Node, partner: Node): void {
    if (this.values.has(node.id) || this.live.kind(partner) !== Kind.External) return;
    const [ours, theirs] = [this.file.external(node), this.live.external(partner)];
    const value = this.liveValue(partner);
    if (
      this.named(ours) !== undefined ||
      ours.type !== theirs.type ||
      ours.detail !== theirs.detail ||
      value instanceof ClassInfo
    )
      return;
    // A field that holds `idle` now may have held `chase`, so the functions must have the same name too.
    const isRenamed = ours.name !== theirs.name;
    if (isRenamed && (!eitherMinified(ours, theirs) || theirs.givenName !== undefined || this.taken.has(value))) return;
    this.values.set(node.id, value);
    this.taken.add(value);
  }
}

function familyOf(kind: Kind): Kind {
  return kind === Kind.Table ? Kind.Object : kind === Kind.Sparse ? Kind.Array : kind;
}

function eitherMinified(a: ExternalInfo, b: ExternalInfo): boolean {
  return Math.min(a.name.length, b.name.length) <= MAX_MINIFIED;
}

function mostlyShared(a: readonly unknown[], b: readonly unknown[]): boolean {
  const [ours, theirs] = [a, b].map((keys) => keys.filter((key) => typeof key === 'string'));
  return ours.filter((key) => theirs.includes(key)).length * 4 >= ours.length * 3;
}

function entriesOf(reader: NodeReader, node: Node): Entry[] {
  return Array.from({ length: reader.entryCount(node) }, (_, index) => reader.entry(node, index));
}

/** Identifies an entry in both games: a symbol key by its description, and an object key by its index in the Map. */
function labelOf(reader: NodeReader, { via, key }: Entry, index: number): string {
  if (!(key instanceof Node)) return `${via} ${typeof key} ${String(key)}`;
  const name = via === 'field' ? reader.external(key).name : '';
  return name ? `symbol ${name}` : `node ${index}`;
}
