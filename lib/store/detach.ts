import { runSync, type Task } from '../base/task.js';
import { createBuiltIn } from './built-ins.js';
import { damaged } from './bytes.js';
import { External, Flag, holdsValues, HOLE, isBinary, isObjectKind, Kind } from './format.js';
import { Node, type NodeReader, type Value } from './node-reader.js';
import { createView } from './views.js';

const NODES_PER_STEP = 512;

export interface DetachOptions {
  /** The live value to use for a node, in place of a copy. Where it gives undefined, the node is copied. */
  readonly live?: (node: Node) => unknown;
  /** Gives copies the prototypes that `live` has for their classes. */
  readonly withClasses?: boolean;
  /** The copies so far, for calls on one frame whose results are to share the objects that they have in common. */
  readonly copies?: Map<Node, unknown>;
}

/** Stands in a copy for what was kept by reference and is not at hand: a function, a texture, a getter. */
export class Reference {
  constructor(readonly description: string) {}

  toString(): string {
    return `[${this.description}]`;
  }

  toJSON(): string {
    return this.toString();
  }
}

export function describeExternal(reader: NodeReader, node: Node): string {
  const { type, name, givenName } = reader.external(node);
  if (type === External.Accessor) return 'getter';
  if (type === External.Symbol || type === External.RegisteredSymbol) return `Symbol(${name})`;
  return type === External.Function ? `function ${givenName ?? name}`.trim() : (givenName ?? name);
}

/** Never assigns, so that a key such as `__proto__` is data and no setter runs. */
export function defineField(object: object, key: PropertyKey, value: unknown, enumerable = true): void {
  if (enumerable && !(key in object)) (object as Record<PropertyKey, unknown>)[key] = value;
  else if (!Reflect.defineProperty(object, key, { value, enumerable, writable: true, configurable: true })) {
    // A RegExp's `lastIndex` takes a value, but no new flags.
    Reflect.defineProperty(object, key, { value });
  }
}

/** A copy that shares nothing with the game or the dictionary. Shared references and cycles are kept, at any depth. */
export function detach(reader: NodeReader, value: Value, options: DetachOptions = {}): unknown {
  if (!(value instanceof Node)) return value === HOLE ? undefined : value;
  return runSync(detachTask(reader, value, options));
}

export function* detachTask(reader: NodeReader, value: Value, options: DetachOptions): Task<unknown> {
  const { copies = new Map<Node, unknown>() } = options;
  const unfilled: Node[] = [];

  function copyOf(stored: Value): unknown {
    if (!(stored instanceof Node)) return stored === HOLE ? undefined : stored;
    const live = options.live?.(stored);
    if (live !== undefined) return live;
    const node = reader.unwrap(stored);
    if (node !== stored) return node instanceof Node && reader.kind(node) === Kind.Cell ? undefined : copyOf(node);
    if (!copies.has(node)) copies.set(node, create(node));
    return copies.get(node);
  }

  function create(node: Node): unknown {
    const kind = reader.kind(node);
    if (kind === Kind.Cell) return undefined;
    if (kind === Kind.External) return placeholder(reader, node);
    const { prototype, viewType, self } = reader.shape(node);
    if (self) return copyOf(self);
    let copy: object;
    if (isBinary(kind)) copy = kind === Kind.View ? copyView(node) : reader.bytes(node).slice().buffer;
    else copy = emptyOf(kind, viewType);
    if (holdsValues(kind)) unfilled.push(node);
    const live = prototype && options.withClasses ? options.live?.(prototype) : undefined;
    if (!prototype || live) Object.setPrototypeOf(copy, (live as object | undefined) ?? null);
    return copy;
  }

  function copyView(node: Node): object {
    const bytes = reader.bytes(node);
    const buffer = reader.slotOf(node, 0);
    const type = reader.shape(node).viewType;
    // Copies that go back into the game are tight, since the buffer that stored them may have room to spare.
    const shares = !options.withClasses && buffer instanceof Node && reader.kind(buffer) === Kind.Buffer;
    if (!shares) return createView(type, bytes.slice().buffer, 0, bytes.length);
    return createView(type, copyOf(buffer) as ArrayBuffer, Number(reader.slotOf(node, 1)), bytes.length);
  }

  function nameOf(stored: Value, owner: object): PropertyKey {
    const key = copyOf(stored);
    if (typeof key === 'object' || (key === 'length' && Array.isArray(owner))) throw damaged('a key is not a name');
    return key as PropertyKey;
  }

  function fill(node: Node, copy: object): void {
    const kind = reader.kind(node);
    const { flags } = reader.shape(node);
    if (kind === Kind.Date) Date.prototype.setTime.call(copy, reader.time(node));
    if (kind === Kind.Array || kind === Kind.Sparse) (copy as unknown[]).length = reader.length(node) >>> 0;
    for (let index = 0, count = reader.entryCount(node); index < count; index++) {
      const { via, key, value: stored } = reader.entry(node, index);
      const flag = flags[index] ?? 0;
      if (stored === HOLE) continue;
      if (flag & Flag.Accessor) {
        const accessor = options.withClasses ? (options.live?.(stored as Node) as PropertyDescriptor) : undefined;
        const descriptor = { ...accessor, enumerable: (flag & Flag.Hidden) === 0, configurable: true };
        if (accessor) Reflect.defineProperty(copy, nameOf(key, copy), descriptor);
      } else if (via === 'key') Map.prototype.set.call(copy, copyOf(key), copyOf(stored));
      else if (via === 'index' && kind === Kind.Set) Set.prototype.add.call(copy, copyOf(stored));
      else
        defineField(copy, nameOf(key, copy), copyOf(stored), (flag & (Flag.Hidden | Flag.Decorated)) !== Flag.Hidden);
    }
  }

  const result = copyOf(value);
  for (let node, count = 1; (node = unfilled.pop()); count++) {
    fill(node, copies.get(node) as object);
    if (count % NODES_PER_STEP === 0) yield;
  }
  return result;
}

export function emptyOf(kind: Kind, viewType?: string): object {
  if (viewType !== undefined && isObjectKind(kind)) return createBuiltIn(viewType);
  if (kind === Kind.Array || kind === Kind.Sparse) return [];
  if (kind === Kind.Map) return new Map();
  if (kind === Kind.Set) return new Set();
  return kind === Kind.Date ? new Date(0) : {};
}

function placeholder(reader: NodeReader, node: Node): unknown {
  const { type, name } = reader.external(node);
  if (type === External.RegisteredSymbol) return Symbol.for(name);
  return type === External.Symbol ? Symbol(name) : new Reference(describeExternal(reader, node));
}
