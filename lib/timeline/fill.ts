import type { Capture } from '../capture/capture.js';
import { ClassInfo, classOf, kindOf } from '../capture/classify/class-info.js';
import { Layout } from '../capture/classify/layout.js';
import { isA } from '../capture/scan/write-node.js';
import { keyframeBytes } from '../store/chunk.js';
import { Dictionary } from '../store/dictionary.js';
import { Kind } from '../store/format.js';
import { Renumbering } from '../store/ids.js';
import { Ring } from '../store/ring.js';
import { ObjectTable } from './object-table.js';

/** A node that a re-run spawned, and what stands in its place in the stored state after the stretch. */
export interface Survivor {
  /** In the re-run. */
  readonly handle: number;
  readonly id: number;
  readonly original: unknown;
}

/** A branch that has run a stretch again. */
interface Run {
  readonly ring: Ring;
  readonly objects: ObjectTable;
  readonly capture: Capture;
  /** The frame that it forked at, and the id of the first node that it made. */
  readonly start: number;
  readonly firstId: number;
}

/** A stretch that was stored without state and has been run again, from the stored state before it to the one after. */
export class Fill extends Ring {
  readonly objects: ObjectTable;
  /** What it takes beside the history. */
  readonly size: number;
  /** The first id that none of its nodes has. */
  readonly nextId: number;

  /** The history has given out the ids below `freeId`. */
  constructor(run: Run, survivors: readonly Survivor[], freeId: number) {
    super();
    const { start, firstId } = run;
    const { dictionary, nodes } = run.capture;
    const at = run.ring.chunks.findIndex(({ first }) => first > start);
    const [opening, ...own] = run.ring.chunks.slice(at - 1);
    const aliases = new Map(survivors.map(({ handle, id }) => [dictionary.id(handle), id]));
    const renumbering = new Renumbering(firstId, Math.max(0, freeId - firstId), aliases);
    for (const chunk of [opening, ...own.map((each) => renumbering.chunk(each))]) this.push(chunk);
    this.first = start;

    const values = nodes.values.slice();
    if (canUseOriginals(run)) for (const { handle, original } of survivors) values[handle] = original;
    const rows = new Dictionary();
    rows.load({ ...dictionary.keyframe(), cells: [], cellCount: 0 });
    renumbering.applyTo(rows);
    this.nextId = rows.nextId;
    const end = { dictionary: rows, nodes: { values }, removalLog: { entries: [] } };
    this.objects = new ObjectTable(end, run.objects.removalsAfter(start));
    const shared = keyframeBytes(opening.keyframe) + opening.frameBytes;
    this.size = this.bytes - shared + this.objects.bytes + rows.rows.bytes.length + values.length * 8;
  }
}

/**
 * Whether the game's own objects may stand in the stretch for those that the re-run spawned. What came and went within
 * the stretch exists only as the re-run made it. So no link that a restore cannot write may lead between the two kinds.
 */
function canUseOriginals({ capture, objects, start, firstId }: Run): boolean {
  const { dictionary, nodes } = capture;
  const removed = objects.removalsAfter(start).flatMap(({ entries }) => entries.filter((_, at) => at % 2 === 1));
  const gone = removed.filter((value) => value !== undefined);
  if (gone.length === 0) return true;
  const isToCheck = (_: unknown, handle: number): boolean =>
    dictionary.kind(handle) === Kind.Shape || dictionary.id(handle) >= firstId;
  return [...gone, ...nodes.values.filter(isToCheck)].every(hidesNoLink);
}

function hidesNoLink(value: unknown): boolean {
  if (typeof value !== 'object') return typeof value !== 'function';
  if (value === null || isA(value, ClassInfo)) return true;
  if (!isA(value, Layout)) return !ArrayBuffer.isView(value) && kindOf(value, classOf(value)) !== undefined;
  const { policy, ignoredKeys, lock, type } = value;
  const isWritten = policy.mode === 'scan' || policy.mode === 'watch';
  return (
    policy.mode === 'copy' || (isWritten && !policy.opaque && !lock && !type.hasPrivate && ignoredKeys.length === 0)
  );
}
