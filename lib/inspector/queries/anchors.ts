// An anchor is a path that follows one entity from its birth to its death: `#42.pos.x` for an object, wherever its
// list moves it, and `ecs.Position.x[#42]` for the row of an ECS entity, whoever has its id before or after.
import { type Ecs, ecsOf } from '../../base/ecs.js';
import { appendSegment, type Segment } from '../../base/path.js';
import type { FrameView } from '../../recording/frame-view.js';
import {
  childrenOf,
  follow,
  FrameReader,
  pathOf,
  segmentTo,
  startAt,
  type ValueRef,
} from '../../recording/query/value-ref.js';
import { Node, type NodeReader } from '../../store/node-reader.js';
import { isObject } from './describe.js';
import type { FramePair } from './views.js';

export interface EcsRow {
  readonly ecs: Ecs<ValueRef>;
  /** The member of a column that the ref is, or lies under. */
  readonly cell: ValueRef;
  readonly row: number;
  /** Undefined while no entity has the row. */
  readonly life: Node | undefined;
}

/** A table and the world view ask about row after row of one frame. */
const knownLives = new WeakMap<FrameView, { frame: number; lives: Node; byRow: Map<number, Node> }>();

export function segmentOf(reader: NodeReader, ref: ValueRef): Segment {
  return segmentTo(reader, ref.parent!.value as Node, ref.entry!);
}

/** The same object in the frame before. A node keeps its handle for life, except in a fill. */
export function formerSelf({ now, before }: FramePair, { value }: Pick<ValueRef, 'value'>): ValueRef | undefined {
  if (!before || !isObject(now.reader, value)) return undefined;
  const { reader } = before;
  if (reader.dictionary.id(value.handle) === value.id) return startAt(reader.value(value.handle) as Node);
  const node = reader.dictionary.fill === now.reader.dictionary.fill ? undefined : reader.find(value.id);
  return node && startAt(node);
}

/** What the same owner held under the same key, one frame earlier. */
export function formerRef(frames: FramePair, ref: ValueRef): ValueRef | undefined {
  if (!ref.parent) return formerSelf(frames, ref);
  const owner = formerSelf(frames, ref.parent) ?? formerRef(frames, ref.parent);
  const { key } = ref.entry!;
  // A path writes a note with a `$`, which its own key lacks.
  const isField = ref.entry!.via === 'field' && typeof key === 'string';
  const segment: Segment = isField ? { type: 'name', name: key } : segmentOf(frames.now.reader, ref);
  return owner && follow(frames.before!.reader, owner, segment)[0];
}

export function livesByRow(view: FrameView, { lives, mask }: Ecs<ValueRef>): ReadonlyMap<number, Node> {
  const known = knownLives.get(view);
  if (known?.frame === view.frame && known.lives === lives.value) return known.byRow;
  const byRow = new Map<number, Node>();
  for (const { entry, value } of childrenOf(view.reader, lives))
    if (value instanceof Node) byRow.set(Number(entry!.key) & mask, value);
  knownLives.set(view, { frame: view.frame, lives: lives.value as Node, byRow });
  return byRow;
}

/** The row of an ECS component that a value is in. */
export function ecsRowOf(view: FrameView, ref: ValueRef): EcsRow | undefined {
  const ecs = ecsOf(new FrameReader(view.reader), ref);
  let cell: ValueRef | undefined;
  for (let at = ref; ecs && at !== ecs.store; at = at.parent!) if (at.entry!.via === 'index') cell = at;
  const row = Number(cell?.entry!.key);
  return ecs && cell && { ecs, cell, row, life: livesByRow(view, ecs).get(row) };
}

/** Whether an object is held under an index or a numeric id, which another object may have later. */
export function isListed(reader: NodeReader, { entry, value }: ValueRef): boolean {
  return isObject(reader, value) && (entry?.via === 'index' || /^\d+$/.test(String(entry?.key)));
}

/** `path` is the plain path to `ref`, which is the answer where there is no entity to follow. */
export function anchorOf(frames: FramePair, ref: ValueRef, path: string): string {
  const { reader } = frames.now;
  if (path.startsWith('$')) return path;
  const { cell, life } = ecsRowOf(frames.now, ref) ?? {};
  const segments: Segment[] = [];
  for (let at = ref; at.parent && at.depth > 1; at = at.parent) {
    if (life && at === cell) return segments.reduceRight(appendSegment, `${pathOf(reader, at.parent)}[#${life.id}]`);
    if (!life && isListed(reader, at) && isLasting(frames, at))
      return segments.reduceRight(appendSegment, `#${(at.value as Node).id}`);
    segments.push(segmentOf(reader, at));
  }
  return path;
}

/**
 * Some games make their objects anew in each frame, and the id of such an object leads nowhere in the next.
 * A new object counts as just born only if its neighbour has lasted, or it has a new place in an old list.
 */
function isLasting(frames: FramePair, member: ValueRef): boolean {
  if (!frames.before || formerSelf(frames, member)) return true;
  const { reader } = frames.now;
  if (reader.shape(member.value as Node).mode === 'immutable') return false;
  const list = member.parent!.value as Node;
  const [first, last] = [reader.fieldCount(list), reader.entryCount(list) - 1];
  const ends = [Math.min(first, last), last].map((index) => reader.entry(list, index));
  if (ends.some((end) => formerSelf(frames, end))) return true;
  return formerSelf(frames, member.parent!) !== undefined && !formerRef(frames, member);
}
