// What the runtime of rewritten code (`rewrite/runtime/`) tells the rest of tickback.
import { SHARING_VERSION } from './shared.js';

/** A variable or a #private field. One with no setter never changes once it has its first value. */
export type VariableAccess = readonly [name: string, get: () => unknown, set?: (value: unknown) => void];

/**
 * Stands for one run of a function or a block. It lists the variables that outlive that run, after the scope around it.
 * Rewritten code makes only this one function, so a scope that is never recorded costs no more.
 */
export type ScopeAccess = () => readonly [outer: ScopeAccess | undefined, ...variables: VariableAccess[]];

export interface ClassAccess {
  /** False for an object that the class has not constructed. */
  readonly fields?: (instance: object) => VariableAccess[] | false;
  readonly statics?: () => VariableAccess[];
  /** Its name in the source, if a minifier has changed it. */
  readonly name?: string;
}

/** Something that a file reports while it loads. */
export interface FileReport {
  /** Its path in the project. */
  readonly file: string;
  readonly variables?: () => VariableAccess[];
  /** The globals that it uses without declaring them. */
  readonly reads?: readonly string[];
  readonly writes?: readonly string[];
  /** The globals that a classic script declares. They are among its variables. */
  readonly declares?: readonly string[];
}

/** A WeakMap or a WeakSet. The value of a WeakSet's entry is `true`. */
export interface WeakTable {
  /** That of the variable or field which it was made for. */
  readonly name: string;
  has(key: object): boolean;
  get(key: object): unknown;
  set(key: object, value: unknown): void;
  delete(key: object): void;
  /** The keys that `tablesOf` does not account for. It accounts for none until a scan has called this. */
  keys(): object[];
}

/** What a proxy of rewritten code was made of. */
export interface ProxyParts {
  readonly target: object;
  /** It holds the handler, and the proxy's entries in weak collections. */
  readonly record: object;
  /** Whether the target had no proxy before. Then the record is its hidden field `#proxy`. */
  readonly isFirst: boolean;
}

export interface RewrittenCode {
  /** It only grows. */
  readonly reports: readonly FileReport[];
  /** By package, the versions of the engines that have loaded. It only grows. */
  readonly releases: ReadonlyMap<string, string>;
  /** Called after each write to a variable or a #private field, with the function that the game's line called. */
  onWrite: ((entry: (value: unknown) => unknown) => void) | undefined;
  /** The same, with the variable's name, while `isAfterWait`. */
  onLateWrite: ((name: string, entry: (value: unknown) => unknown) => void) | undefined;
  /** Set when an `await` ends or a promise's callback starts. The listener clears it with each frame. */
  isAfterWait: boolean;
  /** Set once a rewind has scanned the state. */
  isRecorded: boolean;

  /** Null for a function or class that has no scope but its file's. Undefined for one that is not rewritten. */
  scopeOf(code: object): ScopeAccess | null | undefined;
  classOf(type: object): ClassAccess | undefined;
  /** Whether the platform had this global before the game started. */
  isPlatformGlobal(name: string): boolean;

  /** Undefined for any object but a proxy that rewritten code has made with `new`. */
  partsOf(proxy: object): ProxyParts | undefined;
  firstProxyOf(target: object): object | undefined;

  /** Undefined for any object but a weak collection of rewritten code. */
  tableOf(collection: object): WeakTable | undefined;
  /** The long-lived collections that have this key, oldest first. Their entries are recorded as fields of the key. */
  tablesOf(key: object): readonly WeakTable[] | undefined;
  /** How many times a key has joined or left one of those, or an object has been through `Object.defineProperty`. */
  readonly keyChanges: number;
  /** The keys that have done so since `keyChanges` was `count`. Undefined if that is too long ago. */
  changedKeys(count: number): readonly object[] | undefined;

  /**
   * Call it at the end of each frame. A restore of a frame is complete only if this still returns what it did then.
   * It grows when an `await`, a `yield` or a promise's callback starts or ends a wait that spans a call of this method,
   * and when a file loads. Once the game has state that no scan can read, it grows at every call.
   */
  progress(): number;
  /** What last made `progress` grow, as a phrase for the user, such as `WebAssembly memory`. */
  readonly progressCause: string;
  /** Makes `progress` grow, for any other step that no restore can take back. */
  advance(cause: string): void;
  /** The code that was left alone and has run, such as `eval at src/level.js:4`. */
  readonly skipped: ReadonlySet<string>;
  isWasmMemory(buffer: object): boolean;
}

export const REWRITTEN_CODE: unique symbol = Symbol.for(`tickback.${SHARING_VERSION}.rewritten`);

let found: RewrittenCode | undefined;

/** Undefined unless the runtime is installed. */
export function rewrittenCode(): RewrittenCode | undefined {
  return (found ??= (globalThis as { [REWRITTEN_CODE]?: RewrittenCode })[REWRITTEN_CODE]);
}

/** The remedy that needs no change to the game, to follow one that does. */
export function adviseRewriting(): string {
  return rewrittenCode()
    ? 'Or have that code rewritten too: it may be excluded, or come from another origin.'
    : 'Or add the plugin tickback/vite, or use tickback serve or tickback/register: they record this with no line added.';
}
