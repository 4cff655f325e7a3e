import type { Scope, ScopeManager, Variable } from 'eslint-scope';
import type * as ES from 'estree';
import { contains, isCallee, isFunction, isLoop, memberName, type Node, parentOf } from './syntax.js';

/** Linking the callbacks of these doubled the time of a hot loop, and an array never keeps them. */
const CALLS_BACK_AT_ONCE =
  /^(?:map|flatMap|forEach|filter|find(?:Last)?(?:Index)?|some|every|reduce(?:Right)?|sort|toSorted|replace(?:All)?)$/;

/** Which code runs only once, and which functions can outlive the call that made them. */
export class Lifetimes {
  private readonly once = new Map<Node, boolean>();
  private readonly escaping = new Map<Node, boolean>();

  constructor(private readonly manager: ScopeManager) {}

  /** Whether a node is evaluated at most once for each load of its file. */
  runsOnce(node: Node): boolean {
    const parent = parentOf(node);
    if (!parent) return true;
    let isOnce = this.once.get(parent);
    if (isOnce === undefined) {
      const repeats =
        isLoop(parent) ||
        (parent.type === 'PropertyDefinition' && !parent.static) ||
        (isFunction(parent) && !this.isCalledInPlace(parent) && !this.isModuleFactory(parent));
      this.once.set(parent, (isOnce = !repeats && this.runsOnce(parent)));
    }
    return isOnce;
  }

  /** Whether the code of a scope can run after the scope around it has ended. */
  outlivesOuter({ type, block }: Scope): boolean {
    return type === 'class-field-initializer' || (type === 'function' && isFunction(block) && this.escapes(block));
  }

  escapes(code: ES.Function): boolean {
    let escapes = this.escaping.get(code);
    if (escapes === undefined) {
      // Meanwhile it counts as escaping, for helpers that call each other.
      this.escaping.set(code, true);
      const isBrief = this.isCalledInPlace(code) || (!this.runsOnce(code) && this.isOnlyCalled(code));
      this.escaping.set(code, (escapes = Boolean(code.async || code.generator) || !isBrief));
    }
    return escapes;
  }

  /** The variable that a function is declared as, or is the first value of. */
  variableOf(code: ES.Function): Variable | undefined {
    const parent = parentOf(code);
    if (code.type === 'FunctionDeclaration') return code.id ? this.manager.getDeclaredVariables(code)[0] : undefined;
    const isValue = parent.type === 'VariableDeclarator' && parent.id.type === 'Identifier';
    return isValue ? this.manager.getDeclaredVariables(parent)[0] : undefined;
  }

  /** As in `(function () {})()`, with `call` or `apply` too. */
  private isCalledInPlace(code: ES.Function): boolean {
    const parent = parentOf(code);
    const isCalled = isCallee(code) || (/^(?:call|apply)$/.test(memberName(parent) ?? '') && isCallee(parent));
    return isCalled && !this.mentionsItself(code);
  }

  /** The body of a UMD file, which is passed to a wrapper that calls it or gives it to `define`. */
  private isModuleFactory(code: ES.Function): boolean {
    const call = parentOf(code);
    if (call.type !== 'CallExpression' || call.callee === code || !isFunction(call.callee)) return false;
    return this.manager.acquire(call.callee)!.through.some(({ identifier }) => identifier.name === 'define');
  }

  /** A callback of an array's method, or a local helper that only the function around it calls. */
  private isOnlyCalled(code: ES.Function): boolean {
    const parent = parentOf(code);
    if (this.mentionsItself(code)) return false;
    if (parent.type === 'CallExpression') return CALLS_BACK_AT_ONCE.test(memberName(parent.callee) ?? '');
    const variable = this.variableOf(code);
    // Outside strict mode, a function that is declared in a block is known after that block too.
    if (!variable || (variable.scope.variableScope !== variable.scope && code.type === 'FunctionDeclaration'))
      return false;
    if (variable.scope.type === 'global') return false;
    return variable.references.every(({ identifier, init, from }) => {
      if (init) return true;
      if (!isCallee(identifier as Node) || parentOf(identifier as Node).type === 'NewExpression') return false;
      for (let scope = from; scope !== variable.scope; scope = scope.upper!)
        if (scope.block !== code && this.outlivesOuter(scope)) return false;
      return true;
    });
  }

  /** By the name that only it can see, or by `arguments.callee`. */
  private mentionsItself(code: ES.Function): boolean {
    return this.manager.acquireAll(code)!.some((scope) => {
      if (scope.functionExpressionScope) return scope.variables[0].references.length > 0;
      const uses = scope.set.get('arguments')?.references ?? [];
      return uses.some(({ identifier }) => memberName(parentOf(identifier as Node)) === 'callee');
    });
  }
}

/** Whether a declaration can run again within one run of its scope, as a `var` in a loop does. */
export function isInLoop(declaration: Node, { block }: Scope): boolean {
  for (let node = declaration; node !== block && contains(block, node); node = parentOf(node))
    if (isLoop(node)) return true;
  return false;
}
