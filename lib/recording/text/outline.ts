import { drain, type Steps } from '../../base/drain.js';
import { appendStep, formatLiteral } from '../../base/path.js';
import type { Literal } from '../../base/scanner.js';
import { describeExternal, HOLE, Kind, Node, type NodeReader, type Value } from '../nodes.js';
import { childrenOf, pathOf, type Place, stepTo } from '../place.js';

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

/** A value on one line. Of one that is too large for that, only its first level. */
export function valueText(reader: NodeReader, place: Place): string {
  return isObject(reader, place.value)
    ? drain(Outline.of(reader, [place])).summary(place)
    : leafText(reader, place.value);
}

/** The objects under some places as lines, an entity on each. An object is written once; elsewhere `→` gives its path. */
export class Outline {
  /** Where each object is written. */
  private readonly homes = new Map<Node, Place>();
  private readonly children = new Map<Node, Place[]>();
  /** The characters that the text being tried may still take. */
  private room = 0;

  private constructor(
    private readonly reader: NodeReader,
    private readonly starts: readonly Place[],
    private readonly areAskedFor: boolean,
  ) {}

  static *of(reader: NodeReader, starts: readonly Place[], areAskedFor = false): Steps<Outline> {
    const outline = new Outline(reader, starts, areAskedFor);
    const members = yield* outline.settle(new Set());
    if (members.size > 0) yield* outline.settle(members);
    return outline;
  }

  *lines(): Generator<Line> {
    const stack = this.starts.map((place) => ({ place, isEntity: false })).reverse();
    for (let next; (next = stack.pop());) {
      const { place, isEntity } = next;
      const apart: Place[] = [];
      const text = this.tryInline(place, isEntity) ?? this.split(place, isEntity, apart);
      yield [pathOf(this.reader, place), text];
      for (const child of apart.reverse()) stack.push({ place: child, isEntity: isEntity || this.isMember(child) });
    }
  }

  summary(place: Place): string {
    return this.tryInline(place, true) ?? this.split(place, true, []);
  }

  /**
   * Gives each object its nearest place, but a member of a collection its place there: an enemy belongs in the list of
   * enemies, not under `player.target`. Returns the members that got another.
   */
  private *settle(members: ReadonlySet<Node>): Steps<Set<Node>> {
    const { reader, homes } = this;
    const misplaced = new Set<Node>();
    homes.clear();
    let later: Place[] = [];
    for (let queue = [...this.starts]; queue.length > 0; [queue, later] = [later, []]) {
      for (const place of queue) {
        const { value } = place;
        if (!isObject(reader, value)) continue;
        const home = homes.get(value);
        if (home && this.isMember(place) && !this.isMember(home)) misplaced.add(value);
        if (home) continue;
        if (homes.set(value, place).size % OBJECTS_PER_STEP === 0) yield;
        this.children.set(value, reader.kind(value) < Kind.View ? childrenOf(reader, place) : []);
        for (const child of this.children.get(value)!) {
          if (child.value instanceof Node)
            (members.has(child.value) && !this.isMember(child) ? later : queue).push(child);
        }
      }
    }
    return misplaced;
  }

  private isMember({ entry, parent }: Place): boolean {
    return !!entry && (entry.place !== 'field' || this.reader.kind(parent!.value as Node) === Kind.Table);
  }

  private isHome(place: Place): boolean {
    return this.homes.get(place.value as Node) === place;
  }

  private tryInline(place: Place, isEntity: boolean): string | undefined {
    this.room = MAX_INLINE;
    return this.inline(place, isEntity);
  }

  /** Undefined if it is too long, or if it is no entity itself and holds some. */
  private inline(place: Place, isEntity: boolean): string | undefined {
    const { reader } = this;
    const { value } = place;
    if (!this.isHome(place) || reader.kind(value as Node) >= Kind.View) {
      const text = this.flat(place);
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
  private split(place: Place, isEntity: boolean, apart: Place[]): string {
    const parts: string[] = [];
    for (const child of this.children.get(place.value as Node)!) {
      const text = this.isHome(child) && this.isMember(child) ? undefined : this.tryInline(child, isEntity);
      if (text === undefined) apart.push(child);
      else parts.push(this.keyText(child, parts.length) + text);
    }
    return this.enclose(
      place.value as Node,
      apart.length > 0 ? [...parts, `… ${apart.length}${parts.length > 0 ? ' more' : ''}`] : parts,
    );
  }

  /** What has no children to write: a leaf, an object whose home is elsewhere, or a typed array. */
  private flat(place: Place): string {
    const { reader } = this;
    const { value } = place;
    if (!isObject(reader, value)) return leafText(reader, value);
    if (!this.isHome(place)) return `→ ${pathOf(reader, this.homes.get(value)!)}`;
    const elements = reader.elements(value);
    const isAsked = this.areAskedFor && this.starts.includes(place);
    const length = isAsked ? elements.length : Math.min(elements.length, MAX_ELEMENTS);
    const parts = Array.from({ length }, (_, index) => formatLiteral(elements[index]));
    if (length < elements.length) parts.push(`… ${elements.length - length} more`);
    return this.enclose(value, parts);
  }

  /** An index is left out where it follows from the order. */
  private keyText({ entry, parent }: Place, position: number): string {
    if (entry!.place === 'index' && entry!.key === position) return '';
    const step = stepTo(this.reader, parent!.value as Node, entry!);
    return `${appendStep('.', step).replace(/^\.+/, '')}: `;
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
