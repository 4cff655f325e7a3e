import { isReferenceInOlderFiles } from '../capture/classify/class-info.js';
import { newestVersionOf } from '../capture/classify/class-versions.js';
import type { Layout } from '../capture/classify/layout.js';
import { Accessor } from '../capture/classify/properties.js';
import { haveSameSource } from '../capture/hidden/prototypes.js';
import { proxyBehind } from '../capture/hidden/proxies.js';
import { fieldsOfScope } from '../capture/hidden/scope.js';
import { decoratedKey } from '../capture/observe/tracked.js';
import { isA } from '../capture/scan/write-node.js';
import { childRef, pathOf } from '../recording/query/value-ref.js';
import { refOf } from '../recording/query/walk.js';
import { FIRST_NODE, Flag, Handle, hasShape, holdsValues, HOLE, isBinary, Kind } from '../store/format.js';
import { type Entry, Node, type NodeReader, type Value } from '../store/node-reader.js';
import type { Branch } from '../timeline/branch.js';
import type { InputFeeder } from './input-feeder.js';
import type { Divergence } from './result.js';

/**
 * Walks a recorded frame and a re-run's side by side, from the roots. An object that the re-run spawned becomes the
 * stand-in for the recorded one in the same slot; any other must be the very object that was there.
 */
export class Comparison {
  /** Whether any run has found a difference, reported or not. */
  hasDiffered = false;
  private readonly recorded: NodeReader;
  private readonly actual: NodeReader;
  /** By recorded handle, its partner in this walk; by actual handle, whether it has one. */
  private partners = new Int32Array(0);
  private taken = new Uint8Array(0);
  private readonly queue: number[] = [];
  private readonly alike = new WeakMap<Layout, Layout>();
  /** In the recording and in the re-run. */
  private firstNewIds = [0, 0];
  private first: Divergence | undefined;

  /** Without `reports`, it only finds stand-ins, as far as the two runs are still alike. */
  constructor(
    private readonly feeder: InputFeeder,
    private readonly rerun: Branch,
    private readonly reports: boolean,
  ) {
    this.recorded = feeder.view.reader;
    this.actual = rerun.tip.reader;
  }

  /** Call it before each frame's first write. */
  startFrame(): void {
    this.firstNewIds = [this.recorded.dictionary.nextId, this.actual.dictionary.nextId];
  }

  /** After a run: each node that the re-run has spawned since `startFrame`, with the recorded one that it stands in for. */
  *spawned(): Generator<[actual: number, recorded: number]> {
    const { partners, firstNewIds } = this;
    for (let ours = FIRST_NODE; ours < partners.length; ours++)
      if (this.actual.dictionary.id(partners[ours]) >= firstNewIds[1]) yield [partners[ours], ours];
  }

  /** Returns the difference nearest to the roots. */
  run(mostNodes = Infinity): Divergence | undefined {
    const { queue } = this;
    this.partners = new Int32Array(this.recorded.dictionary.rowCount);
    this.taken = new Uint8Array(this.actual.dictionary.rowCount);
    this.first = undefined;
    queue.length = 0;
    this.sameHandles(Handle.Roots, Handle.Roots);
    for (let next = 0; next < queue.length && next < mostNodes && !this.first; next++) {
      const handle = queue[next];
      if (!this.sameSlots(handle, this.partners[handle])) this.compareEntries(handle, this.partners[handle]);
    }
    return this.first;
  }

  /** The quick way, for nodes that are stored alike. */
  private sameSlots(ours: number, theirs: number): boolean {
    const a = this.recorded.dictionary;
    const b = this.actual.dictionary;
    const size = a.size(ours);
    if (!holdsValues(a.kind(ours)) || size !== b.size(theirs) || !this.sameKeys(ours, theirs)) return false;
    const start = a.position(ours);
    const otherStart = b.position(theirs);
    for (let index = 0; index < size; index++) {
      const handle = a.handleAt(start + index);
      const same =
        handle < 0
          ? Object.is(a.cells.numbers[start + index], b.cells.numbers[otherStart + index])
          : this.sameHandles(handle, b.handleAt(otherStart + index));
      if (!same) return false;
    }
    return true;
  }

  private sameKeys(ours: number, theirs: number): boolean {
    const layout = this.feeder.resolved.layoutOf(ours);
    const other = this.rerun.capture.nodes.layoutOf(theirs);
    if (layout === other || this.alike.get(layout) === other) return true;
    const isAlike =
      layout.kind === other.kind &&
      layout.keys.length === other.keys.length &&
      layout.keys.every((key, index) => key === other.keys[index]);
    if (isAlike) this.alike.set(layout, other);
    return isAlike;
  }

  private sameHandles(ours: number, theirs: number): boolean {
    if (ours < FIRST_NODE || theirs < FIRST_NODE) return ours === theirs;
    const { feeder } = this;
    const { nodes } = this.rerun.capture;
    const kind = this.recorded.dictionary.kind(ours);
    const live = nodes.values[theirs];
    if (kind === Kind.Text || kind === Kind.BigInt) return this.recorded.value(ours) === live;
    if (kind === Kind.External && nodes.policies[theirs]) return this.standsInForReference(ours, theirs);
    if (this.partners[ours] !== 0 || this.taken[theirs]) return this.partners[ours] === theirs;
    if (hasShape(kind) !== hasShape(nodes.dictionary.kind(theirs))) return false;
    const layout = hasShape(kind) ? feeder.resolved.layoutOf(ours) : undefined;
    if (layout && !this.isSameType(layout, nodes.layoutOf(theirs))) return false;
    // The rewind's own copies have no identity to keep.
    if (layout?.policy.mode !== 'copy' || kind === Kind.Cell) {
      if (!this.canSubstitute(ours, theirs, layout)) return false;
      feeder.assign(ours, live);
    }
    this.partners[ours] = theirs;
    this.taken[theirs] = 1;
    if (layout) this.queue.push(ours);
    return true;
  }

  /** An older file has its classes, Errors and RegExps by reference, and the re-run records their fields. */
  private standsInForReference(ours: number, theirs: number): boolean {
    const live = this.rerun.capture.nodes.values[theirs] as object;
    if (!isReferenceInOlderFiles(live) || !this.canSubstitute(ours, theirs, undefined)) return false;
    this.feeder.assign(ours, live);
    return true;
  }

  private isSameType(ours: Layout, theirs: Layout): boolean {
    if (ours.self || theirs.self) return canStandIn(ours.self, theirs.self);
    const isOtherPattern =
      ours.type.base === 'RegExp' && ours.viewType !== undefined && ours.viewType !== theirs.viewType;
    return !isOtherPattern && isSameClass(ours.type, theirs.type, !this.reports);
  }

  /** Whether the re-run's node may be taken for the recorded one. `layout` is undefined for what is kept by reference. */
  private canSubstitute(ours: number, theirs: number, layout: Layout | undefined): boolean {
    const { feeder, firstNewIds } = this;
    const live = this.rerun.capture.nodes.values[theirs];
    const hasLiveObject = feeder.hasLiveObject(ours);
    if (hasLiveObject && feeder.resolved.valueOf(ours) === live) return true;
    if (!layout) return hasLiveObject ? feeder.originalOf(ours) === live : canStandIn(feeder.originalOf(ours), live);
    // An immutable state that was set between updates is the original, and so are its parts that had stand-ins.
    if (layout.policy.mode === 'immutable' && feeder.originalOf(ours) === live) return true;
    const isNew = this.actual.dictionary.id(theirs) >= firstNewIds[1];
    // Play that went on from an older file gave this object its node later than the re-run did.
    if (!isNew && isReferenceInOlderFiles(live as object) && feeder.originalOf(ours) === live) return true;
    // A binding's getter may make its object afresh each time, also after an outside write has given it a live object.
    return hasLiveObject ? isNew && this.recorded.dictionary.id(ours) >= firstNewIds[0] : isNew || !this.reports;
  }

  private sameValues(ours: Value, theirs: Value): boolean {
    return ours instanceof Node && theirs instanceof Node
      ? this.sameHandles(ours.handle, theirs.handle)
      : Object.is(ours, theirs);
  }

  private compareEntries(handle: number, otherHandle: number): void {
    const { recorded, actual } = this;
    const ours = recorded.value(handle) as Node;
    const theirs = actual.value(otherHandle) as Node;
    const kind = recorded.kind(ours);
    if (isBinary(kind)) return this.compareElements(ours, theirs);
    if (kind === Kind.Cell && this.keepsOriginal(otherHandle, recorded.slotOf(ours, 0), actual.slotOf(theirs, 0)))
      return;
    if (kind === Kind.Cell) return this.report(ours, undefined, ours, theirs);
    if (kind === Kind.Date && !Object.is(recorded.time(ours), actual.time(theirs)))
      return this.report(ours, undefined, ours, theirs);

    const keyOf = ({ via, key }: Entry, isOurs: boolean): unknown => {
      if (!(key instanceof Node)) return `${via} ${typeof key} ${String(key)}`;
      return isOurs
        ? this.feeder.hasLiveObject(key.handle) && this.feeder.resolved.valueOf(key.handle)
        : this.rerun.capture.nodes.values[key.handle];
    };
    const others = entriesOf(actual, theirs);
    // A file may hold a field that has been given to `ignore` since.
    const { ignoredKeys } = this.rerun.capture.nodes.layoutOf(otherHandle);
    const mine = entriesOf(recorded, ours).filter(
      ({ entry }) => entry.via !== 'field' || !ignoredKeys.includes(entry.key as string),
    );
    mine.forEach(
      ({ entry: { key } }, index) =>
        key instanceof Node && index < others.length && this.sameValues(key, others[index].entry.key),
    );
    const unmatched = new Map(others.map((other) => [keyOf(other.entry, false), other]));
    let position = -1;
    let isInOrder = true;
    for (const { entry, mayBeLate } of mine) {
      const other = unmatched.get(keyOf(entry, true));
      unmatched.delete(keyOf(entry, true));
      const isSame = (actual: Value): boolean =>
        this.sameValues(entry.value, actual) || this.keepsOriginal(otherHandle, entry.value, actual);
      if (other ? !isSame(other.entry.value) : !mayBeLate) this.report(ours, entry, entry.value, other?.entry.value);
      if (other && !mayBeLate) isInOrder &&= position < (position = other.index);
    }
    // The code may have gained fields, or reordered them, since a file was recorded.
    const gained = this.feeder.resolved.layoutOf(handle).file?.gained;
    if (gained && kind === Kind.Object) isInOrder = true;
    for (const { entry, mayBeLate } of unmatched.values()) {
      const isGained =
        entry.via === 'field' &&
        typeof entry.key === 'string' &&
        (gained?.has(entry.key) || gained?.has(decoratedKey(entry.key)));
      if (!mayBeLate && !isGained) this.report(ours, entry, undefined, entry.value);
    }
    const isList = kind === Kind.Array || kind === Kind.Sparse;
    if (!isInOrder || (isList && recorded.length(ours) !== actual.length(theirs)))
      this.report(ours, undefined, ours, theirs);
  }

  /** A closure or a proxy that was made between updates is not made again, and its constants cannot be set to the stand-ins. */
  private keepsOriginal(owner: number, ours: Value, theirs: Value): boolean {
    const { values } = this.rerun.capture.nodes;
    const isConstant = fieldsOfScope(values[owner] as object) ?? proxyBehind(values[owner]);
    if (!(ours instanceof Node && theirs instanceof Node) || !isConstant) return false;
    return this.feeder.originalOf(ours.handle) === values[theirs.handle];
  }

  private compareElements(ours: Node, theirs: Node): void {
    const [a, b] = [this.recorded.elements(ours), this.actual.elements(theirs)];
    if (a.length !== b.length) return this.report(ours, undefined, ours, theirs);
    for (let key = 0; key < a.length; key++) {
      if (!Object.is(a[key], b[key])) return this.report(ours, { via: 'index', key, value: a[key] }, a[key], b[key]);
    }
    const isView = this.recorded.kind(ours) === Kind.View;
    const isCopy = this.feeder.resolved.layoutOf(ours.handle).policy.mode === 'copy';
    if (isView && !isCopy) this.sameValues(this.recorded.slotOf(ours, 0), this.actual.slotOf(theirs, 0));
  }

  private report(owner: Node, entry: Entry | undefined, recorded: Value, actual: Value): void {
    if (this.first || !this.feeder.resolved.layoutOf(owner.handle).policy.isCompared) return;
    this.hasDiffered = true;
    if (!this.reports) return;
    const { view } = this.feeder;
    const ref = refOf(this.recorded, owner);
    const path = pathOf(this.recorded, entry ? childRef(this.recorded, ref, entry) : ref);
    this.first = { frame: view.frame, path, recorded: view.copy(recorded), actual: this.rerun.tip.copy(actual) };
  }
}

/** `mayBeLate` marks the keys that only the rolling check finds, which it does in another tick in each run. */
function entriesOf(reader: NodeReader, node: Node): { entry: Entry; index: number; mayBeLate: boolean }[] {
  const { flags } = reader.shape(node);
  const isList = reader.kind(node) === Kind.Array || reader.kind(node) === Kind.Sparse;
  const entries = Array.from({ length: reader.entryCount(node) }, (_, index) => {
    const entry = reader.entry(node, index);
    const isField = index < flags.length && !(flags[index] & Flag.Decorated);
    return {
      entry,
      index,
      mayBeLate: isField && (isList || entry.key instanceof Node || (flags[index] & Flag.Hidden) !== 0),
    };
  });
  return entries.filter(({ entry }) => entry.value !== HOLE);
}

/** Each realm has its own built-in classes, and a file has only their names. */
function isSameClass(a: Layout['type'], b: Layout['type'], inAnyVersion: boolean): boolean {
  if (a === b || (inAnyVersion && newestVersionOf(a) === newestVersionOf(b))) return true;
  return a.isBuiltIn ? b.isBuiltIn && a.name === b.name : haveSameSource(a.prototype!, b.prototype);
}

/** A closure, symbol or host object that the re-run made is a new one, but of the same making. */
function canStandIn(original: unknown, live: unknown): boolean {
  if (original === live || typeof original !== typeof live) return original === live;
  if (typeof live === 'symbol') return live.description === (original as symbol).description;
  if (typeof live === 'function')
    return Function.prototype.toString.call(live) === Function.prototype.toString.call(original);
  return isA(live, Accessor) || Object.getPrototypeOf(live) === Object.getPrototypeOf(original);
}
