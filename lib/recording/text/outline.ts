import { appendSegment, formatLiteral } from '../../base/path.js';
import type { Literal } from '../../base/scanner.js';
import { runSync, type Task } from '../../base/task.js';
import { describeExternal } from '../../store/detach.js';
import { holdsValues, HOLE, Kind } from '../../store/format.js';
import { Node, type NodeReader, type Value } from '../../store/node-reader.js';
import { childrenOf, pathOf, segmentTo, type ValueRef } from '../query/value-ref.js';

/** What takes more characters than this is split over several lines. */
const MAX_INLINE = 400;
/** How many elements of a typed array are shown, unless it was asked for by its own path. */
const MAX_ELEMENTS = 32;
const OBJECTS_PER_STEP = 512;

export type Line = readonly [path: string, text: string];

export function isObject(reader: NodeReader, value: Value): value is Node {
  return value instanceof Node && reader.kind(value) !== Kind.External && reader.kind(value) !== Kind.Cell;
}

/** Anything but an object, as it would be written in code. */
export function leafText(reader: NodeReader, value: Value): string {
  if (!(value instanceof Node)) return formatLiteral((value === HOLE ? undefined : value) as Literal);
  return reader.kind(value) === Kind.External ? `[${describeExternal(reader, value)}]` : `#${value.id}`;
}

/** A value on one line. If it is too large for that, only its first level is written. */
export function valueText(reader: NodeReader, ref: ValueRef): string {
  return isObject(reader, ref.value) ? runSync(Outline.of(reader, [ref])).summary(ref) : leafText(reader, ref.value);
}

/** Writes the objects under some refs as lines, one entity a line. An object is written once; elsewhere `→` gives its path. */
export class Outline {
  /** Where each object is written. */
  private readonly homes = new Map<Node, ValueRef>();
  private readonly children = new Map<Node, ValueRef[]>();
  /** The characters that the text being tried may still take. */
  private room = 0;

  private constructor(
    private readonly reader: NodeReader,
    private readonly starts: readonly ValueRef[],
    private readonly areAskedFor: boolean,
  ) {}

  static *of(reader: NodeReader, starts: readonly ValueRef[], areAskedFor = false): Task<Outline> {
    const outline = new Outline(reader, starts, areAskedFor);
    const members = yield* outline.settle(new Set());
    if (members.size > 0) yield* outline.settle(members);
    return outline;
  }

  *lines(): Generator<Line> {
    const stack = this.starts.map((ref) => ({ ref, isEntity: false })).reverse();
    for (let next; (next = stack.pop());) {
      const { ref, isEntity } = next;
      const apart: ValueRef[] = [];
      const text = this.tryInline(ref, isEntity) ?? this.split(ref, isEntity, apart);
      yield [pathOf(this.reader, ref), text];
      for (const child of apart.reverse()) stack.push({ ref: child, isEntity: isEntity || this.isMember(child) });
    }
  }

  summary(ref: ValueRef): string {
    return this.tryInline(ref, true) ?? this.split(ref, true, []);
  }

  /**
   * Chooses where each object is written: at its shortest path, or in its collection if it has one. An enemy belongs in the list of
   * enemies, not under `player.target`. Returns the members that are written elsewhere.
   */
  private *settle(members: ReadonlySet<Node>): Task<Set<Node>> {
    const { reader, homes } = this;
    const misplaced = new Set<Node>();
    homes.clear();
    let later: ValueRef[] = [];
    for (let queue = [...this.starts]; queue.length > 0; [queue, later] = [later, []]) {
      for (const ref of queue) {
        const { value } = ref;
        if (!isObject(reader, value)) continue;
        const home = homes.get(value);
        if (home && this.isMember(ref) && !this.isMember(home)) misplaced.add(value);
        if (home) continue;
        if (homes.set(value, ref).size % OBJECTS_PER_STEP === 0) yield;
        this.children.set(value, holdsValues(reader.kind(value)) ? childrenOf(reader, ref) : []);
        for (const child of this.children.get(value)!) {
          if (child.value instanceof Node)
            (members.has(child.value) && !this.isMember(child) ? later : queue).push(child);
        }
      }
    }
    return misplaced;
  }

  private isMember({ entry, parent }: ValueRef): boolean {
    return !!entry && (entry.via !== 'field' || this.reader.kind(parent!.value as Node) === Kind.Table);
  }

  private isHome(ref: ValueRef): boolean {
    return this.homes.get(ref.value as Node) === ref;
  }

  private tryInline(ref: ValueRef, isEntity: boolean): string | undefined {
    this.room = MAX_INLINE;
    return this.inline(ref, isEntity);
  }

  /** Undefined if it is too long, or if it is no entity itself and holds some. */
  private inline(ref: ValueRef, isEntity: boolean): string | undefined {
    const { reader } = this;
    const { value } = ref;
    if (!this.isHome(ref) || !holdsValues(reader.kind(value as Node))) {
      const text = this.flat(ref);
      this.room -= text.length;
      return text;
    }
    const parts: string[] = [];
    for (const child of this.children.get(value as Node)!) {
      const key = this.keyText(child, parts.length);
      if ((this.room -= key.length + 4) < 0 || (!isEntity && this.isHome(child) && this.isMember(child)))
        return undefined;
      const text = this.inline(child, isEntity);
      if (text === undefined) return undefined;
      parts.push(key + text);
    }
    return this.enclose(value as Node, parts);
  }

  /** An object's own line. The children that need lines of their own go into `apart`. */
  private split(ref: ValueRef, isEntity: boolean, apart: ValueRef[]): string {
    const parts: string[] = [];
    for (const child of this.children.get(ref.value as Node)!) {
      const text = this.isHome(child) && this.isMember(child) ? undefined : this.tryInline(child, isEntity);
      if (text === undefined) apart.push(child);
      else parts.push(this.keyText(child, parts.length) + text);
    }
    return this.enclose(
      ref.value as Node,
      apart.length > 0 ? [...parts, `… ${apart.length}${parts.length > 0 ? ' more' : ''}`] : parts,
    );
  }

  /** What has no children to write: a leaf, an object whose home is elsewhere, or a typed array. */
  private flat(ref: ValueRef): string {
    const { reader } = this;
    const { value } = ref;
    if (!isObject(reader, value)) return leafText(reader, value);
    if (!this.isHome(ref)) return `→ ${pathOf(reader, this.homes.get(value)!)}`;
    const elements = reader.elements(value);
    const isAsked = this.areAskedFor && this.starts.includes(ref);
    const length = isAsked ? elements.length : Math.min(elements.length, MAX_ELEMENTS);
    const parts = Array.from({ length }, (_, index) => formatLiteral(elements[index]));
    if (length < elements.length) parts.push(`… ${elements.length - length} more`);
    return this.enclose(value, parts);
  }

  /** An index is left out where it follows from the order. */
  private keyText({ entry, parent }: ValueRef, position: number): string {
    if (entry!.via === 'index' && entry!.key === position) return '';
    const segment = segmentTo(this.reader, parent!.value as Node, entry!);
    return `${appendSegment('.', segment).replace(/^\.+/, '')}: `;
  }

  private enclose(node: Node, parts: readonly string[]): string {
    const { reader } = this;
    const kind = reader.kind(node);
    const name = reader.className(node);
    const list = parts.join(', ');
    const prefix = name === 'Object' || name === 'Array' || name === '' ? '' : `${name} `;
    if (kind === Kind.Date)
      return `${prefix}${new Date(reader.time(node)).toJSON() ?? 'invalid'}${list && ` { ${list} }`}`;
    const isKeyed = kind === Kind.Object || kind === Kind.Table || kind === Kind.Map;
    return prefix + (isKeyed ? `{${list && ` ${list} `}}` : `[${list}]`);
  }
}
