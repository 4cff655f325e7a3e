import type { Task } from '../../base/task.js';
import { ClassInfo, classWith, ownValue } from '../../capture/classify/class-info.js';
import { TrackedValue } from '../../capture/observe/tracked.js';
import { Root } from '../../capture/root.js';
import { damaged } from '../../store/bytes.js';
import { CELL_BYTES, External, MAX_CELLS } from '../../store/format.js';
import type { ExternalInfo, Node, NodeReader } from '../../store/node-reader.js';
import { type Matcher, MAX_MINIFIED } from './matcher.js';

/** The only globals that a file may name. */
const BUILT_IN =
  /^(?:Object|Function|Array|Map|Set|Date|DataView|Buffer|(?:Shared)?ArrayBuffer|(?:Big)?(?:Int|Uint|Float)\d+(?:Clamped)?Array)$/;
/** How often a load may walk a whole frame in search of something that it could not find by name. */
const MAX_WALKS = 64;

/** Finds the live class, function, symbol or host object for each External node of a file. */
export class Externals {
  /** By name: the classes that the game is using or has named, or undefined where two share the name. */
  private readonly classes = new Map<string, ClassInfo | undefined>();
  /** The last node that had each label. A value that leaves the state and comes back gets a new node. */
  private readonly latest = new Map<string, Node>();
  /** Labels that two nodes had in the same frame. Such a label does not identify a value. */
  private readonly ambiguousLabels = new Set<string>();
  private walks = 0;

  constructor(
    private readonly reader: NodeReader,
    private readonly matcher: Matcher,
  ) {
    const named = [...matcher.byGivenName.values()].map((value) =>
      typeof value === 'function' ? ownValue(value, 'prototype') : undefined,
    );
    const used = [...matcher.present.nodes.leaves.keys()].filter((leaf) => leaf instanceof ClassInfo);
    for (const info of new Set([
      ...used,
      ...named.filter(Boolean).map((prototype) => classWith(prototype as object)),
    ])) {
      if (!info.isBuiltIn) this.classes.set(info.name, this.classes.has(info.name) ? undefined : info);
    }
  }

  /** Finds live values for nodes of the reader's current frame. Returns the nodes that have none. */
  *resolve(nodes: readonly Node[]): Task<Node[]> {
    const { reader, matcher } = this;
    const { values } = matcher;
    const earlier = nodes.map((node) => {
      const label = labelOf(reader.external(node));
      const other = this.latest.get(label);
      if (other && other.id !== node.id && reader.dictionary.id(other.handle) === other.id)
        this.ambiguousLabels.add(label);
      this.latest.set(label, node);
      return other;
    });
    nodes.forEach((node, index) => {
      const info = reader.external(node);
      const isSame = earlier[index] && info.name !== '' && !this.ambiguousLabels.has(labelOf(info));
      const value =
        values.get(node.id) ??
        matcher.named(info) ??
        universalValue(info) ??
        (isSame ? values.get(earlier[index]!.id) : undefined);
      if (value !== undefined) values.set(node.id, value);
    });
    if (nodes.some(({ id }) => !values.has(id)) && this.walks++ < MAX_WALKS) yield* matcher.matchHere(false);
    return nodes.filter((node) => {
      const info = reader.external(node);
      const isUnique =
        info.type === External.Class && info.name.length > MAX_MINIFIED && !this.ambiguousLabels.has(labelOf(info));
      const byName = isUnique ? (this.classes.get(info.name) ?? builtIn(info.name)) : undefined;
      if (byName && !values.has(node.id)) values.set(node.id, byName);
      return !values.has(node.id) || matcher.ambiguous.has(node.id);
    });
  }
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
  const type = BUILT_IN.test(name) ? (globalThis as Record<string, unknown>)[name] : undefined;
  return typeof type === 'function' ? classWith(type.prototype as object) : undefined;
}
