import type { Task } from '../../base/task.js';
import type { Capture } from '../../capture/capture.js';
import { classOf } from '../../capture/classify/class-info.js';
import type { Layout } from '../../capture/classify/layout.js';
import { Policy } from '../../capture/classify/policy.js';
import type { MovingView } from '../../recording/frame-view.js';
import { moveTo } from '../../recording/move-to.js';
import { FIRST_NODE, Handle, hasFields, hasShape, isBinary, isObjectKind, Kind } from '../../store/format.js';
import { type Entry, Node, NodeReader, type Value } from '../../store/node-reader.js';
import type { Settings } from '../settings.js';
import { haveSameValues, isFrozen, isWritten, matchFrozen, matchUnchanged } from './by-value.js';
import { Externals, type Sides } from './externals.js';
import { type Holders, holdersIn } from './holders.js';
import { isSmallData, Steadiness } from './steadiness.js';

const ENTRIES_PER_STEP = 1024;
/** A constant is made of at most this many objects. */
const MAX_CONSTANT_NODES = 32;

/** A matched object that has keys which its node lacks. */
export interface WiderObject {
  readonly object: object;
  readonly liveLayout: Layout;
  /** Every layout that its node has in the file. The validator fills this in. */
  readonly fileLayouts: Set<Layout>;
}

type Pair = [node: Node, partner: Node];

/** Pairs the nodes of a file's frames with the live game's: by the `names` option, by value, and by path. */
export class Matcher implements Sides {
  readonly file: NodeReader;
  readonly live: NodeReader;
  readonly values = new Map<number, unknown>();
  readonly externals: Externals;
  readonly steadiness = new Steadiness();
  /** By the file's ids. */
  readonly wider = new Map<number, WiderObject>();
  liveHolders = new Map<Node, Holders>();
  /** Nodes from this id on were made by play. */
  firstPlayedId = Infinity;
  private readonly taken = new Set<unknown>();
  private readonly rootObjects: ReadonlySet<unknown>;
  /** An object is given another class only when all that have their own class are matched. */
  private classChanges: 'none' | 'waiting' | 'allowed' = 'none';

  /** `isUnplayed` is true for a game that has run no update. */
  constructor(
    private readonly view: MovingView,
    readonly present: Capture,
    private readonly settings: Settings,
    readonly isUnplayed: boolean,
  ) {
    this.file = view.reader;
    this.live = new NodeReader(present.dictionary);
    this.externals = new Externals(this, settings.names);
    this.rootObjects = new Set([...settings.roots.values()].map((root) => root.binding ?? root.current));
  }

  /** A game that has just started is most like the first frame, but the last is the one that it will show. */
  *matchAll(): Task<void> {
    const { view } = this;
    const { ring, origin } = view.source;
    yield* this.steadiness.measure(view);
    this.liveHolders = yield* holdersIn(this.live);
    yield* moveTo(view, ring.first);
    this.firstPlayedId = origin?.firstPlayedId ?? this.file.dictionary.nextId;
    yield* this.walkFrame(false);
    if (this.isUnplayed) yield* matchUnchanged(this, this.liveHolders);
    for (const frame of new Set([ring.last, ring.first])) {
      yield* moveTo(view, frame);
      if (this.isUnplayed && frame !== ring.first) yield* matchUnchanged(this, this.liveHolders);
      yield* this.walkFrame(true);
      yield* matchFrozen(this, this.liveHolders);
    }
    if (this.classChanges === 'none') return;
    this.classChanges = 'allowed';
    yield* moveTo(view, ring.last);
    yield* this.walkFrame(true);
  }

  /** Walks the file's current frame. Without `matchesObjects` it only learns classes, functions and host objects. */
  *walkFrame(matchesObjects: boolean): Task<void> {
    const { file, live } = this;
    const seen = new Set<Node>();
    yield* this.walkFrom([[file.value(Handle.Roots), live.value(Handle.Roots)] as Pair], seen, matchesObjects);
    // A class that is known by its name may be nowhere in the live state, and its static fields need matches too.
    for (let handle = FIRST_NODE; handle < file.dictionary.rowCount; handle++) {
      const node = isObjectKind(file.dictionary.kind(handle)) ? (file.value(handle) as Node) : undefined;
      const partner = node && !seen.has(node) && this.takeClass(node);
      if (partner) yield* this.walkFrom([[node, partner]], seen, matchesObjects);
    }
  }

  /** Matches the node of a class's static fields with the class, if that is known. Returns the live node. */
  takeClass(node: Node): Node | undefined {
    const { self, root } = this.file.shape(node);
    const type = self && (this.values.get(self.id) ?? this.externals.identify(this.file.external(self)));
    if (typeof type !== 'function') return undefined;
    const policy = this.settings.roots.get(root ?? '')?.policy ?? new Policy('scan');
    const partner = this.live.value(this.present.nodes.objects.get(type) ?? this.present.include(type, policy)) as Node;
    this.values.set(self!.id, type);
    if (!this.values.has(node.id)) this.assign(node, partner);
    return partner;
  }

  private *walkFrom(queue: Pair[], seen: Set<Node>, matchesObjects: boolean): Task<void> {
    const { file } = this;
    for (const [node, candidate] of queue) {
      if (file.kind(node) === Kind.External) this.externals.matchAtPath(node, candidate);
      if (!hasShape(file.kind(node)) || seen.has(node)) continue;
      const partner = this.partnerOf(node) ?? candidate;
      if (!this.fits(node, partner, !matchesObjects)) continue;
      seen.add(node);
      if (matchesObjects && !this.takeClass(node) && !this.take(node, partner)) continue;
      yield* this.pairChildren(node, partner, queue);
    }
  }

  /** The live node of an object that is matched already, or that has a given name. */
  partnerOf(node: Node): Node | undefined {
    const { givenName } = this.file.shape(node);
    const object =
      this.values.get(node.id) ?? (givenName === undefined ? undefined : this.externals.byGivenName.get(givenName));
    const handle = this.present.nodes.objects.get(object as object);
    return handle === undefined ? undefined : (this.live.value(handle) as Node);
  }

  isTaken(partner: Node): boolean {
    return this.taken.has(this.liveObject(partner));
  }

  isRoot(object: unknown): boolean {
    return this.rootObjects.has(object);
  }

  /**
   * Matches a node with a live object that will need no write, and what the node holds with what the object holds.
   * With `frozen`, only frozen objects must be equal. With `data`, all must be, and be plain data. It matches all or none.
   */
  takeEqual(node: Node, partner: Node, rule: 'frozen' | 'data'): boolean {
    const { file, live } = this;
    const partners = new Map([[node, partner]]);
    const used = new Set([partner]);
    for (const [ours, theirs] of partners) {
      const external = file.kind(ours) === Kind.External ? ours : file.selfOf(ours);
      if (external) {
        if (this.externals.matchAtPath(external, theirs)) continue;
        return false;
      }
      if (!this.isAvailable(ours, theirs)) return false;
      if (this.values.has(ours.id) || (rule === 'frozen' && !isFrozen(live, theirs))) continue;
      if (rule === 'data' && (partners.size > MAX_CONSTANT_NODES || !this.isPlainData(theirs))) return false;
      if (!this.areLockedAlike(ours, theirs) || !haveSameValues(file, ours, live, theirs)) return false;
      for (let index = 0; index < file.entryCount(ours); index++) {
        const [child, liveChild] = [file.entry(ours, index).value, live.entry(theirs, index).value as Node];
        if (!(child instanceof Node) || partners.get(child) === liveChild) continue;
        if (partners.has(child) || used.has(liveChild)) return false;
        partners.set(child, liveChild);
        used.add(liveChild);
      }
    }
    for (const [ours, theirs] of partners) if (hasShape(file.kind(ours))) this.assign(ours, theirs);
    return true;
  }

  private liveObject(partner: Node): object {
    return this.present.nodes.values[partner.handle] as object;
  }

  private fits(node: Node, partner: Node, isFirstPass: boolean): boolean {
    const { file, live } = this;
    if (familyOf(file.kind(node)) !== familyOf(live.kind(partner))) return false;
    const [ours, theirs] = [file.shape(node), live.shape(partner)];
    if (theirs.givenName !== undefined && ours.givenName !== undefined && ours.givenName !== theirs.givenName)
      return false;
    if (ours.self) return this.externals.matchAtPath(ours.self, partner);
    // Neither a class's identity nor a RegExp's pattern can be written.
    if (theirs.self || (!isBinary(file.kind(node)) && (ours.viewType ?? theirs.viewType) !== theirs.viewType))
      return false;
    return this.externals.matchClass(ours, theirs, isFirstPass) || this.hasChangedClass(node, partner);
  }

  /** Whether both games set up an object of one class at this path, and play has since changed its prototype in either. */
  private hasChangedClass(node: Node, partner: Node): boolean {
    const { file, settings } = this;
    const object = this.liveObject(partner);
    const site = settings.setup.siteOf(object);
    if (
      node.id >= this.firstPlayedId ||
      !site ||
      site.includes('*') ||
      this.liveHolders.get(partner)?.site !== `.${site}`
    )
      return false;
    const recordedName = this.view.source.origin?.setup.get(site)?.className ?? file.className(node);
    const { prototype } = file.shape(node);
    const hasPrivate = classOf(object).hasPrivate || (prototype !== null && file.external(prototype).detail === true);
    if (hasPrivate || recordedName !== settings.setup.all.get(site)?.className) return false;
    if (this.classChanges === 'allowed' || this.isRoot(object)) return true;
    this.classChanges = 'waiting';
    return false;
  }

  /** Whether the two are matched with each other, or could be. */
  private isAvailable(node: Node, partner: Node): boolean {
    if (this.values.has(node.id)) return this.values.get(node.id) === this.liveObject(partner);
    if (this.isTaken(partner) || !this.fits(node, partner, false) || !isWritten(this.file, node)) return false;
    return (
      (this.partnerOf(node) ?? partner) === partner &&
      (!isBinary(this.file.kind(node)) || this.sameBytes(node, partner))
    );
  }

  /** Older files do not show that an array or an empty object is frozen. */
  private areLockedAlike(node: Node, partner: Node): boolean {
    const isUnknown = !this.view.source.origin && this.file.fieldCount(node) === 0;
    return (
      isUnknown || isFrozen(this.file, node) === isFrozen(this.live, partner) || this.isRoot(this.liveObject(partner))
    );
  }

  /** Returns whether the walk goes on into the node's children. */
  private take(node: Node, partner: Node): boolean {
    const { file, live } = this;
    const object = this.liveObject(partner);
    if (this.values.has(node.id)) return this.values.get(node.id) === object;
    if (!isWritten(file, node)) return true;
    if (this.taken.has(object)) return false;
    if (isFrozen(live, partner)) return this.takeEqual(node, partner, 'frozen');
    if (isBinary(file.kind(node)) && !this.sameBytes(node, partner)) return false;
    if (this.mayBeOtherConstant(node, partner)) return false;
    // Freezing the game's own object could not be undone, and a sealed object can take no new key.
    if (this.isRoot(object) || (!isFrozen(file, node) && this.hasRoomFor(node, partner))) this.assign(node, partner);
    return true;
  }

  private assign(node: Node, partner: Node): void {
    const object = this.liveObject(partner);
    this.values.set(node.id, object);
    this.taken.add(object);
    const liveLayout = this.present.nodes.layoutOf(partner.handle);
    const { keys } = this.file.shape(node);
    const isWider = liveLayout.keys.some((key, index) => key !== keys[index] && !keys.includes(key as string));
    if (isWider && liveLayout.kind === Kind.Object)
      this.wider.set(node.id, { object, liveLayout, fileLayouts: new Set() });
  }

  /** Whether a live object has a name that the node lacks, or comes from the setup while the node took its place in play. */
  private mayBeOtherConstant(node: Node, partner: Node): boolean {
    const { file, live, steadiness } = this;
    const object = this.liveObject(partner);
    if (file.shape(node).givenName !== undefined) return false;
    if (live.shape(partner).givenName !== undefined)
      return !haveSameValues(file, node, live, partner) || (steadiness.hasChanged(node.id) && !this.isRoot(object));
    if (node.id < this.firstPlayedId || !steadiness.isSteady(node.id) || this.isRoot(object)) return false;
    const isFromSetup = this.isUnplayed || this.settings.setup.siteOf(object) !== undefined;
    return isFromSetup && this.holdsOnlyData(partner) && !this.takeEqual(node, partner, 'data');
  }

  /** Whether a rebuilt object would be as good as this live one: it has no hidden or ignored state. */
  private isPlainData(partner: Node): boolean {
    const { live } = this;
    if (!isSmallData(live.dictionary, partner.handle)) return false;
    const { isOrdinary, type } = this.present.nodes.layoutOf(partner.handle);
    return (isOrdinary || isFrozen(live, partner)) && !type.hasPrivate;
  }

  private holdsOnlyData(partner: Node): boolean {
    const nodes = new Set([partner]);
    for (const node of nodes) {
      if (this.live.kind(node) === Kind.External || this.live.selfOf(node)) continue;
      if (nodes.size > MAX_CONSTANT_NODES || !this.isPlainData(node)) return false;
      for (const { value } of entriesOf(this.live, node)) if (value instanceof Node) nodes.add(value);
    }
    return true;
  }

  private hasRoomFor(node: Node, partner: Node): boolean {
    const { lock, keys } = this.live.shape(partner);
    return !lock || this.file.shape(node).keys.every((key) => key instanceof Node || keys.includes(key));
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

  private *pairChildren(node: Node, partner: Node, queue: Pair[]): Task<void> {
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
}

/** The kinds that one object can move between. */
export function familyOf(kind: Kind): Kind {
  return kind === Kind.Table ? Kind.Object : kind === Kind.Sparse ? Kind.Array : kind;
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
