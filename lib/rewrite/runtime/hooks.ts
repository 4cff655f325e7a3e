// What the transform and the runtime agree on.
import type { ClassAccess, FileReport, ScopeAccess } from '../../base/rewritten.js';

/** The global that rewritten code calls. As a global, it is there even for a module that an import cycle has not yet run. */
export const HOOKS = '$tickback';
/** With a number after it, the constant that holds a `ScopeAccess`. */
export const SCOPE_PREFIX = '$tickback_';

export interface Hooks {
  /** Ties a function to the scope that it closes over. */
  link<T>(code: T, scope?: ScopeAccess): T;
  /** The same for the methods of an object literal. With no keys, it finds them itself. */
  methods<T extends object>(object: T, scope?: ScopeAccess, ...keys: string[]): T;
  getters<T extends object>(object: T, scope: ScopeAccess | undefined, ...keys: string[]): T;
  setters<T extends object>(object: T, scope: ScopeAccess | undefined, ...keys: string[]): T;
  type(type: { prototype: object }, scope?: ScopeAccess, access?: ClassAccess): void;
  /** `name` is given for a write to one variable or #private field. */
  wrote<T>(value: T, name?: string): T;
  file(report: FileReport): void;
  /** Says that a file of an engine's package has loaded. */
  release(name: string, version: string): void;
  /** Wraps a call of `Object.defineProperty`. */
  defined<T extends object>(object: T): T;
  /** Says that code which was left alone is running. */
  skipped<T>(value: T, place: string): T;
  /** Gives a function the name that it had before a minifier changed it. */
  named(code: object, name: string): void;
  /** For `export default` of an expression, which no variable holds. */
  exported<T>(value: T, file: string): T;
  /** Keeps an object that the game has made and put nowhere. */
  hold<T>(value: T, key: string): T;
  held(key: string): unknown;
  /** Wraps the receiver of a call of `bind`, `then`, `catch` or `finally`. */
  on(receiver: unknown, method: string): unknown;
  /** Wraps `WeakMap` or `WeakSet` after `new`. `site` names a place in the code that can run more than once. */
  weak(type: unknown, name: string, site?: string): unknown;
  /** Wraps `Proxy` after `new`. */
  proxy(type: unknown): unknown;
  /** `wake(sleep(), await x)` */
  sleep(): number;
  wake<T>(since: number, value?: T): T | undefined;
  /** The same for a `yield`, whose code goes on within its caller. */
  step<T>(since: number, value?: T): T | undefined;
}

const PASSING: readonly Exclude<keyof Hooks, 'wake' | 'step'>[] = [
  'link',
  'methods',
  'getters',
  'setters',
  'type',
  'wrote',
  'file',
  'release',
  'defined',
  'skipped',
  'named',
  'exported',
  'hold',
  'held',
  'on',
  'weak',
  'proxy',
  'sleep',
];

/** The source of hooks that do nothing, for where there is no runtime. It can stand wherever an identifier is read. */
export const IDLE_HOOKS = `Object({${PASSING.map((name) => `${name}:v=>v`).join()},wake:(_,v)=>v,step:(_,v)=>v})`;
