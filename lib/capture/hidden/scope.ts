import type { ScopeAccess, VariableAccess } from '../../base/rewritten.js';
import { engines } from './engines.js';
import { Variable } from './variable.js';

/** A name, and either a Variable or a value that never changes. */
export type Field = readonly [name: string, value: unknown];

const scopes = new WeakMap<ScopeAccess, Scope>();
const fieldsByScope = new WeakMap<object, readonly Field[]>();

/** The variables of a file, or of one run of a function or a block. Its fields are hidden ones, and never change. */
export class Scope {
  /** Users see it in the state tree and in files, so a minifier must not change it. */
  static readonly name: string = 'Scope';

  constructor(fields: readonly Field[]) {
    fieldsByScope.set(this, fields);
  }
}

export function fieldsOfScope(object: object): readonly Field[] | undefined {
  return fieldsByScope.get(object);
}

export function scopeFor(access: ScopeAccess): Scope {
  let scope = scopes.get(access);
  if (!scope) {
    const [outer, ...variables] = access();
    const fields = (engines.narrow?.(access, variables) ?? variables).map(fieldFor);
    scopes.set(access, (scope = new Scope(outer ? [...fields, ['#outer', scopeFor(outer)]] : fields)));
  }
  return scope;
}

/** A constant that has its value needs no node of its own. */
export function fieldFor([name, get, set]: VariableAccess): Field {
  const variable = new Variable(get, set);
  const value = set ? undefined : variable.current;
  return [name, value === undefined ? variable : value];
}
