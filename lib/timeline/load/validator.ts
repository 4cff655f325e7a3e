import { TickbackError } from '../../base/errors.js';
import type { Task } from '../../base/task.js';
import { ROOT_TABLE } from '../../capture/capture.js';
import { ClassInfo, classWith } from '../../capture/classify/class-info.js';
import { Layout } from '../../capture/classify/layout.js';
import { hasEnumerableKey } from '../../capture/classify/plan-layout.js';
import { Policy } from '../../capture/classify/policy.js';
import { COPIES } from '../../capture/copy.js';
import { decoratedKey } from '../../capture/observe/tracked.js';
import { Root } from '../../capture/root.js';
import type { MovingView } from '../../recording/frame-view.js';
import { moveTo } from '../../recording/move-to.js';
import { childrenOf, pathOf, topOf } from '../../recording/query/value-ref.js';
import { walk } from '../../recording/query/walk.js';
import { damaged } from '../../store/bytes.js';
import { describeExternal, Reference } from '../../store/detach.js';
import { External, FIRST_NODE, Flag, Handle, hasPairs, hasShape, holdsValues, Kind, Op } from '../../store/format.js';
import { Node, type NodeReader } from '../../store/node-reader.js';
import { Externals } from './externals.js';
import { noteGainedKeys } from './gained-keys.js';
import type { Matcher } from './matcher.js';

/** Finding a problem's path takes a walk of its frame. */
const MAX_PROBLEMS = 12;
const NODES_PER_STEP = 256;

/** Goes through every frame of a file, so that a load either has all that any seek will need, or fails before it starts. */
export class LoadValidator {
  private readonly reader: NodeReader;
  private readonly externals: Externals;
  private readonly problems = new Map<string, string>();
  private readonly policies = new Map<string, Policy>();
  private readonly layouts: Layout[] = [];
  /** The ids of the objects whose keys changed at some time. */
  private readonly reshaped = new Set<number>();
  /** The nodes with lower ids have been examined. */
  private seenBelow = 0;

  constructor(
    private readonly view: MovingView,
    private readonly matcher: Matcher,
    private readonly roots: ReadonlyMap<string, Root>,
  ) {
    this.reader = view.reader;
    this.externals = new Externals(view.reader, matcher);
  }

  *run(onFrame?: (frame: number) => void): Task<void> {
    const { view, reader } = this;
    const { ring } = view.source;
    const { cursor } = view;
    yield* moveTo(view, ring.last);
    const finalRoots = new Set(this.rootsHere().map(([name]) => name));
    yield* moveTo(view, ring.first);
    for (const [name, cell] of this.rootsHere()) if (finalRoots.has(name)) this.checkRoot(name, cell);

    const placed: number[] = [];
    const opCost = (handle: number, _: number, op: number): void => {
      if (op === Op.Reshape) this.reshaped.add(reader.dictionary.id(handle));
      if (op === Op.Create || op === Op.Reshape || (op === Op.Splice && handle === Handle.Roots)) placed.push(handle);
    };
    for (const chunk of ring.chunks) {
      if (chunk.last < ring.first) continue;
      const follows = chunk.first > ring.first && cursor.frame === chunk.first - 1;
      if (!follows) view.at(Math.max(chunk.first, ring.first));
      for (let isStart = true; isStart || cursor.frame < chunk.last; isStart = false) {
        if (follows || !isStart) cursor.advance({ opCost });
        view.frame = cursor.frame;
        const handles = isStart ? Array.from({ length: reader.dictionary.rowCount }, (_, handle) => handle) : placed;
        if (handles.length > 0) yield* this.examine(handles);
        placed.length = 0;
        yield onFrame?.(view.frame);
        if (this.problems.size >= MAX_PROBLEMS) this.fail();
      }
    }
    if (this.problems.size > 0) this.fail();
    noteGainedKeys(this.matcher, this.layouts, this.reshaped);
  }

  private rootsHere(): [string, Node][] {
    const { reader } = this;
    if (reader.dictionary.kind(Handle.Roots) !== Kind.Map || reader.dictionary.kind(Handle.Notes) !== Kind.Object)
      throw damaged('it has no roots');
    return childrenOf(reader, topOf(reader)).map(({ entry }) => {
      const { key, value } = entry!;
      if (typeof key !== 'string' || !(value instanceof Node) || reader.kind(value) !== Kind.Cell)
        throw damaged('a root has no name');
      return [key, value];
    });
  }

  /** The game holds a tracked root's own object, so a rebuilt object cannot replace it. */
  private checkRoot(name: string, cell: Node): void {
    const root = this.roots.get(name);
    const value = this.reader.slotOf(cell, 0);
    if (!root) this.problems.set(name, 'the game has no root of this name; track it before loading');
    else if (
      !root.binding &&
      value instanceof Node &&
      this.matcher.values.has(cell.id) &&
      !this.matcher.values.has(value.id)
    ) {
      this.problems.set(
        name,
        `the file has ${this.reader.className(value) || 'an object'} here, which does not fit the game's root`,
      );
    }
  }

  private *examine(handles: readonly number[]): Task<void> {
    const { reader, matcher } = this;
    const { dictionary } = reader;
    const nodesOf = (test: (kind: Kind) => boolean): Node[] =>
      handles
        .filter((handle) => handle >= FIRST_NODE && test(dictionary.kind(handle)))
        .map((handle) => reader.value(handle) as Node);
    const objects = nodesOf(hasShape);
    if (objects.some((node) => node.handle === Handle.Roots || reader.kind(node) === Kind.Cell)) this.matchRoots();
    for (const node of yield* this.externals.resolve(nodesOf((kind) => kind === Kind.External)))
      yield* this.reportMissing(node);
    for (const node of objects) {
      if (node.handle % NODES_PER_STEP === 0) yield;
      const layout = this.layoutOf(node);
      const members = dictionary.size(node.handle) - (holdsValues(layout.kind) ? layout.keys.length : 0);
      const expected =
        layout.kind === Kind.Object ? 0 : layout.kind === Kind.Cell || layout.kind === Kind.Date ? 1 : undefined;
      const fits =
        expected === undefined ? members >= 0 && !(hasPairs(layout.kind) && members % 2) : members === expected;
      if (!fits || layout.kind !== reader.kind(node)) throw damaged('a node does not fit its shape');
      if (node.id < this.seenBelow || matcher.values.has(node.id) || layout.policy.mode === 'copy') continue;
      const { givenName } = reader.shape(node);
      const named = givenName === undefined ? undefined : matcher.byGivenName.get(givenName);
      if (typeof named === 'object' && named && Object.getPrototypeOf(named) === layout.type.prototype)
        matcher.values.set(node.id, named);
      else if (layout.type.hasPrivate)
        yield* this.report(
          (value) => value === node,
          `an instance of ${layout.type.name} has #private fields, so it cannot be rebuilt; create it before loading`,
        );
    }
    this.seenBelow = dictionary.nextId;
  }

  /** A root that an update added and later removed gets the default options if the game lacks it. */
  private matchRoots(): void {
    const { values } = this.matcher;
    values.set(this.reader.dictionary.id(Handle.Roots), this.roots);
    for (const [name, cell] of this.rootsHere()) {
      if (!(values.get(cell.id) instanceof Root))
        values.set(cell.id, this.roots.get(name) ?? new Root(name, undefined, this.policyFor(name, 'scan')));
    }
  }

  private layoutOf(node: Node): Layout {
    const { reader } = this;
    const { values } = this.matcher;
    const shape = reader.shape(node);
    const id = reader.dictionary.id(reader.dictionary.shape(node.handle));
    const known = values.get(id);
    if (known instanceof Layout) return known;
    if (known) throw damaged('two nodes have one id');
    const found = shape.prototype ? values.get(shape.prototype.id) : classWith(null);
    const type = found instanceof ClassInfo ? found : classWith(Object.prototype);
    const properties = shape.keys.map((key, index) => {
      const live =
        key instanceof Node ? values.get(key.id) : shape.flags[index] & Flag.Decorated ? decoratedKey(key) : key;
      return {
        key: typeof live === 'string' || typeof live === 'symbol' ? live : Symbol(),
        flags: shape.flags[index] & (Flag.Decorated * 2 - 1),
      };
    });
    const policy = this.policyFor(shape.root, shape.mode);
    const layout = new Layout({
      ...shape,
      kind: reader.kind(node),
      type,
      policy,
      inherits: hasEnumerableKey(type.prototype),
      properties,
    });
    layout.gained = new Set();
    values.set(id, layout);
    this.layouts.push(layout);
    return layout;
  }

  private policyFor(root: string | undefined, mode: string | undefined): Policy {
    if (mode === 'copy') return COPIES;
    if (root === undefined) return ROOT_TABLE;
    const live = this.roots.get(root)?.policy;
    if (live && live !== COPIES) return mode === live.mode ? live : live.scanned;
    if (!this.policies.has(root)) this.policies.set(root, new Policy('scan', {}, root));
    return this.policies.get(root)!;
  }

  /** Something kept by reference has no match. That is no loss if only a log or an argument refers to it. */
  private *reportMissing(external: Node): Task<void> {
    const { reader } = this;
    const { type } = reader.external(external);
    const name = describeExternal(reader, external);
    const isHolder = (node: Node): boolean => {
      const shape = hasShape(reader.kind(node)) ? reader.shape(node) : undefined;
      return node === external || shape?.prototype === external || shape?.keys.includes(external) === true;
    };
    yield* this.report(isHolder, `${type === External.Class ? `the class ${name}` : name} has no match in the game`);
    this.matcher.values.set(external.id, type === External.Symbol ? Symbol(name) : new Reference(name));
  }

  private *report(isSought: (node: Node) => boolean, problem: string): Task<void> {
    if (this.problems.size >= MAX_PROBLEMS) return;
    for (const ref of walk(this.reader)) {
      if (isSought(ref.value))
        return void this.problems.set(pathOf(this.reader, ref), `${problem} (frame ${Math.max(this.view.frame, 0)})`);
      yield;
    }
  }

  private fail(): never {
    const lines = [...this.problems].map(([path, problem]) => `\n  ${path}: ${problem}`).join('');
    const more = this.problems.size >= MAX_PROBLEMS ? '\n  and perhaps more' : '';
    const remedy =
      "List classes, functions, symbols and assets in the names option of createRewind, in the game that records and in this one. Leave closures, an object's own getters and host objects out with the ignore option.";
    throw new TickbackError(
      'UNMATCHED',
      `The recording does not fit this game, and nothing was changed:${lines}${more}\n${remedy}`,
      { path: [...this.problems.keys()][0] },
    );
  }
}
