import type { ScopeAccess, VariableAccess } from '../../base/rewritten.js';

/** Its constructor returns the argument, so a subclass puts its #private field on that. */
const Passing = function (code: object): object {
  return code;
} as unknown as new (code: object) => object;

/** A #private field on a function cannot be seen by the game, and is much quicker to add than a WeakMap's entry. */
class Link extends Passing {
  readonly #scope: ScopeAccess | null;

  constructor(code: object, scope: ScopeAccess | null) {
    super(code);
    this.#scope = scope;
  }

  static scopeOf(code: object): ScopeAccess | null | undefined {
    return #scope in code ? code.#scope : undefined;
  }
}

export const { scopeOf } = Link;
/** Unlike `getOwnPropertyDescriptor`, these allocate nothing. */
const { __lookupGetter__: getterAt, __lookupSetter__: setterAt } = Object.prototype as Record<
  string,
  (key: string) => unknown
>;
const nativeBind = Function.prototype.bind;

export function link<T>(code: T, scope?: ScopeAccess): T {
  if (typeof code === 'function' && scopeOf(code) === undefined) new Link(code, scope ?? null);
  return code;
}

export function methods<T extends object>(object: T, scope?: ScopeAccess, ...keys: string[]): T {
  for (const key of keys) link(object[key as keyof T], scope);
  if (keys.length > 0) return object;
  for (const key of Reflect.ownKeys(object)) {
    const { value, get, set } = Object.getOwnPropertyDescriptor(object, key)!;
    link(get, scope);
    link(set, scope);
    // A function that was written in the literal is named after its key.
    if (typeof value === 'function' && (typeof key === 'symbol' || nameOf(value) === key)) link(value, scope);
  }
  return object;
}

export function getters<T extends object>(object: T, scope: ScopeAccess | undefined, ...keys: string[]): T {
  for (const key of keys) link(getterAt.call(object, key), scope);
  return object;
}

export function setters<T extends object>(object: T, scope: ScopeAccess | undefined, ...keys: string[]): T {
  for (const key of keys) link(setterAt.call(object, key), scope);
  return object;
}

/** Call it before the class's static fields are set, when all that it holds was written in its body. */
export function linkClass(type: { prototype: object }, scope?: ScopeAccess): void {
  link(type, scope);
  for (const holder of [type, type.prototype])
    for (const key of Reflect.ownKeys(holder))
      for (const part of Object.values(Object.getOwnPropertyDescriptor(holder, key)!)) link(part, scope);
}

function nameOf(code: object): unknown {
  return Object.getOwnPropertyDescriptor(code, 'name')?.value;
}

/** Stands in for a function whose `bind` is about to be called, and gives the result a scope of what was bound. */
export class Binder {
  private readonly method: unknown;

  constructor(private readonly target: { bind: unknown }) {
    this.method = target.bind;
  }

  bind(...bound: unknown[]): unknown {
    const { target, method } = this;
    const result: unknown = Reflect.apply(method as () => unknown, target, bound);
    if (method !== nativeBind) return result;
    const variables = (): VariableAccess[] =>
      bound.map((value, index) => [index === 0 ? 'this' : `argument${index}`, (): unknown => value]);
    return link(result, () => [undefined, ['target', (): unknown => target], ...variables()]);
  }
}
