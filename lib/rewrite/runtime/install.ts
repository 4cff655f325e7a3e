import {
  type ClassAccess,
  type FileReport,
  REWRITTEN_CODE,
  type RewrittenCode,
  rewrittenCode,
} from '../../base/rewritten.js';
import { HOOKS, type Hooks, IDLE_HOOKS } from './hooks.js';
import { Binder, getters, link, linkClass, methods, scopeOf, setters } from './links.js';
import { firstProxyOf, NotedProxy, partsOf } from './proxies.js';
import { advance, latest, noteUnreadable, progress, progressCause, sleep, step, Waiter, wake } from './waits.js';
import { isWasmMemory, watchWasm } from './wasm.js';
import {
  changedKeys,
  countKeyChanges,
  isFirstAt,
  noteChange,
  noteCollection,
  notingMethods,
  tableOf,
  tablesOf,
} from './weak.js';

/** Call it before any rewritten code runs, and before `createRewind`. A second call does nothing. */
export function installRuntime(): void {
  if (rewrittenCode()) return;
  const reports: FileReport[] = [];
  // Every write reads this. An object with getters, as `code` is, made that several times slower.
  const watching: Pick<RewrittenCode, 'onWrite'> = { onWrite: undefined };
  const releases = new Map<string, string>();
  const skipped = new Set<string>();
  const unheld = new Map<string, unknown>();
  const classes = new WeakMap<object, ClassAccess>();
  const platformGlobals = new Set(Object.getOwnPropertyNames(globalThis));
  const code: RewrittenCode = {
    reports,
    releases,
    get onWrite(): RewrittenCode['onWrite'] {
      return watching.onWrite;
    },
    set onWrite(listener) {
      watching.onWrite = listener;
    },
    onLateWrite: undefined,
    get isAfterWait(): boolean {
      return latest.hasWoken;
    },
    set isAfterWait(value) {
      latest.hasWoken = value;
    },
    isRecorded: false,
    scopeOf,
    classOf: (type) => classes.get(type),
    isPlatformGlobal: (name) => platformGlobals.has(name) || name in Object.getPrototypeOf(globalThis),
    partsOf,
    firstProxyOf,
    tableOf,
    tablesOf,
    get keyChanges(): number {
      return countKeyChanges();
    },
    changedKeys,
    progress,
    get progressCause(): string {
      return progressCause();
    },
    advance,
    skipped,
    isWasmMemory,
  };
  const noting = notingMethods((entry) => code.onWrite?.(entry as () => unknown));

  const hooks: Hooks = {
    link,
    methods,
    getters,
    setters,
    sleep,
    wake,
    step,
    type(type, scope, access) {
      linkClass(type, scope);
      if (access) classes.set(type, access);
    },
    wrote(value, name) {
      if (watching.onWrite !== undefined) watching.onWrite(hooks.wrote);
      else if (latest.hasWoken && name !== undefined) code.onLateWrite?.(name, hooks.wrote);
      return value;
    },
    file(report) {
      reports.push(report);
      advance(`the loading of ${report.file}`);
    },
    release: (name, version) => void releases.set(name, version),
    defined(object) {
      if (code.isRecorded) noteChange(object);
      return object;
    },
    skipped(value, place) {
      skipped.add(place);
      noteUnreadable(place);
      return value;
    },
    named(code, name) {
      classes.set(code, { name });
    },
    exported(value, file) {
      hooks.file({ file, variables: () => [['default', (): unknown => value]] });
      return value;
    },
    hold(value, key) {
      // Not the platform's, as in `new Audio(url).play()`.
      if (scopeOf(Object(Object(value).constructor)) === undefined && value !== undefined) return value;
      unheld.set(key, value);
      watching.onWrite?.(hooks.hold as () => unknown);
      return value;
    },
    held: (key) => unheld.get(key),
    on(receiver, method) {
      if (method === 'bind') return typeof receiver === 'function' ? new Binder(receiver) : receiver;
      return isPlainPromise(receiver, method) ? new Waiter(receiver) : receiver;
    },
    proxy: (type) => (type === Proxy ? NotedProxy : type),
    weak(type, name, site) {
      if (type !== WeakMap && type !== WeakSet) return type;
      return function (members?: Iterable<unknown> | null): object {
        const collection = type === WeakMap ? new WeakMap() : new WeakSet();
        // A replay would make another, so only the set-up's can count as made once.
        noteCollection(collection, name, site === undefined || (!code.isRecorded && isFirstAt(site)));
        const adder = type === WeakMap ? 'set' : 'add';
        Object.defineProperties(collection, { [adder]: noting[adder], delete: noting.delete });
        const add = (noting[adder].value as (key: unknown, value: unknown) => void).bind(collection);
        if (members !== undefined && members !== null)
          (type === WeakMap ? new Map(members as Iterable<[unknown, unknown]>) : new Set(members)).forEach(
            (value, key) => add(key, value),
          );
        return collection;
      };
    },
  };
  Object.defineProperty(globalThis, REWRITTEN_CODE, { value: code });
  Object.defineProperty(globalThis, HOOKS, { value: hooks, enumerable: false, writable: true, configurable: true });
  patchToString();
  watchWasm();
}

function isPlainPromise(value: unknown, method: string): value is Promise<unknown> {
  const isPromise = typeof value === 'object' && value !== null && Object.getPrototypeOf(value) === Promise.prototype;
  return isPromise && !Object.hasOwn(value, method) && !Object.hasOwn(value, 'then');
}

/** A scope's constant where it is read, or else the hooks. A bundler may have added to the constant's name. */
const MENTIONS = /\$tickback(?:(_[\w$]+)(?![\w$]|\s*=)|(?=\.))/g;

/** Code that is run from a function's text, as in a worker, has neither the hooks nor the scopes around that function. */
function patchToString(): void {
  const native = Function.prototype.toString;
  const { toString } = {
    toString(this: unknown): string {
      const text = native.call(this === toString ? native : this);
      return text.includes(HOOKS) ? text.replace(MENTIONS, (_, scope) => (scope ? 'null' : IDLE_HOOKS)) : text;
    },
  };
  Function.prototype.toString = toString;
}
