import { analyze, type Scope, type ScopeManager, type Variable } from 'eslint-scope';
import type * as ES from 'estree';
import { visitorKeys } from 'oxc-parser';
import { isInLoop, Lifetimes } from './lifetimes.js';
import { findOwnCode, type OwnCode } from './own-code.js';
import { isCallee, isFunction, linkParents, type Node, parentOf } from './syntax.js';

export type SourceType = 'module' | 'commonjs' | 'script';

/** A variable that is recorded. An arrow function's `this` counts as one. */
export interface Kept {
  readonly name: string;
  /** Undefined for `this` and `arguments`, which mean something else inside another function. */
  readonly declaration: Node | undefined;
  readonly uses: readonly Node[];
  readonly hasSetter: boolean;
  /** Only its file's top-level code uses it, so it is recorded once that code has ended. */
  readonly isLate: boolean;
}

/** The values of these cannot be changed from the console, unless the game changes them too. */
const CODE = /^(?:FunctionName|ClassName)$/;
const JSON_FILE = /\.json(?:$|\?)/;
const WEAK_COLLECTION = /^Weak(?:Map|Set)$/;
/** An inserted function could not always mention a variable with such a name. */
const AWKWARD_NAME = /^(?:await|yield|eval|let|async)$/;

/** Works out which variables outlive the code that declared them, and which scopes each function needs. */
export class Scopes {
  readonly manager: ScopeManager;
  readonly lifetimes: Lifetimes;
  readonly top: Scope;
  readonly ownCode: OwnCode;
  readonly kept = new Map<Scope, Kept[]>();
  /** The identifiers that write a recorded variable or a global. */
  readonly writes = new Set<Node>();
  /** The identifiers that no declaration of this file accounts for. */
  readonly free = new Set<Node>();
  /** The expressions that may be `WeakMap` or `WeakSet`. */
  readonly weakTypes = new Set<Node>();
  /** The calls of `eval` that can see the variables around them. */
  readonly evals: Node[] = [];
  /** For each scope, the nearest one around it that has a variable which it uses, and is not `isOfFile`. */
  private readonly outers = new Map<Scope, Scope>();
  private readonly seenByEval = new Set<Scope>();
  private readonly exported = new Set<Variable | undefined>();

  /** `isOwn` is false for a dependency, of which less is worth showing. */
  constructor(
    code: string,
    program: ES.Program,
    sourceType: SourceType,
    private readonly isOwn: boolean,
  ) {
    const usesOfThis = linkParents(program);
    this.manager = analyze(program, {
      ecmaVersion: 2026,
      sourceType,
      optimistic: true,
      ignoreEval: true,
      childVisitorKeys: visitorKeys,
    });
    this.lifetimes = new Lifetimes(this.manager);
    this.top = this.manager.acquire(program, true)!;
    this.ownCode = findOwnCode(code, program, this.manager, (node) => this.lifetimes.runsOnce(node));
    this.findFreeNames();
    this.findExports(program);
    for (const scope of this.manager.scopes) for (const variable of scope.variables) this.consider(variable);
    this.keepThis(usesOfThis);
  }

  /** Whether a scope is entered once, so that its variables count as those of the file. */
  isOfFile(scope: Scope): boolean {
    const body = bodyOf(scope);
    return body !== undefined && this.lifetimes.runsOnce(body);
  }

  outerOf(scope: Scope): Scope | undefined {
    return this.outers.get(scope);
  }

  /** The outermost scope of a function or a class. Its own name is inside that. */
  scopeOf(code: Node): Scope {
    return this.manager.acquireAll(code)!.find(({ type }) => type !== 'class-field-initializer')!;
  }

  private findFreeNames(): void {
    for (const reference of this.manager.globalScope!.through) {
      const identifier = reference.identifier as ES.Identifier;
      this.free.add(identifier);
      if (reference.isWrite()) this.writes.add(identifier);
      if (WEAK_COLLECTION.test(identifier.name)) this.followWeakType(identifier);
      if (identifier.name !== 'eval' || !isCallee(identifier)) continue;
      this.evals.push(identifier);
      for (let scope: Scope | null = reference.from; scope; scope = scope.upper) this.seenByEval.add(scope);
    }
  }

  /** Many a library has `const Cache = typeof WeakMap === 'function' ? WeakMap : Map`. */
  private followWeakType(node: Node): void {
    if (this.weakTypes.has(node)) return;
    this.weakTypes.add(node);
    const parent = parentOf(node);
    if (parent.type === 'ConditionalExpression' || parent.type === 'LogicalExpression') this.followWeakType(parent);
    if (parent.type !== 'VariableDeclarator' || parent.init !== node || parent.id.type !== 'Identifier') return;
    for (const { identifier } of this.manager.getDeclaredVariables(parent)[0].references)
      this.followWeakType(identifier as Node);
  }

  private findExports({ body }: ES.Program): void {
    for (const node of body) {
      if (node.type !== 'ExportDefaultDeclaration' && (node.type !== 'ExportNamedDeclaration' || node.source)) continue;
      const declared = node.declaration ? this.manager.getDeclaredVariables(node.declaration as Node) : [];
      for (const variable of declared) if (variable.scope === this.top) this.exported.add(variable);
      for (const { local } of 'specifiers' in node ? node.specifiers : [])
        this.exported.add(this.top.set.get((local as ES.Identifier).name));
    }
  }

  private consider(variable: Variable): void {
    const { name, scope, defs, references } = variable;
    const imported = defs[0]?.type === 'ImportBinding' ? String(defs[0].parent.source.value) : undefined;
    // An import is recorded with the file that exports it, unless that is data.
    if ((imported && !JSON_FILE.test(imported)) || AWKWARD_NAME.test(name)) return;
    if (this.ownCode.variables.has(variable)) return;
    const isOfFile = this.isOfFile(scope);
    // The outer variable of the same name has it.
    if (scope.block.type === 'ClassDeclaration' && this.isOfFile(scope.upper!)) return;
    // A function or a class is at hand wherever its own code runs.
    const least = scope.type === 'class' || scope.functionExpressionScope ? 2 : 1;
    const captures = references.filter(({ from }) => this.crossings(from, scope) >= least);
    const isShared =
      defs.length > 0 &&
      (scope.type === 'global' || this.exported.has(variable) || (isOfFile && defs[0].type === 'ClassName'));
    const isLate = captures.length === 0 && !isShared;
    if (isLate && !(this.isOwn && scope === this.top && defs.length > 0)) return;

    const isConstant =
      defs.length === 0 || imported !== undefined || least === 2 || /const|using/.test(kindOf(variable));
    const isTunable = isOfFile && this.isOwn && !CODE.test(defs[0]?.type);
    const hasSetter = !isConstant && (isTunable || this.canChange(variable));
    const uses = references.map(({ identifier }) => identifier as Node);
    this.keep(scope, { name, declaration: variable.identifiers[0], uses, hasSetter, isLate }, captures);
    if (!hasSetter || isLate) return;
    for (const reference of references) if (reference.isWrite()) this.writes.add(reference.identifier as Node);
  }

  private canChange(variable: Variable): boolean {
    const { scope, defs, references } = variable;
    if (scope.type === 'global' || this.seenByEval.has(scope) || defs.length > 1) return true;
    if (references.some((reference) => reference.isWrite() && !reference.init)) return true;
    if (kindOf(variable) === 'var') return isInLoop(defs[0].node, scope);
    // Outside strict mode, a write to `arguments` changes the parameter.
    return defs[0].type === 'Parameter' && !scope.isStrict && Boolean(scope.set.get('arguments')?.references.length);
  }

  private keepThis(uses: readonly Node[]): void {
    const byOwner = new Map<Scope, { node: Node; from: Scope }[]>();
    for (const node of uses) {
      let holder = node;
      while (!this.manager.acquire(holder)) holder = parentOf(holder);
      const from = this.manager.acquire(holder, true)!;
      let owner = from.variableScope;
      while (owner.type === 'function' && owner.block.type === 'ArrowFunctionExpression')
        owner = owner.upper!.variableScope;
      if (owner === this.top || this.crossings(from, owner) === 0) continue;
      if (!byOwner.get(owner)?.push({ node, from })) byOwner.set(owner, [{ node, from }]);
    }
    for (const [owner, found] of byOwner) {
      const nodes = found.map(({ node }) => node);
      this.keep(owner, { name: 'this', declaration: undefined, uses: nodes, hasSetter: false, isLate: false }, found);
    }
  }

  private keep(home: Scope, variable: Kept, captures: readonly { from: Scope }[]): void {
    if (!this.kept.get(home)?.push(variable)) this.kept.set(home, [variable]);
    if (this.isOfFile(home)) return;
    for (const { from } of captures) {
      for (let scope = from; scope !== home; scope = scope.upper!) {
        const known = this.outers.get(scope);
        if (!known || isInside(home, known)) this.outers.set(scope, home);
      }
    }
  }

  /** How many of the scopes from `from` up to `home` can outlive the one around them. */
  private crossings(from: Scope, home: Scope): number {
    let count = 0;
    for (let scope = from; scope !== home; scope = scope.upper!) if (this.lifetimes.outlivesOuter(scope)) count++;
    return count;
  }
}

/** The statement in which all of a scope's variables are in sight, and at whose start a statement can be put. */
export function bodyOf({ type, block }: Scope): Node | undefined {
  if (/^(?:switch|with|class|class-field-initializer|function-expression-name)$/.test(type)) return undefined;
  if (isFunction(block)) return block.body.type === 'BlockStatement' ? block.body : undefined;
  return type === 'for' || type === 'catch' ? (block as ES.ForStatement | ES.CatchClause).body : block;
}

function kindOf({ defs }: Variable): string {
  return defs[0]?.type === 'Variable' ? defs[0].parent.kind : '';
}

export function isInside(inner: Scope, outer: Scope): boolean {
  for (let scope = inner.upper; scope; scope = scope.upper) if (scope === outer) return true;
  return false;
}
