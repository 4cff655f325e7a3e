import type { Entry } from './watch.js';

/** What these methods need of the proxy that they were called on. */
export interface ProxyContext {
  readonly target: object;
  wrap(value: unknown): unknown;
  unwrap(value: unknown): unknown;
  /** The proxy of a value, if it has one. A collection that the game built from proxies holds those. */
  proxyOrSelf(value: unknown): unknown;
  written(reshaped: boolean, entry: Entry): void;
}

type Method = (this: unknown, ...args: unknown[]) => unknown;
type Body = (context: ProxyContext, native: Method, args: unknown[], self: unknown) => unknown;
type FindContext = (proxy: unknown) => ProxyContext | undefined;

const run: Body = (context, native, args) => native.apply(context.target, args.map(context.unwrap));

const search: Body = (context, native, [sought, ...rest]) => {
  const found = native.call(context.target, context.unwrap(sought), ...rest);
  return found === false || found === -1 ? native.call(context.target, context.proxyOrSelf(sought), ...rest) : found;
};

const runAndWrap: Body = (context, native, args, self) => context.wrap(run(context, native, args, self));

const keyed: Body = (context, native, [key, ...rest]) => {
  const proxyOrSelf = context.proxyOrSelf(key);
  const stored = (context.target as Set<unknown>).has(proxyOrSelf) ? proxyOrSelf : context.unwrap(key);
  return context.wrap(native.call(context.target, stored, ...rest.map(context.unwrap)));
};

const forEach: Body = (context, native, [visit, thisArg], self) =>
  native.call(context.target, (value: unknown, key: unknown) =>
    (visit as Method).call(thisArg, context.wrap(value), context.wrap(key), self),
  );

function* iterate(context: ProxyContext, native: Method): Generator<unknown> {
  const givesPairs = native.name === 'entries';
  for (const item of native.call(context.target) as Iterable<unknown>) {
    yield givesPairs ? (item as unknown[]).map((part) => context.wrap(part)) : context.wrap(item);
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
  ['splice', (context, ...call): unknown => (run(context, ...call) as unknown[]).map((member) => context.wrap(member))],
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

function methodFor(key: PropertyKey, native: Entry, body: Body, contextOf: FindContext): Entry {
  const known = methods.get(native);
  if (known) return known;
  const writes = !READS.has(key);
  function method(this: unknown, ...args: unknown[]): unknown {
    const context = contextOf(this);
    if (!context) return (native as Method).apply(this, args);
    const result = body(context, native as Method, args, this);
    if (writes) context.written(false, method);
    return result;
  }
  methods.set(native, method);
  return method;
}

export function arrayMethod(key: PropertyKey, native: Entry, contextOf: FindContext): Entry {
  const body = ARRAY_BODIES.get(key);
  // A subclass's own version must run on the proxy, where its other writes are seen.
  const isNative = body && (methods.has(native) || Function.prototype.toString.call(native).includes('[native code]'));
  return isNative ? methodFor(key, native, body, contextOf) : native;
}

/** Every method of a Map or Set needs the real one as `this`. */
export function collectionMethod(key: PropertyKey, native: Entry, contextOf: FindContext): Entry {
  if (key in Object.prototype) return native;
  return methodFor(key, native, COLLECTION_BODIES.get(key) ?? run, contextOf);
}
