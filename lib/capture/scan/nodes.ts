import { isOwn } from '../../base/own-objects.js';
import { rewrittenCode } from '../../base/rewritten.js';
import type { Dictionary } from '../../store/dictionary.js';
import { BOXED, BOXED_PROXY, CONSTANTS, Handle, HOLE } from '../../store/format.js';
import type { FrameWriter } from '../../store/frame-writer.js';
import { IntStack } from '../../store/int-stack.js';
import { classOf, isClass, kindOf } from '../classify/class-info.js';
import type { Layout } from '../classify/layout.js';
import type { Policy } from '../classify/policy.js';
import { isClosure } from '../hidden/hidden-fields.js';
import { proxyBehind, standInFor } from '../hidden/proxies.js';
import { fieldsOfScope } from '../hidden/scope.js';
import { proxyOf, rawOf } from '../observe/proxy.js';
import { Root } from '../root.js';
import { releaseSource } from './hidden-memory.js';
import { Leaves } from './leaves.js';
import type { Mirror } from './mirror.js';
import { RefCounts } from './ref-counts.js';

/** Ties live values to handles, and turns a live value into a slot. */
export class Nodes {
  /** By handle: the object, text, Layout or other live value that it stands for. */
  readonly values: unknown[] = [...CONSTANTS];
  /** By handle: the policy that an object was reached under. A leaf has none. */
  readonly policies: (Policy | undefined)[] = CONSTANTS.map(() => undefined);
  readonly refCounts: RefCounts;
  readonly dictionary: Dictionary;
  /** Nodes that are new or may have a new layout. They are handled once the quick comparisons are done. */
  readonly toReclassify = new IntStack();
  /** New roots wait their turn, so that the first root to reach an object is the one that fixes its options. */
  readonly rootsToReclassify = new IntStack();
  readonly objects = new Map<object, number>();
  readonly leaves = new Leaves();
  /** By handle, a copy of each long list of objects as it was last recorded. */
  readonly mirrors = new Map<number, Mirror>();
  /** The functions that have been given as roots. */
  readonly rootFunctions = new WeakSet<object>();
  /** What is left of `KEY_BUDGET` in this scan. */
  keyBudget = 0;
  /** How many shapes and values kept by reference have been written. New code joins the state only with one of those. */
  descriptions = 0;
  /** The high word for the handle that `resolve` returned last. */
  private tag = BOXED;

  constructor(readonly writer: FrameWriter) {
    this.dictionary = writer.dictionary;
    this.refCounts = new RefCounts(this.dictionary);
  }

  layoutOf(handle: number): Layout {
    return this.values[this.dictionary.shape(handle)] as Layout;
  }

  /** Whether a slot holds exactly this value. */
  holds(position: number, value: unknown): boolean {
    const { words, numbers } = this.dictionary.cells;
    const high = words[position * 2 + 1];
    if (high === BOXED) {
      const stored = this.values[words[position * 2]];
      return stored === value || (stored !== stored && value !== value);
    }
    if (typeof value === 'number') return value === numbers[position] && (value !== 0 || high < 0 === 1 / value < 0);
    if (high !== BOXED_PROXY || value === undefined) return false;
    const stored = this.values[words[position * 2]];
    return proxyOf(stored) === value || proxyBehind(stored) === value;
  }

  /** Records a slot's value if it has changed. */
  update(parent: number, position: number, value: unknown, policy: Policy): void {
    if (this.holds(position, value)) return;
    const old = this.dictionary.handleAt(position);
    if (typeof value === 'number' && value === value) this.writer.setNumber(parent, position, value);
    else {
      const handle = this.resolve(parent, value, policy);
      this.refCounts.link(parent, handle);
      this.writer.setHandle(parent, position, handle, this.tag);
    }
    this.refCounts.unlink(parent, old);
  }

  /** Fills a slot of a node that is being written. */
  fill(parent: number, position: number, value: unknown, policy: Policy): void {
    if (typeof value === 'number' && value === value) this.dictionary.cells.numbers[position] = value;
    else this.fillWith(parent, position, this.resolve(parent, value, policy), this.tag);
  }

  fillWith(parent: number, position: number, handle: number, tag = BOXED): void {
    this.refCounts.link(parent, handle);
    this.dictionary.box(position, handle, tag);
  }

  /** The handle of a value that is never entered. */
  leaf(parent: number, value: unknown): number {
    return this.leaves.get(value) ?? this.addNode(parent, value, undefined);
  }

  /** The handle of an object that is entered, whatever it is. */
  enter(parent: number, object: object, policy: Policy): number {
    const handle = this.objects.get(object);
    return handle === undefined ? this.addNode(parent, object, policy) : this.revisit(handle, policy);
  }

  register(handle: number, value: unknown, policy: Policy | undefined): void {
    this.values[handle] = value;
    this.policies[handle] = policy;
    if (policy) this.objects.set(value as object, handle);
    else this.leaves.add(value, handle);
  }

  forget(handle: number): void {
    if (this.policies[handle]) this.objects.delete(this.values[handle] as object);
    else this.leaves.delete(this.values[handle]);
    this.values[handle] = this.policies[handle] = undefined;
  }

  /** Does what `forget` and `register` do, for a new object that takes over an old one's policy. */
  replace(old: number, handle: number, object: object): void {
    const { values, policies, objects } = this;
    objects.delete(values[old] as object);
    objects.set(object, handle);
    values[handle] = object;
    policies[handle] = policies[old];
    values[old] = policies[old] = undefined;
  }

  private resolve(parent: number, value: unknown, policy: Policy): number {
    this.tag = BOXED;
    if (typeof value !== 'object' && typeof value !== 'function') {
      if (typeof value === 'boolean') return value ? Handle.True : Handle.False;
      if (typeof value === 'number') return Handle.NaN;
      if (value === undefined) return Handle.Undefined;
      if (typeof value === 'string') releaseSource(value);
      return value === HOLE ? Handle.Hole : this.leaf(parent, value);
    }
    if (value === null) return Handle.Null;
    const standIn = standInFor(value);
    const object = standIn ?? rawOf(value);
    const known = this.objects.get(object);
    let handle: number;
    if (typeof object === 'function' && this.isRootValue(parent)) this.addRootFunction(object, known, policy);
    if (known !== undefined) handle = this.revisit(known, policy);
    else if (this.isRootValue(parent)) handle = this.addNode(parent, object, policy);
    else {
      const asked = standIn ? value : object;
      const own = isEnterable(object, policy) ? policy.for(asked) : undefined;
      if (!own || own.opaque?.(asked)) return this.leaf(parent, value);
      handle = this.addNode(parent, object, policy.mode === 'scan' ? own.scanned : own);
    }
    if (object !== value) this.tag = BOXED_PROXY;
    return handle;
  }

  /** A class that another root has reached already takes this root's options from now on. */
  private addRootFunction(root: object, known: number | undefined, policy: Policy): void {
    if (this.rootFunctions.has(root)) return;
    this.rootFunctions.add(root);
    if (known === undefined) return;
    this.policies[known] = policy;
    this.toReclassify.push(known);
  }

  private isRootValue(parent: number): boolean {
    if (this.refCounts.ownerOf(parent) !== Handle.Roots) return false;
    const root = this.values[parent];
    return root instanceof Root && !root.binding;
  }

  private addNode(parent: number, value: unknown, policy: Policy | undefined): number {
    const handle = this.writer.reserve(parent);
    const isRoot = parent === Handle.Roots && value instanceof Root;
    this.register(handle, value, isRoot ? value.policy : policy);
    this.refCounts.add(handle, parent);
    // A scope waits as a root does, so that what the game's own roots reach directly keeps their options.
    const waits = isRoot || (policy !== undefined && rewrittenCode() !== undefined && fieldsOfScope(value as object));
    (waits ? this.rootsToReclassify : this.toReclassify).push(handle);
    return handle;
  }

  /** What a scanned object refers to can be written through that reference, so it is scanned too. */
  private revisit(handle: number, policy: Policy): number {
    const own = this.policies[handle]!;
    if (policy.mode === 'scan' && own.scanned !== own && !(this.values[handle] instanceof Root)) {
      this.policies[handle] = own.scanned;
      this.toReclassify.push(handle);
    }
    return handle;
  }
}

export function isEnterable(object: object, { mode }: Policy): boolean {
  try {
    // The other modes would never compare its static fields.
    if (typeof object === 'function')
      return (mode === 'scan' || mode === 'watch') && (isClass(object) || isClosure(object));
    if (rewrittenCode() && isOwn(object)) return false;
    return kindOf(object, classOf(object)) !== undefined;
  } catch {
    // A revoked proxy, or a window of another origin.
    return false;
  }
}
