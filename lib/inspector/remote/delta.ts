import { isRecord } from '../../base/check.js';

/** The change from one JSON value to another: `[value]` replaces it, `[]` removes it, and an object changes its parts. */
export type Delta = [unknown] | [] | { [key: string]: Delta };

type Parts = Record<string, unknown>;

/** A scrolling graph or trail loses up to this many members at its start between two answers. */
const MAX_SHIFT = 32;
const MATCHED_RUN = 12;

/** Undefined if nothing has changed. As in JSON, a field that holds undefined is absent. */
export function deltaOf(before: unknown, after: unknown): Delta | undefined {
  if (before === after) return undefined;
  if (after === undefined) return [];
  if (Array.isArray(before) && Array.isArray(after)) return listDelta(before, after);
  if (!isRecord(before) || !isRecord(after)) return [after];
  const changes: [string, Delta][] = [];
  for (const key in after) {
    const delta = deltaOf(partOf(before, key), after[key]);
    if (delta) changes.push([key, delta]);
  }
  for (const key in before) if (before[key] !== undefined && !Object.hasOwn(after, key)) changes.push([key, []]);
  return changes.length > 0 ? Object.fromEntries(changes) : undefined;
}

/** Leaves `before` as it is, and shares with it whatever has not changed. */
export function applyDelta(before: unknown, delta: Delta | undefined): unknown {
  if (!delta) return before;
  if (Array.isArray(delta)) return delta[0];
  if (Array.isArray(before)) {
    const { shift, length, ...members } = delta;
    const list: unknown[] = before.slice(applyDelta(0, shift) as number);
    list.length = applyDelta(list.length, length) as number;
    for (const [index, change] of Object.entries(members))
      list[Number(index)] = applyDelta(list[Number(index)], change);
    return list;
  }
  const parts = new Map(Object.entries(before as Parts));
  for (const [key, change] of Object.entries(delta)) parts.set(key, applyDelta(parts.get(key), change));
  return Object.fromEntries([...parts].filter(([, value]) => value !== undefined));
}

function listDelta(before: unknown[], after: unknown[]): Delta | undefined {
  const shift = shiftOf(before, after);
  const changes: Record<string, Delta> = shift > 0 ? { shift: [shift] } : {};
  if (before.length - shift !== after.length) changes.length = [after.length];
  let changed = 0;
  let replaced = 0;
  for (let index = 0; index < after.length; index++) {
    const delta = deltaOf(before[index + shift], after[index] ?? null);
    if (!delta) continue;
    changes[index] = delta;
    changed++;
    if (Array.isArray(delta)) replaced++;
  }
  if (replaced * 2 > after.length) return [after];
  return changed > 0 || shift > 0 || changes.length ? changes : undefined;
}

function shiftOf(before: unknown[], after: unknown[]): number {
  if (typeof after[0] !== 'number') return 0;
  for (let shift = 0; shift <= MAX_SHIFT && shift + MATCHED_RUN < before.length; shift++) {
    // From the second member, since the first bucket of a graph loses frames as the history moves on.
    let run = 1;
    while (run <= MATCHED_RUN && before[shift + run] === after[run]) run++;
    if (run > MATCHED_RUN) return shift;
  }
  return 0;
}

function partOf(record: Parts, key: string): unknown {
  return Object.hasOwn(record, key) ? record[key] : undefined;
}
