import { isObject } from '../../base/check.js';
import type { Task } from '../../base/task.js';
import type { Capture } from '../../capture/capture.js';
import {
  ClassInfo,
  classWith,
  isReferenceInOlderFiles,
  nameOfFunction,
  ownValue,
} from '../../capture/classify/class-info.js';
import { fingerprintOf } from '../../capture/classify/fingerprint.js';
import { TrackedValue } from '../../capture/observe/tracked.js';
import { Root } from '../../capture/root.js';
import { describeExternal, isA } from '../../capture/scan/write-node.js';
import { isErrorType } from '../../store/built-ins.js';
import { damaged } from '../../store/bytes.js';
import { CELL_BYTES, External, Kind, MAX_CELLS } from '../../store/format.js';
import type { ExternalInfo, Node, NodeReader, Shape } from '../../store/node-reader.js';

/** The only globals that a file may name. */
const BUILT_IN =
  /^(?:Object|Function|Array|Map|Set|Date|RegExp|DataView|Buffer|(?:Shared)?ArrayBuffer|(?:Big)?(?:Int|Uint|Float)\d+(?:Clamped)?Array)$/;
/** How often a load may walk a whole frame in search of something that it could not find by name. */
const MAX_WALKS = 64;
/** A name of this length or less is assumed to be minified, and so is not used for matching. */
const MAX_MINIFIED = 2;

/** The two states that a load compares, and what it has matched so far. */
export interface Sides {
  readonly file: NodeReader;
  readonly live: NodeReader;
  readonly present: Capture;
  /** By the file's ids: the live value of each node that has one. */
  readonly values: Map<number, unknown>;
}

/** Finds the live class, function, symbol or host object for each External node of a file. */
export class Externals {
  readonly byGivenName: ReadonlyMap<string, unknown>;
  /** The classes that the game uses, and all that it lists in `names`. A key that two of them share has undefined. */
  private readonly byOwnName = new Map<string, unknown>();
  private readonly bySource = new Map<string, ClassInfo | undefined>();
  private readonly taken = new Set<unknown>();
  /** The ids of the minified classes that were matched by path, and of those whose paths lead to two live classes. */
  private readonly guessed = new Set<number>();
  private readonly ambiguous = new Set<number>();
  /** The last node that had each label. A value that leaves the state and comes back gets a new node. */
  private readonly latest = new Map<string, Node>();
  /** Labels that two nodes had in the same frame. Such a label does not identify a value. */
  private readonly ambiguousLabels = new Set<string>();
  private walks = 0;

  constructor(
    private readonly sides: Sides,
    private readonly names: ReadonlyMap<unknown, string>,
  ) {
    this.byGivenName = new Map([...names].map(([value, name]) => [name, value]));
    const classes = new Set([...sides.present.nodes.leaves.keys()].filter((leaf) => isA(leaf, ClassInfo)));
    for (const value of names.keys()) {
      if (typeof value === 'symbol') addUnique(this.byOwnName, `${External.Symbol} ${value.description}`, value);
      if (typeof value !== 'function') continue;
      addUnique(this.byOwnName, `${External.Function} ${nameOfFunction(value)}`, value);
      const prototype = ownValue(value, 'prototype');
      if (prototype) classes.add(classWith(prototype));
    }
    for (const info of classes) {
      if (info.isBuiltIn) continue;
      addUnique(this.byOwnName, `${External.Class} ${info.name}`, info);
      addUnique(this.bySource, `${info.name} ${fingerprintOf(info)}`, info);
    }
  }

  /** Whether the game has several classes with this one's name and source, as a function that returns a class makes. */
  hasTwins(info: ClassInfo): boolean {
    const key = `${info.name} ${fingerprintOf(info)}`;
    return this.bySource.has(key) && this.bySource.get(key) === undefined;
  }

  /** Whether a node's own name is enough to identify it. */
  isFindable(info: ExternalInfo): boolean {
    return info.name.length > MAX_MINIFIED && !this.ambiguousLabels.has(labelOf(info));
  }

  /** Whether two shapes at the same path have the same class. It matches a class that had no match yet. */
  matchClass(ours: Shape, theirs: Shape, isFirstPass: boolean): boolean {
    const { file, live, present, values } = this.sides;
    if (!ours.prototype || !theirs.prototype) return !ours.prototype && !theirs.prototype;
    const { id } = ours.prototype;
    const liveClass = present.nodes.values[theirs.prototype.handle];
    if (values.get(id) === liveClass) return true;
    const [info, liveInfo] = [file.external(ours.prototype), live.external(theirs.prototype)];
    const known = values.get(id) ?? this.identify(info);
    const isGuess =
      info.name !== liveInfo.name &&
      info.type === External.Class &&
      liveInfo.type === External.Class &&
      eitherMinified(info, liveInfo);
    const looksAlike = isGuess
      ? mostlyShared(ours.keys, theirs.keys)
      : info.name === liveInfo.name && info.type === liveInfo.type;
    if (known && known !== liveClass && looksAlike && isFirstPass && this.guessed.has(id)) this.ambiguous.add(id);
    if (known && known !== liveClass) return info.type === External.BuiltIn && looksAlike;
    if (!known && (!looksAlike || (isGuess && this.taken.has(liveClass)))) return false;
    if (!known && isGuess) this.guessed.add(id);
    values.set(id, liveClass);
    this.taken.add(liveClass);
    return true;
  }

  /** Matches a function, symbol or host object with the live one at its path. Returns whether they are now matched. */
  matchAtPath(node: Node, partner: Node): boolean {
    const { file, live, present, values } = this.sides;
    const value = present.nodes.values[partner.handle] as object;
    if (live.kind(partner) !== Kind.External && !isReferenceInOlderFiles(value)) return false;
    const ours = file.external(node);
    const [type, name, givenName, detail] = describeExternal(value, this.names);
    const theirs = { type, name, givenName, detail };
    const known = values.get(node.id) ?? this.identify(ours);
    if (known !== undefined) return known === value;
    if (ours.type !== theirs.type || ours.detail !== theirs.detail || isA(value, ClassInfo)) return false;
    // A field that holds `idle` now may have held `chase`, so the functions must have the same name too.
    const isRenamed = ours.name !== theirs.name;
    if (isRenamed && (!eitherMinified(ours, theirs) || theirs.givenName !== undefined || this.taken.has(value)))
      return false;
    values.set(node.id, value);
    this.taken.add(value);
    return true;
  }

  /**
   * Finds live values for nodes of the file's current frame, and returns the nodes that have none.
   * `walkFrame` tries to match by path.
   */
  *resolve(nodes: readonly Node[], walkFrame: () => Task<void>): Task<Node[]> {
    const { file, values } = this.sides;
    const earlier = nodes.map((node) => {
      const label = labelOf(file.external(node));
      const other = this.latest.get(label);
      if (other && other.id !== node.id && file.dictionary.id(other.handle) === other.id)
        this.ambiguousLabels.add(label);
      this.latest.set(label, node);
      return other;
    });
    nodes.forEach((node, index) => {
      const info = file.external(node);
      const isSame = earlier[index] && info.name !== '' && !this.ambiguousLabels.has(labelOf(info));
      const value =
        values.get(node.id) ??
        this.identify(info) ??
        universalValue(info) ??
        (isSame ? values.get(earlier[index]!.id) : undefined);
      if (value !== undefined) values.set(node.id, value);
    });
    if (nodes.some(({ id }) => !values.has(id)) && this.walks++ < MAX_WALKS) yield* walkFrame();
    return nodes.filter((node) => {
      const byName = values.has(node.id) ? undefined : this.findByOwnName(file.external(node));
      if (byName) values.set(node.id, byName);
      return !values.has(node.id) || this.ambiguous.has(node.id);
    });
  }

  /** The value that a node certainly stands for: the one with its given name, or the only class with its source. */
  identify({ type, name, givenName, fingerprint }: ExternalInfo): unknown {
    const value = givenName === undefined ? undefined : this.byGivenName.get(givenName);
    if (type !== External.Class) return value;
    if (value === undefined)
      return typeof fingerprint === 'number' ? this.bySource.get(`${name} ${fingerprint}`) : undefined;
    const prototype = typeof value === 'function' ? ownValue(value, 'prototype') : value;
    return isObject(prototype) ? classWith(prototype) : undefined;
  }

  private findByOwnName(info: ExternalInfo): unknown {
    if (!this.isFindable(info)) return undefined;
    return this.byOwnName.get(`${info.type} ${info.name}`) ?? (info.type === External.Class && builtIn(info.name));
  }
}

function addUnique<T>(map: Map<string, T | undefined>, key: string, value: T): void {
  map.set(key, map.has(key) ? undefined : value);
}

function eitherMinified(a: { name: string }, b: { name: string }): boolean {
  return Math.min(a.name.length, b.name.length) <= MAX_MINIFIED;
}

function mostlyShared(a: readonly unknown[], b: readonly unknown[]): boolean {
  const [ours, theirs] = [a, b].map((keys) => keys.filter((key) => typeof key === 'string'));
  return ours.filter((key) => theirs.includes(key)).length * 4 >= ours.length * 3;
}

function labelOf({ type, name, givenName }: ExternalInfo): string {
  return `${type} ${name} ${givenName}`;
}

/** The values that are the same in every game: built-in classes, well-known symbols and blank buffers. */
function universalValue({ type, name, detail }: ExternalInfo): unknown {
  if (type === External.RegisteredSymbol) return Symbol.for(String(detail));
  if (type === External.BuiltIn)
    return name === 'Tracked' || name === 'Root'
      ? classWith((name === 'Root' ? Root : TrackedValue).prototype)
      : builtIn(name);
  if (type === External.Symbol && name.startsWith('Symbol.')) {
    const wellKnown = ownValue(Symbol, name.slice('Symbol.'.length));
    return typeof wellKnown === 'symbol' ? wellKnown : undefined;
  }
  if (type !== External.SharedBytes) return undefined;
  if (!Number.isInteger(detail) || Number(detail) < 0 || Number(detail) > MAX_CELLS * CELL_BYTES * 4)
    throw damaged('a buffer has no size');
  return new ArrayBuffer(Number(detail));
}

function builtIn(name: string): ClassInfo | undefined {
  const type = BUILT_IN.test(name) || isErrorType(name) ? (globalThis as Record<string, unknown>)[name] : undefined;
  return typeof type === 'function' ? classWith(type.prototype as object) : undefined;
}
