// An account of a live object graph that owes nothing to the library, to check a restore against.

/** For each object that is reached: its prototype, properties and members, as one flat list. Objects stand for themselves. */
export type Snapshot = Map<object, unknown[]>;

const tagOf = (value: object): string => Object.prototype.toString.call(value).slice(8, -1);

export function snapshot(...roots: unknown[]): Snapshot {
  const seen: Snapshot = new Map();
  const pending = [...roots];
  while (pending.length > 0) {
    const value = pending.pop();
    if (typeof value !== 'object' || value === null || seen.has(value)) continue;
    const parts = partsOf(value);
    seen.set(value, [Object.getPrototypeOf(value), ...parts]);
    for (const part of parts) pending.push(part);
  }
  return seen;
}

function partsOf(object: object): unknown[] {
  if (ArrayBuffer.isView(object)) return [...new Uint8Array(object.buffer, object.byteOffset, object.byteLength)];
  const parts = Reflect.ownKeys(object).flatMap((key) => {
    const { value, get, enumerable } = Object.getOwnPropertyDescriptor(object, key) as PropertyDescriptor;
    return [key, enumerable, get ?? value];
  });
  const tag = tagOf(object);
  if (tag === 'Map') return [...parts, ...[...(object as Map<unknown, unknown>)].flatMap((entry) => entry)];
  if (tag === 'Set') return [...parts, ...(object as Set<unknown>)];
  return tag === 'Date' ? [...parts, (object as Date).getTime()] : parts;
}

/** The first difference in words, or undefined if the same objects hold the same things. */
export function differenceBetween(expected: Snapshot, actual: Snapshot): string | undefined {
  const show = (parts: unknown[]): string =>
    parts
      .slice(1, 40)
      .map((part) => (typeof part === 'object' && part !== null ? tagOf(part) : String(part)))
      .join(' ');
  for (const [object, parts] of expected) {
    const now = actual.get(object);
    if (!now) return `a ${tagOf(object)} is missing: ${show(parts)}`;
    if (now.length !== parts.length || parts.some((part, index) => !Object.is(part, now[index]))) {
      return `a ${tagOf(object)} should hold: ${show(parts)}\nand holds: ${show(now)}`;
    }
  }
  return actual.size === expected.size ? undefined : `${actual.size - expected.size} objects too many`;
}
