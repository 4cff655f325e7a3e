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
  type(type: { prototype: object }, scope?: ScopeAccess, access?: ClassAccess): void;
  /** `name` is given for a write to one variable or #private field. */
  wrote<T>(value: T, name?: string): T;
  file(report: FileReport): void;
  /** Wraps a call of `Object.defineProperty`. */
  defined<T extends object>(object: T): T;
  /** Says that code which was left alone is running. */
  skipped<T>(value: T, place: string): T;
  /** Gives a function the name that it had before a minifier changed it. */
  named(code: object, name: string): void;
  /** For `export default` of an expression, which no variable holds. */
  exported<T>(value: T, file: string): T;
  /** Wraps the receiver of a call of `bind`, `then`, `catch` or `finally`. */
  on(receiver: unknown, method: string): unknown;
  /** Wraps `WeakMap` or `WeakSet` after `new`. `site` names a place in the code that can run more than once. */
  weak(type: unknown, name: string, site?: string): unknown;
  /** `wake(sleep(), await x)` */
  sleep(): number;
  wake<T>(since: number, value?: T): T | undefined;
  /** The same for a `yield`, whose code goes on within its caller. */
  step<T>(since: number, value?: T): T | undefined;
}

const PASSING: readonly Exclude<keyof Hooks, 'wake' | 'step'>[] = [
  'link',
  'methods',
  'type',
  'wrote',
  'file',
  'defined',
  'skipped',
  'named',
  'exported',
  'on',
  'weak',
  'sleep',
];

/** The source of hooks that do nothing, for where there is no runtime. It can stand wherever an identifier is read. */
export const IDLE_HOOKS = `Object({${PASSING.map((name) => `${name}:v=>v`).join()},wake:(_,v)=>v,step:(_,v)=>v})`;
