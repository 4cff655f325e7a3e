import type { Entry } from './watch.js';

/** What these methods need of the proxy that they were called on. */
export interface Shell {
  readonly target: object;
  wrap(value: unknown): unknown;
  unwrap(value: unknown): unknown;
  /** The proxy of a value, if it has one. A collection that the game built from proxies holds those. */
  twin(value: unknown): unknown;
  written(reshaped: boolean, entry: Entry): void;
}

type Method = (this: unknown, ...args: unknown[]) => unknown;
type Body = (shell: Shell, native: Method, args: unknown[], self: unknown) => unknown;
type FindShell = (proxy: unknown) => Shell | undefined;

const run: Body = (shell, native, args) => native.apply(shell.target, args.map(shell.unwrap));

const search: Body = (shell, native, [sought, ...rest]) => {
  const found = native.call(shell.target, shell.unwrap(sought), ...rest);
  return found === false || found === -1 ? native.call(shell.target, shell.twin(sought), ...rest) : found;
};

const runAndWrap: Body = (shell, native, args, self) => shell.wrap(run(shell, native, args, self));

const keyed: Body = (shell, native, [key, ...rest]) => {
  const twin = shell.twin(key);
  const stored = (shell.target as Set<unknown>).has(twin) ? twin : shell.unwrap(key);
  return shell.wrap(native.call(shell.target, stored, ...rest.map(shell.unwrap)));
};

const forEach: Body = (shell, native, [visit, context], self) =>
  native.call(shell.target, (value: unknown, key: unknown) =>
    (visit as Method).call(context, shell.wrap(value), shell.wrap(key), self),
  );

function* iterate(shell: Shell, native: Method): Generator<unknown> {
  const givesPairs = native.name === 'entries';
  for (const item of native.call(shell.target) as Iterable<unknown>) {
    yield givesPairs ? (item as unknown[]).map((part) => shell.wrap(part)) : shell.wrap(item);
  }
}

/** Methods that change an array run on it directly: through the traps, one `shift` would make a call for each member. */
const ARRAY_BODIES = new Map<PropertyKey, Body>([
  ['includes', search],
  ['indexOf', search],
  ['lastIndexOf', search],
  ['push', run],
  ['unshift', run],
  ['pop', runAndWrap],
  ['shift', runAndWrap],
  ['splice', (shell, ...call): unknown => (run(shell, ...call) as unknown[]).map((member) => shell.wrap(member))],
]);

const COLLECTION_BODIES = new Map<PropertyKey, Body>([
  ...['get', 'set', 'has', 'add', 'delete', 'getOrInsert', 'getOrInsertComputed'].map((name) => [name, keyed] as const),
  ...['keys', 'values', 'entries', Symbol.iterator].map((name) => [name, iterate] as const),
  ['forEach', forEach],
]);

const READS = new Set<PropertyKey>([
  'includes',
  'indexOf',
  'lastIndexOf',
  'get',
  'has',
  'keys',
  'values',
  'entries',
  'forEach',
  Symbol.iterator,
]);

const methods = new WeakMap<Entry, Entry>();

function methodFor(key: PropertyKey, native: Entry, body: Body, shellOf: FindShell): Entry {
  const known = methods.get(native);
  if (known) return known;
  const writes = !READS.has(key);
  function method(this: unknown, ...args: unknown[]): unknown {
    const shell = shellOf(this);
    if (!shell) return (native as Method).apply(this, args);
    const result = body(shell, native as Method, args, this);
    if (writes) shell.written(false, method);
    return result;
  }
  methods.set(native, method);
  return method;
}

export function arrayMethod(key: PropertyKey, native: Entry, shellOf: FindShell): Entry {
  const body = ARRAY_BODIES.get(key);
  // A subclass's own version must run on the proxy, where its other writes are seen.
  const isNative = body && (methods.has(native) || Function.prototype.toString.call(native).includes('[native code]'));
  return isNative ? methodFor(key, native, body, shellOf) : native;
}

/** Every method of a Map or Set needs the real one as `this`. */
export function collectionMethod(key: PropertyKey, native: Entry, shellOf: FindShell): Entry {
  if (key in Object.prototype) return native;
  return methodFor(key, native, COLLECTION_BODIES.get(key) ?? run, shellOf);
}
