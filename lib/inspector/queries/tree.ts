import { PAGE_ROOT } from '../../base/page-root.js';
import { appendSegment, formatPath, parsePath } from '../../base/path.js';
import type { Task } from '../../base/task.js';
import { childRef, childrenOf, follow, pathOf, topOf, type ValueRef } from '../../recording/query/value-ref.js';
import { holdsValues, Kind } from '../../store/format.js';
import { Node, type NodeReader } from '../../store/node-reader.js';
import type { ArgsOf } from '../inspector.js';
import { windowOf } from '../ranges.js';
import type { Tree, TreeRow } from '../types.js';
import { segmentOf } from './anchors.js';
import { labelOf } from './describe.js';
import { refAt, slotOf } from './slots.js';
import { isTabular } from './table-shape.js';
import type { FramePair } from './views.js';

/** Libraries, and the page's timers and listeners, come after the game's own state. */
const LAST_ROOTS = ['packages', PAGE_ROOT];
const NOTES = ['$args', '$inputs', '$plots', '$logs', '$error'];

/** A top row or an open one. Closed children are only counted, so a long list costs no more than a short one. */
interface OpenRow {
  readonly ref: ValueRef;
  readonly path: string;
  /** Its index among its parent's entries. */
  readonly index: number;
  readonly isOpen: boolean;
  /** The open children, in order. */
  readonly openRows: OpenRow[];
  /** How many rows it takes: its own, and all under it. */
  readonly rows: number;
}

export function* readTree(frames: FramePair, args: ArgsOf<'tree'>): Task<Tree> {
  const { reader } = frames.now;
  const open = new Set(args.open);
  const wanted = byParent(args.reveal === undefined ? open : new Set([...open, args.reveal]));

  function* openRowAt(ref: ValueRef, path: string, index: number): Task<OpenRow> {
    const count = open.has(path) && ref.value instanceof Node ? reader.entryCount(ref.value) : 0;
    const openRows: OpenRow[] = [];
    for (const childPath of (count > 0 && wanted.get(path)) || []) {
      const [child] = follow(reader, ref, parsePath(childPath).at(-1)!);
      const at = child ? indexOf(reader, child) : -1;
      if (at >= 0 && !openRows.some((openRow) => openRow.index === at))
        openRows.push(yield* openRowAt(child, childPath, at));
      yield;
    }
    openRows.sort((a, b) => a.index - b.index);
    const rows = openRows.reduce((sum, openRow) => sum + openRow.rows - 1, 1 + count);
    return { ref, path, index, isOpen: count > 0, openRows, rows };
  }

  const tops: OpenRow[] = [];
  for (const path of args.tops ?? topPaths(frames)) {
    const ref = refAt(frames, path);
    if (ref) tops.push(yield* openRowAt(ref, path, tops.length));
    yield;
  }
  const total = tops.reduce((sum, top) => sum + top.rows, 0);
  const { from, to } = windowOf(args, total);
  const rows: TreeRow[] = [];
  for (let row = from; row < to; row++) {
    rows.push(yield* rowAt(frames, tops, row));
    yield;
  }
  const revealed = args.reveal === undefined ? undefined : rowOfPath(tops, args.reveal);
  return { frame: frames.now.frame, total, from, rows, revealed };
}

function topPaths(frames: FramePair): string[] {
  const { reader } = frames.now;
  const hasContent = (ref: ValueRef | undefined): boolean =>
    ref?.value instanceof Node && reader.entryCount(ref.value) > 0;
  const roots = childrenOf(reader, topOf(reader)).map((root) => pathOf(reader, root));
  roots.sort((a, b) => LAST_ROOTS.indexOf(a) - LAST_ROOTS.indexOf(b));
  return [...roots, ...NOTES.filter((note) => hasContent(refAt(frames, note)))];
}

function byParent(paths: Set<string>): Map<string, string[]> {
  const groups = new Map<string, string[]>();
  for (const path of paths) {
    const parent = formatPath(parsePath(path).slice(0, -1));
    if (!groups.get(parent)?.push(path)) groups.set(parent, [path]);
  }
  return groups;
}

function indexOf(reader: NodeReader, { parent, entry }: ValueRef): number {
  const owner = parent!.value as Node;
  const { via, key } = entry!;
  if (via === 'index' && reader.kind(owner) !== Kind.Sparse) return reader.fieldCount(owner) + Number(key);
  for (let index = 0, count = holdsValues(reader.kind(owner)) ? reader.entryCount(owner) : 0; index < count; index++) {
    const other = reader.entry(owner, index);
    if (other.via === via && Object.is(other.key, key)) return index;
  }
  return -1;
}

/** Finds the open row that contains `row`, and the offset in it. For a closed child, the offset is that child's index. */
function findRow(openRows: OpenRow[], row: number): [openRow: OpenRow | undefined, offset: number] {
  let extra = 0;
  for (const openRow of openRows) {
    const offset = row - openRow.index - extra;
    if (offset < 0) break;
    if (offset < openRow.rows) return [openRow, offset];
    extra += openRow.rows - 1;
  }
  return [undefined, row - extra];
}

function* rowAt(frames: FramePair, tops: OpenRow[], row: number): Task<TreeRow> {
  const { reader } = frames.now;
  let parent: OpenRow | undefined;
  let depth = 0;
  let [openRow, offset] = findRow(tops, row);
  let parentRow: number | undefined;
  for (; openRow && offset > 0; depth++) {
    parentRow = row - offset;
    [openRow, offset] = findRow((parent = openRow).openRows, offset - 1);
  }
  const ref = openRow?.ref ?? childRef(reader, parent!.ref, reader.entry(parent!.ref.value as Node, offset));
  const path = openRow?.path ?? appendSegment(parent!.path, segmentOf(reader, ref));

  let sameAncestor = ref.value instanceof Node ? ref.parent : undefined;
  while (sameAncestor && sameAncestor.value !== ref.value) sameAncestor = sameAncestor.parent;
  return {
    ...(yield* slotOf(frames, ref, path)),
    label: depth === 0 ? path : labelOf(reader, ref.entry!),
    depth,
    parent: parentRow,
    open: openRow?.isOpen ?? false,
    cycle: sameAncestor !== undefined,
    tabular: isTabular(reader, ref),
  };
}

function rowOfPath(openRows: OpenRow[], path: string): number | undefined {
  let extra = 0;
  for (const openRow of openRows) {
    const offset = openRow.path === path ? -1 : rowOfPath(openRow.openRows, path);
    if (offset !== undefined) return openRow.index + extra + offset + 1;
    extra += openRow.rows - 1;
  }
  return undefined;
}
