type Fields = Record<string, unknown>;

/** The path is built on the way out of the walk, so that equal states cost no strings. */
interface Mismatch {
  path: string;
  problem: string;
}

function isObject(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null;
}

/** A typed array counts as a list, since some peers can only hold its numbers in a plain one. */
function isList(value: object): value is ArrayLike<unknown> {
  return Array.isArray(value) || ArrayBuffer.isView(value);
}

function mismatch(what: string, actual: unknown, expected: unknown): Mismatch {
  const show = (value: unknown): string =>
    Object.is(value, -0) ? '-0' : isObject(value) ? 'an object' : String(value);
  return { path: '', problem: `${what} ${show(actual)}, not ${show(expected)}` };
}

function compare(actual: unknown, expected: unknown, pairs: Map<object, object>): Mismatch | undefined {
  if (!isObject(actual) || !isObject(expected)) {
    return Object.is(actual, expected) ? undefined : mismatch('is', actual, expected);
  }
  const partner = pairs.get(expected);
  if (partner)
    return partner === actual ? undefined : { path: '', problem: 'is a copy of an object that should be shared' };
  pairs.set(expected, actual);

  if (expected instanceof Map || expected instanceof Set) {
    const members = Symbol.iterator in actual ? [...(actual as Fields & Iterable<unknown>)] : actual;
    return compare(members, [...expected], pairs);
  }

  const keys = isList(expected) ? undefined : Object.keys(expected);
  const shape = (value: Fields): string =>
    isList(value) ? `${String(value.length)} members` : `keys ${Object.keys(value).join()}`;
  if (shape(actual) !== shape(expected)) return mismatch('has', shape(actual), shape(expected));

  const count = keys?.length ?? (expected.length as number);
  for (let index = 0; index < count; index++) {
    const key = keys?.[index] ?? index;
    const found = compare(actual[key], expected[key], pairs);
    if (found) return { ...found, path: `.${String(key)}${found.path}` };
  }
  return undefined;
}

/** The first place where two states differ, in words: a number's bits, keys and their order, or a shared object. */
export function firstDifference(actual: unknown, expected: unknown): string | undefined {
  const found = compare(actual, expected, new Map());
  return found && `game${found.path} ${found.problem}`;
}
