import type * as ES from 'estree';
import type { AccessWriter } from './access.js';
import type { Insertions } from './insertions.js';
import type { Origins } from './origins.js';
import { HOOKS } from './runtime/hooks.js';
import { isInside, type Scopes } from './scopes.js';
import {
  isAnonymous,
  isFunction,
  isWritten,
  keyOf,
  memberName,
  type Node,
  parentOf,
  quote,
  startOf,
} from './syntax.js';

const NAMING_OPERATOR = /^(?:\|\||&&|\?\?)?=$/;
const NO_SCOPE = 'void 0';
const HOOK_BY_KIND = { init: 'methods', get: 'getters', set: 'setters' };

/** Links each function and class to the scope that it closes over, and leaves its name as it was. */
export class Closures {
  constructor(
    private readonly scopes: Scopes,
    private readonly access: AccessWriter,
    private readonly insertions: Insertions,
    private readonly origins: Origins,
  ) {}

  /** The statements that link the functions which a list of statements declares. */
  declarations(statements: readonly Node[]): string {
    return statements
      .map((node) => (node.type.startsWith('Export') && (node as ES.ExportNamedDeclaration).declaration) || node)
      .filter((node): node is ES.FunctionDeclaration => node.type === 'FunctionDeclaration')
      .filter((code) => code.id && this.scopes.lifetimes.escapes(code) && !this.scopes.ownCode.nodes.has(code))
      .map((code) => `${HOOKS}.link(${[code.id.name, ...this.scopeArgument(code)]});${this.naming(code)}`)
      .join('');
  }

  expression(code: ES.FunctionExpression | ES.ArrowFunctionExpression): void {
    const parent = parentOf(code);
    if (isMethod(code) || !this.scopes.lifetimes.escapes(code)) return;
    const name = isAnonymous(code) ? inferredName(code) : undefined;
    if (name === null) return this.computedField(parent as ES.PropertyDefinition, code);
    // An engine names `a.b = function () {}` in stacks, if it sees that very form. `assignment` links it.
    if (parent.type === 'AssignmentExpression' && parent.operator === '=' && parent.left.type === 'MemberExpression')
      return;
    if (name !== undefined) {
      const key = quote(name);
      this.insertions.wrap(code, `{${name === '__proto__' ? `[${key}]` : key}:`, `}[${key}]`);
    }
    this.insertions.call(code, `${HOOKS}.link(`, this.scopeArgument(code));
  }

  assignment(node: ES.AssignmentExpression): void {
    const { operator, left, right } = node;
    if (operator !== '=' || left.type !== 'MemberExpression' || !isFunction(right)) return;
    // V8 would put a plain callee into the name that stacks show. And a statement must not start with a parenthesis.
    const opening = `${startsStatement(node) ? '0,' : ''}(0,${HOOKS}.link)(`;
    this.insertions.call(node, opening, this.scopeArgument(right));
  }

  object(node: ES.ObjectExpression): void {
    const { scopes } = this;
    const methods = node.properties.filter((each): each is ES.Property => 'value' in each && isMethod(each.value));
    if (methods.length === 0) return;
    const outers = [...new Set(methods.flatMap(({ value }) => scopes.outerOf(scopes.scopeOf(value)) ?? []))];
    const nearest = outers.find((scope) => !outers.some((other) => isInside(other, scope)));
    const scope = this.access.scopeFor(nearest, node) ?? NO_SCOPE;
    const keysOf = (kinds: RegExp): (string | undefined)[] =>
      node.properties.flatMap((each) =>
        each.type !== 'Property' ? undefined : kinds.test(each.kind) ? keyOf(each) : [],
      );
    const [fields, accessors] = [keysOf(/init/), keysOf(/get|set/)];
    const areKnown = [...fields, ...accessors].every((key) => key !== undefined && key !== '__proto__');
    // Finding the methods as the code runs made a game of closures a third slower.
    if (!areKnown || accessors.some((key) => fields.includes(key)))
      return this.insertions.call(node, `${HOOKS}.methods(`, [scope]);
    for (const [kind, hook] of Object.entries(HOOK_BY_KIND)) {
      const keys = methods.filter((method) => method.kind === kind).map((method) => quote(keyOf(method)!));
      if (keys.length > 0) this.insertions.call(node, `${HOOKS}.${hook}(`, [scope, ...keys]);
    }
  }

  /** A static block is the one place that has both the class and its #private names. */
  class(node: ES.Class): void {
    const parent = parentOf(node);
    const variable = parent.type === 'VariableDeclarator' ? parent.id : undefined;
    const scope = this.access.scopeFor(this.scopes.outerOf(this.scopes.scopeOf(node)), node) ?? NO_SCOPE;
    const access = this.access.classAccess(node, variable ?? node.id ?? undefined);
    this.insertions.append(startOf(node.body) + 1, `static{${HOOKS}.type(this,${scope}${access ? `,${access}` : ''})}`);
  }

  /** A call around the function would cost it its name, which only running the code tells. So the key reports it. */
  private computedField({ key }: ES.PropertyDefinition, code: ES.Function): void {
    if (this.scopeArgument(code).length === 0) return;
    const { file, line } = this.origins.of(key);
    this.insertions.call(key, `${HOOKS}.skipped(`, [quote(`a function in a computed field at ${file}:${line}`)]);
  }

  /** For a constructor in the style before `class`, whose name labels its objects. */
  private naming({ id }: ES.FunctionDeclaration): string {
    const name = this.origins.map && this.origins.of(id).name;
    return name && name !== id.name && /^[A-Z]/.test(name) ? `${HOOKS}.named(${id.name},${quote(name)});` : '';
  }

  private scopeArgument(code: ES.Function): string[] {
    const scope = this.access.scopeFor(this.scopes.outerOf(this.scopes.scopeOf(code)), code);
    // The scan enters a function that has a scope, and so sees a field such as `fire.cooldown` from the start.
    return scope ? [scope] : this.getsFields(code) ? ['()=>[]'] : [];
  }

  private getsFields(code: ES.Function): boolean {
    const uses = this.scopes.lifetimes.variableOf(code)?.references ?? [];
    return uses.some(({ identifier }) => {
      const member = parentOf(identifier as Node);
      return (memberName(member) ?? 'prototype') !== 'prototype' && isWritten(member);
    });
  }
}

function startsStatement(node: Node): boolean {
  const parent = parentOf(node);
  if (startOf(parent) !== startOf(node)) return false;
  return parent.type === 'ExpressionStatement' || startsStatement(parent);
}

/** A function that takes its name from a key of a class or an object literal, and is linked with that. */
function isMethod(node: Node): boolean {
  const parent = parentOf(node);
  if (!isFunction(node) || !isAnonymous(node)) return false;
  return (parent.type === 'MethodDefinition' || parent.type === 'Property') && parent.value === node;
}

/** The name that the language gives to an anonymous function. Null if only running the code tells. */
function inferredName(code: Node): string | null | undefined {
  const parent = parentOf(code);
  if (parent.type === 'ExportDefaultDeclaration') return 'default';
  if (parent.type === 'PropertyDefinition') return parent.value === code ? (keyOf(parent) ?? null) : undefined;
  if (parent.type === 'VariableDeclarator') return parent.id.type === 'Identifier' ? parent.id.name : undefined;
  if (parent.type !== 'AssignmentPattern' && parent.type !== 'AssignmentExpression') return undefined;
  const names = parent.type === 'AssignmentPattern' || NAMING_OPERATOR.test(parent.operator);
  // `(f) = () => {}` gives no name.
  return names && parent.left.type === 'Identifier' && startOf(parent.left) === startOf(parent)
    ? parent.left.name
    : undefined;
}
