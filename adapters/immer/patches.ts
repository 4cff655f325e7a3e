import { type FrameRange, type Recording, TickbackError } from 'tickback';
import { has } from '../shared/checks.js';

/** What immer's `applyPatches` takes. */
export interface Patch {
  op: 'add' | 'remove' | 'replace';
  path: (string | number)[];
  value?: unknown;
}

type Key = Patch['path'][number];

/**
 * The immer patches that turn the value at `path` in frame `from` into that in frame `to`. For the inverse patches, swap
 * the two. Default: the whole history. It reads a file as well as a live history.
 */
export function toPatches(history: Recording, path: string, range: FrameRange = {}): Patch[] {
  if (!has(history, 'function', 'get', 'diff'))
    throw new TickbackError(
      'BAD_ARGUMENT',
      'toPatches was given no history. Pass rewind.history, or the result of readRecording().',
    );
  const { from = history.first, to = history.last } = range;
  return [...differences(history.get(path, from), history.get(path, to), [], new Set())];
}

function* differences(before: unknown, after: unknown, path: Key[], ancestors: Set<unknown>): Generator<Patch> {
  if (Object.is(before, after) || ancestors.has(after)) return;
  const replacement: Patch = { op: 'replace', path, value: after };
  const kind = kindOf(after);
  if (!kind || kind !== kindOf(before)) return yield replacement;

  const [olds, news] = [membersOf(before as object), membersOf(after as object)];
  ancestors.add(after);
  const patches = memberDifferences(olds, news, path, ancestors);
  if (isAddressable(before as object) && isAddressable(after as object)) yield* patches;
  else if ([...patches].length > 0) yield replacement;
  ancestors.delete(after);
}

function* memberDifferences(
  olds: Map<Key, unknown>,
  news: Map<Key, unknown>,
  path: Key[],
  ancestors: Set<unknown>,
): Generator<Patch> {
  // From the end, since each removal from an array shifts what follows it.
  for (const key of [...olds.keys()].reverse()) if (!news.has(key)) yield { op: 'remove', path: [...path, key] };
  for (const [key, value] of news) {
    if (olds.has(key)) yield* differences(olds.get(key), value, [...path, key], ancestors);
    else yield { op: 'add', path: [...path, key], value };
  }
}

/** By tag, which holds across realms. Undefined for a primitive. */
function kindOf(value: unknown): string | undefined {
  return typeof value === 'object' && value !== null ? Object.prototype.toString.call(value).slice(8, -1) : undefined;
}

/** Whether a patch's path can lead into it. Anything else is replaced whole. */
function isAddressable(value: object): boolean {
  const kind = kindOf(value);
  if (kind !== 'Map') return kind === 'Object' || kind === 'Array';
  return [...(value as Map<unknown, unknown>).keys()].every((key) => ['string', 'number'].includes(typeof key));
}

function membersOf(value: object): Map<Key, unknown> {
  const kind = kindOf(value);
  if (kind === 'Map' && isAddressable(value)) return value as Map<Key, unknown>;
  if (kind === 'Date') return new Map([['time', (value as Date).getTime()]]);
  if (kind === 'ArrayBuffer') return membersOf(new Uint8Array(value as ArrayBuffer));
  return new Map<Key, unknown>(
    Symbol.iterator in value ? [...(value as Iterable<unknown>)].entries() : Object.entries(value),
  );
}
