import { TickbackError } from '../base/errors.js';
import { emptyOf } from '../store/detach.js';
import { Flag, holdsValues, isBinary, Kind } from '../store/format.js';
import { createView } from '../store/views.js';
import { byteLengthOf, bytesOf } from './classify/byte-range.js';
import { classOf, kindOf } from './classify/class-info.js';
import { planLayout } from './classify/plan-layout.js';
import { Policy } from './classify/policy.js';
import { FROZEN } from './classify/properties.js';
import { rawOf } from './observe/proxy.js';
import { liveContents } from './restore/contents.js';
import { writeContents } from './restore/write-contents.js';

const MAX_OBJECTS = 100_000;
/** Host objects whose contents cannot be read. */
const UNREADABLE = /^(?:Promise|WeakMap|WeakSet|WeakRef)$/;

/** The objects that copies hold by reference. */
const byReference = new WeakSet<object>();

export const COPIES = new Policy('copy', { opaque: (value): boolean => byReference.has(value) });

export interface CopyRules {
  /** For an error: "Argument 2 of the update". */
  readonly what: string;
  /** True for an object to hold by reference, such as a tracked one. */
  readonly keeps: (object: object) => boolean;
  /** True if a replay will use the copy instead of the value. Anything that cannot be copied is then an error. */
  readonly isInput: boolean;
}

/**
 * Makes a deep copy of `value` that the rewind then records like any state. It writes into `old`, the copy from the
 * tick before, wherever that fits, so that only what changed is stored.
 */
export function copyInto(old: unknown, value: unknown, rules: CopyRules): unknown {
  if (typeof value !== 'object' || value === null) return value;
  const copies = new Map<object, object>();
  const reused = new Set<object>();
  const unfilled: { source: object; copy: object; kind: Kind }[] = [];

  function copyOf(candidate: unknown, given: unknown): unknown {
    if (typeof given !== 'object' || given === null) return given;
    const source = rawOf(given);
    const known = copies.get(source);
    if (known) return known;
    const kind = rules.keeps(source) ? undefined : copiedKind(source, rules);
    if (kind === undefined) {
      byReference.add(source);
      return given;
    }
    if (kind === Kind.Cell) return copyOf(candidate, (source as { current: unknown }).current);
    if (copies.size === MAX_OBJECTS)
      refuse(
        rules,
        `it reaches more than ${MAX_OBJECTS} objects`,
        'Track it as a root, or give it a name in `names` to keep it by reference',
      );
    const spare = isReusable(candidate, source) && !reused.has(candidate) ? candidate : undefined;
    if (spare) reused.add(spare);
    const copy = isBinary(kind) ? copyBytes(spare, source, kind) : (spare ?? emptyOf(kind));
    copies.set(source, copy);
    if (holdsValues(kind)) unfilled.push({ source, copy, kind });
    return copy;
  }

  const result = copyOf(old, value);
  for (let next; (next = unfilled.pop());) {
    const { source, copy, kind } = next;
    const now = liveContents(source, kind, COPIES);
    const before = liveContents(copy, kind, COPIES);
    const properties = now.properties.map(({ key, flags, value: held }, index) => ({
      key,
      flags: flags & ~FROZEN,
      value: flags & Flag.Accessor ? held : copyOf(before.properties[index]?.value, held),
    }));
    const members = now.members.map((member, index) => copyOf(before.members[index], member));
    writeContents(copy, { ...now, properties, members }, COPIES);
  }
  return result;
}

function copiedKind(source: object, rules: CopyRules): Kind | undefined {
  const info = classOf(source);
  const kind = kindOf(source, info);
  if (rules.isInput && kind === undefined && UNREADABLE.test(info.name)) {
    refuse(rules, `it holds a ${info.name}, whose contents cannot be read`, 'Pass plain data');
  }
  if (rules.isInput && kind === Kind.Cell)
    refuse(rules, 'it holds a Tracked that no root reaches', 'Track it, or pass its value');
  if (kind === Kind.Array && (source as unknown[]).length > 1024) return planLayout(source, COPIES, undefined).kind;
  return info.hasPrivate || info.base ? undefined : kind;
}

function isReusable(candidate: unknown, source: object): candidate is object {
  if (typeof candidate !== 'object' || candidate === null || byReference.has(rawOf(candidate))) return false;
  return (
    Object.getPrototypeOf(candidate) === Object.getPrototypeOf(source) &&
    Array.isArray(candidate) === Array.isArray(source)
  );
}

/** A view keeps its buffer while that is large enough, so a snapshot whose length wavers is still stored as changes. */
function copyBytes(spare: object | undefined, source: object, kind: Kind): object {
  const bytes = bytesOf(source, kind);
  let copy = spare;
  if (!copy || byteLengthOf(copy) !== bytes.length) {
    const roomy = kind === Kind.View ? (spare as ArrayBufferView | undefined)?.buffer : undefined;
    const fits = roomy && roomy.byteLength >= bytes.length && roomy.byteLength <= bytes.length * 2;
    const buffer = fits ? roomy : new ArrayBuffer(roomy ? Math.ceil(bytes.length * 1.25) : bytes.length);
    copy =
      kind === Kind.View ? createView(planLayout(source, COPIES, undefined).viewType, buffer, 0, bytes.length) : buffer;
    Object.setPrototypeOf(copy, Object.getPrototypeOf(source) as object | null);
  }
  if (bytes.length > 0) bytesOf(copy, kind).set(bytes);
  return copy;
}

function refuse({ what }: CopyRules, cause: string, remedy: string): never {
  throw new TickbackError('UNSTORABLE', `${what} cannot be stored: ${cause}. ${remedy}.`);
}
