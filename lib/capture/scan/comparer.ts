import { rewrittenCode } from '../../base/rewritten.js';
import type { Dictionary } from '../../store/dictionary.js';
import { Handle, isBinary, Kind } from '../../store/format.js';
import { byteLengthOf } from '../classify/byte-range.js';
import type { Layout } from '../classify/layout.js';
import { COPIES } from '../copy.js';
import { Variable } from '../hidden/variable.js';
import { watchedFor } from '../observe/proxy.js';
import type { TrackedValue } from '../observe/tracked.js';
import { type Watch, WriteLog } from '../observe/write-log.js';
import { ByteComparer } from './compare-bytes.js';
import { compareFields } from './compare-fields.js';
import { compareMembers, KEY_BUDGET } from './compare-members.js';
import { scanFor } from './generate-scan.js';
import { Group, type Groups } from './group.js';
import { hasNewGetter } from './new-getters.js';
import type { Nodes } from './nodes.js';
import type { ReplacementFastPath } from './replacement-fast-path.js';
import { skipFor } from './skip-unchanged.js';
import { policyBelow } from './write-node.js';

/** The quick part of a scan: it records the slots that changed, and queues the objects that no longer fit their layouts. */
export class Comparer {
  private readonly dictionary: Dictionary;
  private readonly writes = new WriteLog();
  private readonly byteComparers = new Map<number, ByteComparer>();
  private checksAllKeys = false;
  private weakKeyChanges = rewrittenCode()?.keyChanges ?? 0;
  /** Set for one scan. */
  checksGetters = false;
  /** One written object, in the form that a generated scan takes. */
  private written: Group | undefined;

  constructor(
    private readonly nodes: Nodes,
    private readonly groups: Groups,
    private readonly replacements: ReplacementFastPath,
  ) {
    this.dictionary = nodes.dictionary;
  }

  /** Starts comparing an object whose node is written: in each scan, or whenever it reports a write. */
  attach(handle: number, object: object, layout: Layout): void {
    const { kind, policy } = layout;
    const watched =
      kind === Kind.Cell
        ? !(object instanceof Variable) && (object as TrackedValue)
        : policy.mode === 'watch' && watchedFor(object, policy);
    const position = this.dictionary.position(handle);
    if (watched) this.writes.watch(handle, watched, kind === Kind.Cell ? position : -1);
    else if (!policy.takesAsConstant(kind)) this.groups.add(handle, object, layout, position);
  }

  detach(handle: number): void {
    this.groups.remove(handle);
    this.writes.unwatch(handle);
    const kind = this.dictionary.kind(handle);
    if (kind === Kind.Array) this.nodes.mirrors.delete(handle);
    else if (isBinary(kind)) this.byteComparers.delete(handle);
  }

  markAllDirty(checksAllKeys: boolean): void {
    this.writes.markAll(checksAllKeys);
    this.checksAllKeys ||= checksAllKeys;
  }

  dispose(): void {
    this.writes.dispose();
  }

  compareAll(withNotes: boolean): void {
    const { writes } = this;
    const { all } = this.groups;
    this.nodes.keyBudget = KEY_BUDGET;
    if (this.checksGetters) this.setAsideNewGetters();
    if (this.checksAllKeys) this.reclassifyAll();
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

  /** An object that joins or leaves a WeakMap of rewritten code gains or loses a field that no comparison shows. */
  followWeakKeys(): void {
    const { nodes } = this;
    const code = rewrittenCode();
    if (!code || code.keyChanges === this.weakKeyChanges) return;
    const keys = code.changedKeys(this.weakKeyChanges) ?? nodes.objects.keys();
    this.weakKeyChanges = code.keyChanges;
    for (const key of keys) if (nodes.objects.has(key)) nodes.toReclassify.push(nodes.objects.get(key)!);
  }

  /** Such objects leave their groups until they have been reclassified. */
  private setAsideNewGetters(): void {
    const { groups, nodes } = this;
    this.checksGetters = false;
    const found: number[] = [];
    for (const { objects, handles, layout } of groups.all) {
      for (let row = 0; row < objects.length; row++)
        if (hasNewGetter(objects[row], layout)) found.push(handles.items[row]);
    }
    for (const handle of found) {
      groups.remove(handle);
      nodes.toReclassify.push(handle);
    }
  }

  private reclassifyAll(): void {
    this.checksAllKeys = false;
    for (const { handles } of this.groups.all) {
      for (let row = 0; row < handles.length; row++) this.nodes.toReclassify.push(handles.items[row]);
    }
  }

  private compareWritten(watch: Watch): void {
    const { nodes } = this;
    const { handle, position, reshaped } = watch;
    watch.isQueued = watch.reshaped = false;
    // A number needs nothing from the node's row or layout, which are seldom in the cache.
    const value = position < 0 ? undefined : (watch.watched as TrackedValue).current;
    if (typeof value === 'number') {
      if (!nodes.writer.followNumber(position, value)) nodes.update(handle, position, value, COPIES);
    } else if (reshaped || !this.compareOne(handle, nodes.layoutOf(handle))) nodes.toReclassify.push(handle);
  }

  private compareOne(handle: number, layout: Layout): boolean {
    const scan = layout.kind === Kind.Object ? scanFor(layout, 1) : undefined;
    if (!scan) return this.compare(handle, layout);
    const rows = (this.written ??= new Group(layout, -1));
    rows.objects[0] = this.nodes.values[handle] as object;
    rows.handles.items[0] = handle;
    rows.positions.items[0] = this.dictionary.position(handle);
    scan(rows, this.nodes, this.replacements);
    rows.objects[0] = rows;
    return true;
  }

  private compareGroup(group: Group): void {
    const { layout, handles } = group;
    const scan = layout.kind === Kind.Object ? scanFor(layout, handles.length) : undefined;
    if (scan) return scan(group, this.nodes, this.replacements);
    const skip = skipFor(layout);
    for (let row = 0; row < handles.length; row++) {
      if (skip && (row = skip(this.nodes, group, row)) === handles.length) break;
      if (!this.compare(handles.items[row], layout)) this.nodes.toReclassify.push(handles.items[row]);
    }
  }

  /** Returns false if the object no longer fits its layout. */
  compare(handle: number, layout: Layout): boolean {
    const { nodes } = this;
    const object = nodes.values[handle] as object;
    const { kind } = layout;
    if (kind === Kind.Cell) {
      nodes.update(
        handle,
        this.dictionary.position(handle),
        (object as TrackedValue).current,
        policyBelow(object, layout),
      );
      return true;
    }
    if (isBinary(kind)) return this.compareBytes(handle, object, kind);
    // Members first: a splice must not follow a changed number.
    if (kind !== Kind.Object && !compareMembers(nodes, handle, object, layout)) return false;
    return handle === Handle.Roots || layout.policy.mode === 'fixed' || compareFields(nodes, handle, object, layout);
  }

  private compareBytes(handle: number, object: object, kind: Kind): boolean {
    const { dictionary } = this;
    const header = dictionary.slots(handle);
    const storedLength = dictionary.cells.numbers[dictionary.position(handle) + header - 1];
    if (dictionary.size(handle) === header) return byteLengthOf(object) === storedLength;
    let comparer = this.byteComparers.get(handle);
    if (!comparer) this.byteComparers.set(handle, (comparer = new ByteComparer(object, kind)));
    if (!comparer.fits(object, storedLength)) return false;
    comparer.compare(this.nodes.writer, handle);
    return true;
  }
}
