import { appendStep, formatPath, parsePath } from '../base/path.js';
import { Kind, Node, type NodeReader } from '../recording/nodes.js';
import { childPlace, childrenOf, follow, pathOf, type Place, topOf } from '../recording/place.js';
import { labelOf } from './describe.js';
import type { ArgsOf } from './inspector.js';
import { type Job, windowOf } from './slices.js';
import { placeAt, slotOf, stepOf } from './slots.js';
import { isTabular } from './table-shape.js';
import type { Tree, TreeRow } from './types.js';
import type { Moment } from './views.js';

const NOTES = ['$args', '$inputs', '$plots', '$logs', '$error'];

/** A top row or an open one. Closed children are only counted, so a long list costs no more than a short one. */
interface Limb {
  readonly place: Place;
  readonly path: string;
  /** Its place among its parent's entries. */
  readonly index: number;
  readonly isOpen: boolean;
  /** The open children, in order. */
  readonly limbs: Limb[];
  /** Its own row and all under it. */
  readonly rows: number;
}

export function* readTree(moment: Moment, args: ArgsOf<'tree'>): Job<Tree> {
  const { reader } = moment.now;
  const open = new Set(args.open);
  const wanted = byParent(args.reveal === undefined ? open : new Set([...open, args.reveal]));

  function* grow(place: Place, path: string, index: number): Job<Limb> {
    const count = open.has(path) && place.value instanceof Node ? reader.entryCount(place.value) : 0;
    const limbs: Limb[] = [];
    for (const childPath of (count > 0 && wanted.get(path)) || []) {
      const [child] = follow(reader, place, parsePath(childPath).at(-1)!);
      const at = child ? indexOf(reader, child) : -1;
      if (at >= 0 && !limbs.some((limb) => limb.index === at)) limbs.push(yield* grow(child, childPath, at));
      yield;
    }
    limbs.sort((a, b) => a.index - b.index);
    const rows = limbs.reduce((sum, limb) => sum + limb.rows - 1, 1 + count);
    return { place, path, index, isOpen: count > 0, limbs, rows };
  }

  const tops: Limb[] = [];
  for (const path of args.tops ?? topPaths(moment)) {
    const place = placeAt(moment, path);
    if (place) tops.push(yield* grow(place, path, tops.length));
    yield;
  }
  const total = tops.reduce((sum, top) => sum + top.rows, 0);
  const { from, to } = windowOf(args, total);
  const rows: TreeRow[] = [];
  for (let row = from; row < to; row++) {
    rows.push(yield* rowAt(moment, tops, row));
    yield;
  }
  const revealed = args.reveal === undefined ? undefined : rowOfPath(tops, args.reveal);
  return { frame: moment.now.frame, total, from, rows, revealed };
}

function topPaths(moment: Moment): string[] {
  const { reader } = moment.now;
  const hasContent = (place: Place | undefined): boolean =>
    place?.value instanceof Node && reader.entryCount(place.value) > 0;
  const roots = childrenOf(reader, topOf(reader)).map((root) => pathOf(reader, root));
  return [...roots, ...NOTES.filter((note) => hasContent(placeAt(moment, note)))];
}

function byParent(paths: Set<string>): Map<string, string[]> {
  const groups = new Map<string, string[]>();
  for (const path of paths) {
    const parent = formatPath(parsePath(path).slice(0, -1));
    if (!groups.get(parent)?.push(path)) groups.set(parent, [path]);
  }
  return groups;
}

function indexOf(reader: NodeReader, { parent, entry }: Place): number {
  const owner = parent!.value as Node;
  const { place, key } = entry!;
  if (place === 'index' && reader.kind(owner) !== Kind.Sparse) return reader.fieldCount(owner) + Number(key);
  for (let index = 0, count = reader.kind(owner) < Kind.View ? reader.entryCount(owner) : 0; index < count; index++) {
    const other = reader.entry(owner, index);
    if (other.place === place && Object.is(other.key, key)) return index;
  }
  return -1;
}

/** Finds the limb that holds a row, and the row's offset in it; or else the index of the closed child that it is. */
function findRow(limbs: Limb[], row: number): [limb: Limb | undefined, offset: number] {
  let extra = 0;
  for (const limb of limbs) {
    const offset = row - limb.index - extra;
    if (offset < 0) break;
    if (offset < limb.rows) return [limb, offset];
    extra += limb.rows - 1;
  }
  return [undefined, row - extra];
}

function* rowAt(moment: Moment, tops: Limb[], row: number): Job<TreeRow> {
  const { reader } = moment.now;
  let parent: Limb | undefined;
  let depth = 0;
  let [limb, offset] = findRow(tops, row);
  let parentRow: number | undefined;
  for (; limb && offset > 0; depth++) {
    parentRow = row - offset;
    [limb, offset] = findRow((parent = limb).limbs, offset - 1);
  }
  const place = limb?.place ?? childPlace(reader, parent!.place, reader.entry(parent!.place.value as Node, offset));
  const path = limb?.path ?? appendStep(parent!.path, stepOf(reader, place));

  let twin = place.value instanceof Node ? place.parent : undefined;
  while (twin && twin.value !== place.value) twin = twin.parent;
  return {
    ...(yield* slotOf(moment, place, path)),
    label: depth === 0 ? path : labelOf(reader, place.entry!),
    depth,
    parent: parentRow,
    open: limb?.isOpen ?? false,
    cycle: twin !== undefined,
    tabular: isTabular(reader, place),
  };
}

function rowOfPath(limbs: Limb[], path: string): number | undefined {
  let extra = 0;
  for (const limb of limbs) {
    const offset = limb.path === path ? -1 : rowOfPath(limb.limbs, path);
    if (offset !== undefined) return limb.index + extra + offset + 1;
    extra += limb.rows - 1;
  }
  return undefined;
}
