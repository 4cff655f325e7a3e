import { isObject } from '../base/check.js';
import { rewrittenCode } from '../base/rewritten.js';
import { TickbackError } from '../base/errors.js';
import { formatPath, parsePath, type Path, type Segment } from '../base/path.js';
import { type Leaf, readFrom, type Reading, resolveFrom } from '../base/walker.js';
import { Policy } from '../capture/classify/policy.js';
import { proxyFor, proxyOf } from '../capture/observe/proxy.js';
import { Root } from '../capture/root.js';
import type { Rewind } from '../rewind/api.js';
import { refuse } from '../rewind/disabled.js';
import { type Internals, internalsOf } from '../rewind/internals.js';
import { Builder, type ClassFinder } from './builder.js';
import { Drafts, isImmutable } from './drafts.js';
import { dealValues, parseFormula, type Scope } from './formula.js';
import { planInsert } from './insert.js';
import { Data, type Json, toJson } from './json.js';
import { LiveReader, type LiveRef } from './live-reader.js';
import { type Edit, EditPlanner, freshCopy } from './planner.js';
import { NodeRegistry } from './registry.js';

export type Method = (...args: never[]) => unknown;

const MAX_DESCRIPTION = 500;
const SCAN = new Policy('scan');
const AXES: readonly unknown[] = ['x', 'y', 'z', 'w'];

/** Reads and edits the game's live objects by path, so that every edit is recorded. A refused edit changes nothing. */
export class LiveState implements Scope {
  readonly reader: LiveReader;
  readonly planner: EditPlanner;
  readonly builder: Builder;
  readonly registry: NodeRegistry;
  /** Names the next change as an event on the timeline. */
  description: string | undefined;
  private readonly internals: Internals | undefined;
  private readonly models = new Map<string, LiveRef>();
  private readonly extras = new Map<string, Root>();

  constructor(rewind: Rewind, caller = 'LiveState') {
    this.internals = internalsOf(rewind, caller);
    this.registry = new NodeRegistry(this.internals?.nodes);
    this.reader = new LiveReader(this.registry);
    this.planner = new EditPlanner(this.reader);
    this.builder = new Builder(this.reader, this.planner, this.findClass);
  }

  /** Sets all that a path reaches from text: a literal, JSON, another path, or arithmetic on them. */
  set(path: string, text: string): void {
    const target = parsePath(path);
    const formula = parseFormula(text, this, { target });
    const refs = this.find(target);
    const valueFor = dealValues(formula, refs.length);
    this.apply(refs.flatMap((ref) => this.planSet(ref, valueFor(ref))));
  }

  /**
   * Adds a member to a collection. It is modelled on the one at `like`, or else the last, so `text` may give only some fields, or be left out.
   * `key` is a position in an array (default: the end), or the key in a Map or an object.
   */
  insert(path: string, text?: string, key?: string | number, like?: string): void {
    const [model] = like ? this.find(parsePath(like)) : [];
    this.apply(this.find(parsePath(path)).map((ref) => planInsert(this, ref, text?.trim() ?? '', key, model)));
  }

  /** Takes members out of their array, Map or Set, or fields out of their object. */
  remove(...paths: string[]): void {
    this.apply(this.planner.remove(paths.flatMap((path) => this.find(parsePath(path)))));
  }

  /** The game's roots, then the extra ones. */
  rootNames(): string[] {
    return [...new Set([...(this.internals?.roots().keys() ?? []), ...this.extras.keys()])];
  }

  /** Makes an object reachable that is not recorded, such as a tool's settings. A root of the game's hides it. */
  expose(name: string, object: object): () => void {
    const root = new Root(name, object, SCAN);
    this.extras.set(name, root);
    return (): void => void (this.extras.get(name) === root && this.extras.delete(name));
  }

  isExtra(name = ''): boolean {
    return this.extras.has(name) && !this.internals?.roots().has(name);
  }

  /** Where a path leads: perhaps nowhere, and to several values only through a `*`. Gives at most `limit` refs. */
  resolve(path: Path, limit = Infinity): LiveRef[] {
    return resolveFrom(this.reader, this.start(path[0]), path, limit);
  }

  /** A ref for a value that no path leads to, such as a method's result, so that the reader can read it. */
  refFor(value: unknown): LiveRef {
    return this.reader.refOf(value, { slot: 'node', key: 0, policy: SCAN, root: undefined });
  }

  /** As `resolve`, but a path that leads nowhere is an error. */
  find(path: Path, limit?: number): LiveRef[] {
    const refs = this.resolve(path, limit);
    if (refs.length > 0) return refs;
    this.checkEnabled();
    const text = formatPath(path);
    const message = `The game has no ${text} now. Check the path; what is ignored or opaque cannot be reached.`;
    throw new TickbackError('PATH_NOT_FOUND', message, { path: text });
  }

  checkEnabled(): void {
    if (!this.internals) refuse();
  }

  knows(path: Path): boolean {
    return this.start(path[0]).length > 0;
  }

  readonly read = (path: Path): Reading<Leaf> => {
    this.find(path, 1);
    return this.readingOf(path);
  };

  /** As `read`, but a path that leads nowhere is no error. */
  readingOf(path: Path): Reading<Leaf> {
    return readFrom(this.reader, this.start(path[0]), path, (ref) => ({ value: this.valueAt(ref) }));
  }

  /** The value as the game's own code would get it, to store elsewhere or to call a method on. */
  valueAt(ref: LiveRef): unknown {
    const { value, policy, kind } = ref;
    if (ref.slot === 'getter') this.planner.refuse(ref, 'is a getter, which is never run. Use the field behind it.');
    if (kind && policy.mode === 'copy') return freshCopy(value);
    return kind && policy.mode === 'watch'
      ? proxyFor(value as object, policy, true)
      : (proxyOf(value) ?? rewrittenCode()?.firstProxyOf(value as object) ?? value);
  }

  /** `value` is a live value to refer to, or Data to write into what is there. */
  planSet(ref: LiveRef, value: unknown): Edit[] {
    if (value instanceof Data) return this.builder.fill(ref, value.json);
    // A vector is copied, since two entities that shared one position would always move together.
    const parts = isObject(value) && this.isVector(ref) ? this.refFor(value) : undefined;
    if (!parts || !this.isVector(parts)) return [this.planner.set(ref, value)];
    return this.reader.fields(parts).flatMap((part) => {
      const targets = this.reader.follow(ref, this.reader.segmentTo(part));
      return targets.map((target) => this.planner.set(target, part.value));
    });
  }

  /**
   * Calls a method as the game would, so that a proxy sees its writes and a binding hears of them.
   * `method` is a function that a field holds, or the name of one that the class gives.
   */
  invoke(owner: LiveRef, method: Method | string, args: readonly unknown[]): unknown {
    const isCopy = owner.policy.mode === 'copy';
    const isStandIn = isCopy || isImmutable(owner);
    // A store's action is a closure that sets the real state, and handing a copy back would undo that.
    if (isStandIn && typeof method !== 'string')
      return this.change(() => Reflect.apply(method, this.valueAt(owner), args));
    let result: unknown;
    const run = (object: object): void => {
      const self = (isStandIn ? object : this.valueAt(owner)) as Record<string, Method>;
      result = Reflect.apply(
        typeof method === 'string' ? self[method] : method,
        self,
        isCopy ? args.map(freshCopy) : args,
      );
    };
    this.apply([{ ref: owner, run }]);
    return result;
  }

  /** Remembers one instance of each class that it meets, so that the JSON can be loaded when the game has none left. */
  toJson(ref: LiveRef): Json {
    return toJson(this.reader, ref, (name, instance) => this.models.set(name, instance));
  }

  apply(edits: readonly Edit[]): void {
    const starts = new Map<Root | undefined, LiveRef>();
    for (let { ref } of edits) {
      while (ref.parent) ref = ref.parent;
      starts.set(ref.root, ref);
    }
    const extras = [...this.extras.values()].filter((root) => starts.has(root));
    const write = (): void => {
      const drafts = new Drafts();
      const owners = edits.map(({ ref }) => drafts.of(ref));
      edits.forEach((edit, index) => edit.run(owners[index]));
      for (const start of starts.values()) handBack(start, drafts);
    };
    if (starts.size > extras.length) this.change(write);
    else write();
  }

  /** Runs code that may write to the state, and has its writes recorded and, in a pause, drawn. */
  change<T>(action: () => T): T {
    const text = this.description?.slice(0, MAX_DESCRIPTION);
    this.description = undefined;
    return this.internals ? this.internals.edit(action, text) : action();
  }

  /** Runs an edit under a name, which its event on the timeline gets. A refusal names a path as `nameOf` does. */
  describing<T>(description: string, edit: () => T): T {
    this.description = description;
    try {
      return edit();
    } catch (error) {
      if (!(error instanceof TickbackError) || !error.path?.startsWith('#')) throw error;
      const path = this.fromRoot(error.path);
      throw new TickbackError(
        error.code,
        error.message.replaceAll(error.path, () => path),
        { path },
      );
    } finally {
      this.description = undefined;
    }
  }

  /** A path as a person knows it: from a root, with no ids. */
  nameOf(path: string): string {
    const refs = path.includes('#') ? this.resolve(parsePath(path), 2) : [];
    return refs.length === 1 ? this.fromRoot(this.reader.pathOf(refs[0])) : path;
  }

  private fromRoot(path: string): string {
    return path.replace(/^#(\d+)/, (anchor, id: string) => this.registry.node(Number(id))?.path() || anchor);
  }

  private isVector(ref: LiveRef): boolean {
    const fields = ref.kind === 'object' ? this.reader.fields(ref) : [];
    return fields.length > 1 && fields.every(({ key, value }) => typeof value === 'number' && AXES.includes(key));
  }

  private start(segment: Segment): LiveRef[] {
    const table = this.internals?.roots();
    if (segment.type === 'all') return [...(table?.values() ?? [])].map((root) => this.rootRef(root));
    if (segment.type === 'node') return this.nodeRefs(segment.id);
    const name = segment.type === 'name' ? segment.name : segment.key;
    const root = typeof name === 'string' ? (table?.get(name) ?? this.extras.get(name)) : undefined;
    return root ? [this.rootRef(root)] : [];
  }

  private rootRef(root: Root): LiveRef {
    const value = root.binding ? root.binding.sample() : root.current;
    return this.reader.refOf(value, { slot: 'root', key: root.name, policy: root.policy, root });
  }

  /** An edit under a binding must reach its setter, so there the way from the root is looked up. */
  private nodeRefs(id: number): LiveRef[] {
    const node = this.registry.node(id);
    if (!node) return [];
    const isCopy = node.policy.mode === 'copy';
    const path = [...this.internals!.roots().values()].some(({ binding }) => binding) ? node.path() : '';
    const [named] = path && !path.startsWith('#') ? this.resolve(parsePath(path)) : [];
    if (named?.root?.binding && (isCopy || named.value === node.value)) return [named];
    if (isCopy) return [];
    return this.reader.reachable(node.value, { slot: 'node', key: id, policy: node.policy, root: undefined });
  }

  private readonly findClass: ClassFinder = (name) => {
    const instance = this.models.get(name)?.value ?? this.registry.instanceOf(name);
    if (instance) return { like: this.refFor(instance), prototype: Object.getPrototypeOf(instance) as object };
    const prototype = this.registry.prototypeOf(name);
    return prototype && { prototype };
  };
}

/** A binding's setter hears of an edit inside its value. An immutable state and a copy are given to it anew. */
function handBack(start: LiveRef, drafts: Drafts): void {
  const binding = start.root?.binding;
  const draft = drafts.finish(start.value);
  if (!binding || !start.kind) return;
  if (draft) binding.set(draft);
  else if (!isImmutable(start)) binding.set(binding.isCopy ? freshCopy(start.value) : binding.sample());
}
