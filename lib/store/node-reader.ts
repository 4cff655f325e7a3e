import { shared } from '../base/shared.js';
import { damaged } from './bytes.js';
import type { Dictionary } from './dictionary.js';
import {
  CELL_BYTES,
  CONSTANTS,
  External,
  FIRST_NODE,
  hasFields,
  hasPairs,
  hasShape,
  HOLE,
  isBinary,
  isObjectKind,
  Kind,
  type Lock,
  LOCKS,
  SHAPE_HEADER,
} from './format.js';
import { readBigInt, readText } from './text.js';
import { type Elements, viewOver } from './views.js';

class NodeRef {
  constructor(
    readonly handle: number,
    readonly id: number,
  ) {}
}

/** A recorded object, or something kept by reference. A reader gives the same instance for the same node. */
export type Node = NodeRef;
export const Node: typeof NodeRef = shared('Node', NodeRef);

export type Value = string | number | bigint | boolean | null | undefined | typeof HOLE | Node;

export interface Shape {
  readonly prototype: Node | null;
  /** For a view or an Error, the name of its built-in type. For a RegExp, its literal. */
  readonly viewType: string | undefined;
  /** For a class whose static fields these are, the External that stands for it. A class that is a root has none. */
  readonly self: Node | undefined;
  readonly lock: Lock | undefined;
  /** Its name in the `names` option. */
  readonly givenName: string | undefined;
  /** The root whose options its objects have, and how they are compared. */
  readonly root: string | undefined;
  readonly mode: string | undefined;
  /** A symbol key is a Node. */
  readonly keys: readonly (string | Node)[];
  readonly flags: readonly number[];
}

export interface ExternalInfo {
  readonly type: External;
  readonly name: string;
  readonly givenName: string | undefined;
  readonly detail: Value;
  /** For a class, a hash of its source. Older files have none. */
  readonly fingerprint: Value;
}

/** One child of a node. A `field` is an own property, an `index` a position in a list or Set, a `key` a Map's entry. */
export interface Entry {
  readonly via: 'field' | 'index' | 'key';
  readonly key: Value;
  readonly value: Value;
}

/** Tracked values can hold one another, and even themselves. */
const MAX_CELL_CHAIN = 64;

/** Reads the nodes of a dictionary as values, whichever frame it holds at the moment. */
export class NodeReader {
  /** By handle: a Node, a text, a BigInt or a Shape, and the id that it was made for. */
  private readonly made: unknown[] = [];
  private readonly madeFor: number[] = [];
  private lastFound: number = FIRST_NODE;

  constructor(readonly dictionary: Dictionary) {}

  /** In a frame that has no state, an object of the game that a note refers to reads as something kept by reference. */
  kind(node: Node): Kind {
    return this.dictionary.noState && this.isOfState(node) ? Kind.External : this.dictionary.kind(node.handle);
  }

  /** Throws if the frame has no state. Given a value, it throws only if that is a part of the state. */
  checkState(value?: Value): void {
    const { noState } = this.dictionary;
    if (noState && (value === undefined || (value instanceof Node && this.isOfState(value)))) throw noState();
  }

  /** The value in a slot. A Tracked stays a node. */
  slot(position: number): Value {
    const handle = this.dictionary.handleAt(position);
    return handle < 0 ? this.dictionary.numberAt(position) : this.value(handle);
  }

  slotOf(node: Node, index: number): Value {
    return this.slot(this.dictionary.position(node.handle) + index);
  }

  value(handle: number): Value {
    if (handle < FIRST_NODE) return CONSTANTS[handle] as Value;
    if (this.dictionary.kind(handle) === Kind.Shape) throw damaged('a slot holds a shape');
    return this.cached(handle) as Value;
  }

  /** Looks through a Tracked or a root to what it holds. A class with no static fields reads like any other function. */
  unwrap(value: Value): Value {
    for (let hops = 0; hops < MAX_CELL_CHAIN && value instanceof Node && this.kind(value) === Kind.Cell; hops++) {
      value = this.slotOf(value, 0);
    }
    const isEmpty = value instanceof Node && this.dictionary.size(value.handle) === 0;
    return (isEmpty && this.selfOf(value as Node)) || value;
  }

  /** The object with this id, if the frame has it. */
  find(id: number): Node | undefined {
    const { dictionary } = this;
    this.checkState();
    if (id >= dictionary.nextId) return undefined;
    // A graph asks for the same node in frame after frame.
    let handle = this.lastFound;
    if (dictionary.id(handle) !== id)
      for (handle = FIRST_NODE; handle < dictionary.rowCount && dictionary.id(handle) !== id;) handle++;
    const kind = dictionary.kind(handle);
    return hasShape(kind) || kind === Kind.External ? (this.value((this.lastFound = handle)) as Node) : undefined;
  }

  shape(node: Node): Shape {
    return this.shapeAt(this.dictionary.shape(node.handle));
  }

  /** The External of a node that holds a class's static fields. */
  selfOf(node: Node): Node | undefined {
    return isObjectKind(this.kind(node)) ? this.shape(node).self : undefined;
  }

  shapeAt(handle: number): Shape {
    if (this.dictionary.kind(handle) !== Kind.Shape) throw damaged('a node has no shape');
    return this.cached(handle) as Shape;
  }

  external(node: Node): ExternalInfo {
    if (this.dictionary.noState && this.isOfState(node)) {
      const name = `${this.className(node)} #${node.id}`.trim();
      return { type: External.Opaque, name, givenName: undefined, detail: undefined, fingerprint: undefined };
    }
    const givenName = this.slotOf(node, 2);
    return {
      type: this.slotOf(node, 0) as External,
      name: String(this.slotOf(node, 1)),
      givenName: typeof givenName === 'string' ? givenName : undefined,
      detail: this.slotOf(node, 3),
      fingerprint: this.dictionary.size(node.handle) > 4 ? this.slotOf(node, 4) : undefined,
    };
  }

  /** `Orc`, `Map`, `Object`, or `class Orc` for the class itself; empty for an object with no prototype. */
  className(node: Node): string {
    const { prototype, self } = this.shape(node);
    if (!prototype) return '';
    const { givenName, name } = this.external(self ?? prototype);
    return self ? `class ${givenName ?? name}`.trim() : (givenName ?? name);
  }

  fieldCount(node: Node): number {
    return hasFields(this.kind(node)) ? this.shape(node).keys.length : 0;
  }

  /** How many children `entry` has for it: its fields, and then its members. */
  entryCount(node: Node): number {
    const kind = this.kind(node);
    if (isBinary(kind)) return this.elements(node).length;
    if (!hasFields(kind)) return 0;
    const fields = this.fieldCount(node);
    const cells = this.dictionary.size(node.handle) - fields;
    if (kind === Kind.Date || kind === Kind.Object) return fields;
    return fields + (hasPairs(kind) ? (cells >> 1) - (kind === Kind.Sparse ? 1 : 0) : cells);
  }

  /** The value is as stored: pass it through `unwrap` to look through a Tracked. */
  entry(node: Node, index: number): Entry {
    const kind = this.kind(node);
    if (isBinary(kind)) return { via: 'index', key: index, value: this.elements(node)[index] };
    const { keys } = this.shape(node);
    if (index < keys.length) return { via: 'field', key: keys[index], value: this.slotOf(node, index) };
    const member = index - keys.length;
    if (!hasPairs(kind)) return { via: 'index', key: member, value: this.slotOf(node, index) };
    const at = keys.length + (kind === Kind.Sparse ? member + 1 : member) * 2;
    const key = this.slotOf(node, at);
    const value = this.slotOf(node, at + 1);
    if (kind === Kind.Table) return { via: 'field', key: String(key), value };
    return { via: kind === Kind.Map ? 'key' : 'index', key, value };
  }

  /** The `length` or `size` of a collection. */
  length(node: Node): number {
    const fields = this.fieldCount(node);
    return this.kind(node) === Kind.Sparse ? Number(this.slotOf(node, fields + 1)) : this.entryCount(node) - fields;
  }

  time(date: Node): number {
    return Number(this.slotOf(date, this.fieldCount(date)));
  }

  /** The bytes of a view or a buffer, in place: they change when the dictionary does. */
  bytes(node: Node): Uint8Array {
    const { dictionary } = this;
    const isView = this.kind(node) === Kind.View;
    const buffer = isView ? this.slotOf(node, 0) : node;
    const isInBuffer = isView && buffer instanceof Node && this.kind(buffer) === Kind.Buffer;
    const holder = isInBuffer ? buffer.handle : node.handle;
    const header = dictionary.slots(holder);
    const offset = isInBuffer ? Number(this.slotOf(node, 1)) : 0;
    const length = Number(this.slotOf(node, isView ? 2 : 0));
    const room = (dictionary.size(holder) - header) * CELL_BYTES;
    if (!(offset >= 0 && length >= 0 && offset + length <= room)) throw damaged('a view is outside its buffer');
    const start = (dictionary.position(holder) + header) * CELL_BYTES + offset;
    return dictionary.cells.bytes.subarray(start, start + length);
  }

  /** `bytes` as the view's own type. A buffer or a DataView has bytes as its elements. */
  elements(node: Node): Elements {
    return viewOver(this.shape(node).viewType, this.bytes(node));
  }

  private isOfState(node: Node): boolean {
    return hasShape(this.dictionary.kind(node.handle)) && this.shape(node).mode !== 'copy';
  }

  private cached(handle: number): unknown {
    const id = this.dictionary.id(handle);
    if (this.madeFor[handle] === id) return this.made[handle];
    const made = this.make(handle, id);
    while (this.made.length <= handle) {
      this.made.push(undefined);
      this.madeFor.push(-1);
    }
    this.madeFor[handle] = id;
    return (this.made[handle] = made);
  }

  private make(handle: number, id: number): unknown {
    const kind = this.dictionary.kind(handle);
    if (kind === Kind.Free) throw damaged('a slot refers to no node');
    if (kind === Kind.Text) return readText(this.dictionary, handle);
    if (kind === Kind.Shape) return this.readShape(handle);
    return kind === Kind.BigInt ? readBigInt(this.dictionary, handle) : new Node(handle, id);
  }

  private readShape(handle: number): Shape {
    const start = this.dictionary.position(handle);
    const text = (value: Value): string | undefined => (typeof value === 'string' ? value : undefined);
    const keys: (string | Node)[] = [];
    const flags: number[] = [];
    for (let at = start + SHAPE_HEADER; at < start + this.dictionary.size(handle); at += 2) {
      const key = this.slot(at);
      keys.push(key instanceof Node ? key : String(key));
      flags.push(this.dictionary.cells.numbers[at + 1] | 0);
    }
    const prototype = this.slot(start);
    const variant = this.slot(start + 1);
    const lock = LOCKS.find((each) => each === variant);
    return {
      prototype: prototype instanceof Node ? prototype : null,
      viewType: lock ? undefined : text(variant),
      self: variant instanceof Node && this.kind(variant) === Kind.External ? variant : undefined,
      lock,
      givenName: text(this.slot(start + 2)),
      root: text(this.slot(start + 3)),
      mode: text(this.slot(start + 4)),
      keys,
      flags,
    };
  }
}
