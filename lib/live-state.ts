import type { Rewind } from './api.js';
import { isObject } from './base/check.js';
import { TickbackError } from './base/errors.js';
import { formatPath, parsePath, type Path, type Step } from './base/path.js';
import { ownValue } from './capture/class-info.js';
import type { Layout } from './capture/layout.js';
import { Policy } from './capture/policy.js';
import { proxyFor, proxyOf } from './capture/proxy.js';
import { Root } from './capture/root.js';
import { refuse } from './idle.js';
import { Builder, type ClassFinder } from './live-build.js';
import { describeType } from './live-coerce.js';
import { Drafts, isImmutable } from './live-drafts.js';
import { type Edit, EditPlanner, freshCopy } from './live-edits.js';
import { Data, isData, isJsonObject, type Json, toJson } from './live-json.js';
import { classNameOf, type LivePlace, LiveReader } from './live-places.js';
import { parseFormula, type Scope } from './live-text.js';
import { type Parts, partsOf } from './parts.js';
import { pathOf } from './recording/place.js';
import { placeOf } from './recording/walk.js';
import { runAfterRestore } from './timeline/stage.js';

export type Method = (...args: never[]) => unknown;

const SCAN = new Policy('scan');
const AXES: readonly unknown[] = ['x', 'y', 'z', 'w'];

/** Reads and edits the game's live objects by path, so that every edit is recorded. A refused edit changes nothing. */
export class LiveState implements Scope {
  readonly reader: LiveReader;
  readonly planner: EditPlanner;
  readonly builder: Builder;
  private readonly parts: Parts | undefined;
  private readonly models = new Map<string, LivePlace>();
  private readonly extras = new Map<string, Root>();

  constructor(rewind: Rewind, caller = 'LiveState') {
    this.parts = partsOf(rewind, caller);
    this.reader = new LiveReader({
      policyOf: (object): Policy | undefined => {
        const nodes = this.parts?.timeline.shownBranch.capture.nodes;
        return nodes?.policies[nodes.objects.get(object) ?? 0];
      },
      valueOf: (id): unknown => this.node(id)?.value,
      idOf: (value): number | undefined => {
        const nodes = this.parts?.timeline.shownBranch.capture.nodes;
        const handle = nodes?.objects.get(value as object) ?? nodes?.leaves.get(value);
        return handle === undefined ? undefined : nodes!.dictionary.id(handle);
      },
    });
    this.planner = new EditPlanner(this.reader);
    this.builder = new Builder(this.reader, this.planner, this.findClass);
  }

  /** Sets all that a path reaches from text: a literal, JSON, another path, or arithmetic on them. */
  set(path: string, text: string): void {
    const formula = parseFormula(text, this);
    this.apply(this.find(parsePath(path)).flatMap((place) => this.planSet(place, formula(place.value)[0])));
  }

  /**
   * Adds a member to a collection. It takes after the last one, so `text` may give only some fields, or be left out.
   * `key` is a position in an array (default: the end), or the key in a Map or an object.
   */
  insert(path: string, text?: string, key?: string | number): void {
    const plan = (place: LivePlace): Edit => {
      const members = place.kind === 'object' ? this.reader.fields(place) : this.reader.members(place);
      const like = members.at(-1);
      const given = text?.trim() ? parseFormula(text, this)(like?.value)[0] : undefined;
      const isFresh = given instanceof Data || !text?.trim();
      const member = isFresh ? this.newMember(place, like, (given as Data | undefined)?.json) : given;
      if (place.kind !== 'map' && place.kind !== 'object')
        return this.planner.append(place, [member], key === undefined ? undefined : Number(key));
      if (key === undefined) this.planner.refuse(place, 'keeps its members by key. Give the new one a key.');
      const stored = typeof like?.key === 'number' && /^-?\d+$/.test(String(key)) ? Number(key) : key;
      if (this.reader.follow(place, { type: 'key', key: stored }).length > 0)
        this.planner.refuse(place, `already has the key ${JSON.stringify(stored)}. Choose another.`);
      return this.planner.put(place, stored, member);
    };
    this.apply(this.find(parsePath(path)).map(plan));
  }

  /** Takes members out of their array, Map or Set, or fields out of their object. */
  remove(...paths: string[]): void {
    this.apply(this.planner.remove(paths.flatMap((path) => this.find(parsePath(path)))));
  }

  /** The game's roots, then the extra ones. */
  rootNames(): string[] {
    return [...new Set([...(this.parts?.roots.table.keys() ?? []), ...this.extras.keys()])];
  }

  /** Makes an object reachable that is not recorded, such as a tool's settings. A root of the game's hides it. */
  expose(name: string, object: object, changed?: () => void): () => void {
    const root = new Root(name, object, SCAN, changed);
    this.extras.set(name, root);
    return (): void => void (this.extras.get(name) === root && this.extras.delete(name));
  }

  /** The places that a path leads to: none if it leads nowhere, and several only through a `*`. */
  resolve(path: Path): LivePlace[] {
    let places = this.start(path[0]);
    for (let at = 1; at < path.length; at++) places = places.flatMap((place) => this.reader.follow(place, path[at]));
    return places;
  }

  /** A place for a value that no path leads to, so that it can be read like one. */
  placeFor(value: unknown): LivePlace {
    return this.reader.placeOf(value, { slot: 'node', key: 0, policy: SCAN, root: undefined });
  }

  /** As `resolve`, but a path that leads nowhere is an error. */
  find(path: Path): LivePlace[] {
    const places = this.resolve(path);
    if (places.length > 0) return places;
    this.checkEnabled();
    const text = formatPath(path);
    const message = `The game has no ${text} now. Check the path; what is ignored or opaque cannot be reached.`;
    throw new TickbackError('PATH_NOT_FOUND', message, { path: text });
  }

  checkEnabled(): void {
    if (!this.parts) refuse();
  }

  knows(path: Path): boolean {
    return this.start(path[0]).length > 0;
  }

  read(path: Path): unknown[] {
    return this.find(path).map((place) => this.valueAt(place));
  }

  /** The value as the game's own code would get it, to store elsewhere or to call a method on. */
  valueAt(place: LivePlace): unknown {
    const { value, policy, kind } = place;
    if (place.slot === 'getter')
      this.planner.refuse(place, 'is a getter, which is never run. Use the field behind it.');
    if (kind && policy.mode === 'copy') return freshCopy(value);
    return kind && policy.mode === 'watch' ? proxyFor(value as object, policy, true) : (proxyOf(value) ?? value);
  }

  /** `value` is a live value to refer to, or Data to write into what is there. */
  planSet(place: LivePlace, value: unknown): Edit[] {
    if (value instanceof Data) return this.builder.fill(place, value.json);
    // Two things that shared one position would move as one for good.
    const parts = isObject(value) && this.isVector(place) ? this.placeFor(value) : undefined;
    if (!parts || !this.isVector(parts)) return [this.planner.set(place, value)];
    return this.reader.fields(parts).flatMap((part) => {
      const targets = this.reader.follow(place, this.reader.stepTo(part));
      return targets.map((target) => this.planner.set(target, part.value));
    });
  }

  /**
   * Calls a method as the game would, so that a proxy sees its writes and a binding hears of them.
   * `method` is a function that a field holds, or the name of one that the class gives.
   */
  invoke(owner: LivePlace, method: Method | string, args: readonly unknown[]): unknown {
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
    this.apply([{ place: owner, run }]);
    return result;
  }

  /** It keeps an instance of each class in it, so that the JSON can be loaded when the game has none left. */
  toJson(place: LivePlace): Json {
    return toJson(this.reader, place, (name, instance) => this.models.set(name, instance));
  }

  apply(edits: readonly Edit[]): void {
    const starts = new Map<Root | undefined, LivePlace>();
    for (let { place } of edits) {
      while (place.parent) place = place.parent;
      starts.set(place.root, place);
    }
    const extras = [...this.extras.values()].filter((root) => starts.has(root));
    const write = (): void => {
      const drafts = new Drafts();
      const owners = edits.map(({ place }) => drafts.of(place));
      edits.forEach((edit, index) => edit.run(owners[index]));
      for (const start of starts.values()) handBack(start, drafts);
    };
    if (starts.size > extras.length) this.change(write);
    else write();
    for (const root of extras) root.afterRestore?.([]);
  }

  /** Runs code that may write to the state, and has its writes recorded and, in a pause, drawn. */
  change<T>(action: () => T): T {
    const timeline = this.parts?.timeline;
    if (!timeline || timeline.activity) return action();
    // Playback's next frame would drop the edit.
    if (timeline.paused) timeline.pause();
    timeline.hasEdits = true;
    const result = action();
    const redraws =
      timeline.paused && timeline.view && [...timeline.roots.table.values()].some((root) => root.afterRestore);
    const failure = redraws && runAfterRestore(timeline.shownBranch.sceneAt(timeline.frame));
    if (failure) throw failure;
    return result;
  }

  private isVector(place: LivePlace): boolean {
    const fields = place.kind === 'object' ? this.reader.fields(place) : [];
    return fields.length > 1 && fields.every(({ key, value }) => typeof value === 'number' && AXES.includes(key));
  }

  private start(step: Step): LivePlace[] {
    const table = this.parts?.roots.table;
    if (step.type === 'all') return [...(table?.values() ?? [])].map((root) => this.rootPlace(root));
    if (step.type === 'node') return this.nodePlaces(step.id);
    const name = step.type === 'name' ? step.name : step.key;
    const root = typeof name === 'string' ? (table?.get(name) ?? this.extras.get(name)) : undefined;
    return root ? [this.rootPlace(root)] : [];
  }

  private rootPlace(root: Root): LivePlace {
    const value = root.binding ? root.binding.sample() : root.current;
    return this.reader.placeOf(value, { slot: 'root', key: root.name, policy: root.policy, root });
  }

  private node(id: number): { value: unknown; policy: Policy; path(): string } | undefined {
    const timeline = this.parts?.timeline;
    const view = timeline?.view;
    const node = view?.reader.find(id);
    if (!timeline || !view || !node) return undefined;
    const { reader } = view;
    const live = (handle: number): unknown => timeline.shownBranch.liveValue(reader.dictionary, handle, view.frame);
    const layout = live(reader.dictionary.shape(node.handle)) as Layout | undefined;
    const policy = layout?.policy ?? new Policy('scan', { opaque: (): boolean => true });
    return { value: live(node.handle), policy, path: (): string => pathOf(reader, placeOf(reader, node)) };
  }

  /** An edit under a binding must reach its setter, so there the way from the root is looked up. */
  private nodePlaces(id: number): LivePlace[] {
    const node = this.node(id);
    if (!node) return [];
    const isCopy = node.policy.mode === 'copy';
    const path = [...this.parts!.roots.table.values()].some(({ binding }) => binding) ? node.path() : '';
    const [named] = path && !path.startsWith('#') ? this.resolve(parsePath(path)) : [];
    if (named?.root?.binding && (isCopy || named.value === node.value)) return [named];
    if (isCopy || node.value instanceof Root || node.value === this.parts!.roots.table) return [];
    return this.reader.reachable(node.value, { slot: 'node', key: id, policy: node.policy, root: undefined });
  }

  private newMember(owner: LivePlace, like: LivePlace | undefined, json: Json | undefined): unknown {
    const path = `${this.reader.pathOf(owner)}.new`;
    if (json === undefined && !like)
      this.planner.refuse(owner, `is ${describeType(owner.value)} with no member to copy. Give the new one as JSON.`);
    if (like?.kind !== 'object' || !(json === undefined || isJsonObject(json)))
      return this.builder.build(json ?? toJson(this.reader, like!), like, path);
    const fields = this.reader.fields(like).filter(isData);
    const shared = fields.filter((field) => !Object.hasOwn(json ?? {}, field.key as string) && !this.fitsJson(field));
    const copied = fields.map((field) => [field.key, this.fitsJson(field) ? toJson(this.reader, field) : null]);
    const member = this.builder.build({ ...Object.fromEntries(copied), ...json } as Json, like, path);
    const place = this.placeFor(member);
    for (const field of shared)
      this.planner.replace(this.reader.follow(place, this.reader.stepTo(field))[0], field.value).run(member as object);
    return member;
  }

  /** False for a link back to the world, say, which a new member shares with the old. */
  private fitsJson(place: LivePlace): boolean {
    try {
      toJson(this.reader, place);
      return true;
    } catch {
      return false;
    }
  }

  private readonly findClass: ClassFinder = (name) => {
    const model = this.models.get(name);
    if (model) return { like: model, prototype: Object.getPrototypeOf(model.value) as object };
    const { nodes } = this.parts?.timeline.shownBranch.capture ?? {};
    for (const [object, handle] of nodes?.objects ?? []) {
      if (object instanceof Root || classNameOf(object) !== name) continue;
      const policy = nodes!.policies[handle]!;
      const like = this.reader.placeOf(object, { slot: 'node', key: 0, policy, root: undefined });
      if (like.kind === 'object' && !like.cell) return { like, prototype: Object.getPrototypeOf(object) as object };
    }
    for (const [type] of this.parts?.recorder.settings.names ?? []) {
      const prototype = typeof type === 'function' && type.name === name ? ownValue(type, 'prototype') : undefined;
      if (isObject(prototype)) return { prototype };
    }
    return undefined;
  };
}

/** A binding's setter hears of an edit inside its value. An immutable state and a copy are given to it anew. */
function handBack(start: LivePlace, drafts: Drafts): void {
  const binding = start.root?.binding;
  const draft = drafts.finish(start.value);
  if (!binding || !start.kind) return;
  if (draft) binding.set(draft);
  else if (!isImmutable(start)) binding.set(binding.isCopy ? freshCopy(start.value) : binding.sample());
}
