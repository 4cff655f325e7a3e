import type * as ES from 'estree';
import type MagicString from 'magic-string';
import { AccessWriter, report, variableAccess } from './access.js';
import { Closures } from './closures.js';
import { Insertions } from './insertions.js';
import { isDependency, type Origins } from './origins.js';
import { HOOKS, IDLE_HOOKS } from './runtime/hooks.js';
import { bodyOf, Scopes, type SourceType } from './scopes.js';
import {
  endOf,
  forEachChild,
  isAnonymous,
  isFunction,
  isWritten,
  keyOf,
  memberName,
  type Node,
  parentOf,
  quote,
  startOf,
  targetsOf,
} from './syntax.js';
import { Unheld } from './unheld.js';

const WATCHED_METHOD = /^(?:bind|then|catch|finally)$/;
const DEFINING_METHOD = /^definePropert(?:y|ies)$/;
const GLOBAL_OBJECT = /^(?:window|self|globalThis|global)$/;
/** Ends a wait whose start is not known. */
const WAKE = `${HOOKS}.wake(-1);`;

/** One pass over a file. Every variable and #private field stays what it is: the pass only adds ways to reach them. */
export class Transform {
  private readonly scopes: Scopes;
  private readonly access: AccessWriter;
  private readonly closures: Closures;
  private readonly insertions: Insertions;
  private readonly unheld: Unheld;
  private readonly globalsRead = new Set<string>();
  private readonly globalsWritten = new Set<string>();
  /** How many `await`s and `yield`s the pass has met in the function that it is in. */
  private waits = 0;

  constructor(
    code: string,
    private readonly program: ES.Program,
    private readonly sourceType: SourceType,
    private readonly origins: Origins,
  ) {
    this.scopes = new Scopes(code, program, sourceType, !isDependency(origins.file));
    this.access = new AccessWriter(this.scopes, origins);
    this.insertions = new Insertions(code);
    this.unheld = new Unheld(this.insertions, origins);
    this.closures = new Closures(this.scopes, this.access, this.insertions, origins);
  }

  run(): MagicString {
    const { program, scopes, insertions } = this;
    const prologue = this.access.prologue(scopes.top) + this.closures.declarations(program.body);
    forEachChild(program, this.visit);
    const global = scopes.top.set.has('globalThis') ? '(0,eval)("this")' : 'globalThis';
    const fallback = `if(typeof ${HOOKS}>"u")${global}.${HOOKS}=${IDLE_HOOKS};`;
    this.begin(
      program.body,
      startOf(program.body[0]),
      fallback + this.fileReport() + this.unheld.prologue() + prologue,
    );
    const epilogue = this.access.epilogue();
    insertions.append(endOf(program.body.at(-1)!), epilogue && `;${epilogue}`);
    return insertions.apply();
  }

  private readonly visit = (node: Node): void => {
    if (node.type === 'Identifier') return this.noteGlobal(node);
    if (node.type === 'Literal') return;
    if (this.scopes.ownCode.nodes.has(node)) return;
    // Any name inside it may be a property of its object, the inserted names too.
    if (node.type === 'WithStatement') {
      this.visit(node.object);
      return this.skip('with', node.object);
    }
    if (node.type === 'BlockStatement' || node.type === 'StaticBlock') {
      // Any addition would fail its validation. Its state is in a buffer of the game's, and is recorded with that.
      if (node.body.some((each) => (each as ES.Directive).directive === 'use asm')) return;
      this.openBlock(node);
    } else if (node.type === 'ClassBody') this.closures.class(parentOf(node) as ES.Class);
    else if (node.type === 'TryStatement') return this.visitTry(node);
    else if (node.type.startsWith('For')) return this.visitLoop(node as ES.ForStatement);

    const { waits } = this;
    forEachChild(node, this.visit);
    if (isFunction(node)) this.waits = waits;
    this.leave(node);
  };

  private leave(node: Node): void {
    const { insertions, closures } = this;
    switch (node.type) {
      case 'FunctionExpression':
      case 'ArrowFunctionExpression':
        return closures.expression(node);
      case 'ObjectExpression':
        return closures.object(node);
      case 'AssignmentExpression':
        closures.assignment(node);
        return this.noteWrite(node, node.left);
      case 'UpdateExpression':
        return this.noteWrite(node, node.argument);
      case 'AwaitExpression':
      case 'YieldExpression':
        this.waits++;
        return insertions.call(node, `${HOOKS}.${node.type === 'AwaitExpression' ? 'wake' : 'step'}(${HOOKS}.sleep(),`);
      case 'CallExpression':
        if (this.scopes.evals.includes(node.callee)) this.skip('eval', node);
        this.watchDefinition(node);
        return this.watchMethod(node);
      case 'NewExpression':
        if (this.scopes.free.has(node.callee) && (node.callee as ES.Identifier).name === 'Proxy')
          insertions.call(node.callee, `${HOOKS}.proxy(`);
        this.unheld.note(node);
        return this.watchCollection(node);
      case 'SwitchCase':
        for (const each of node.consequent) insertions.append(endOf(each), closures.declarations([each]));
        return;
      case 'ExportDefaultDeclaration': {
        const value = node.declaration as Node;
        if (!value.type.endsWith('Declaration') && !isAnonymous(value))
          insertions.call(value, `${HOOKS}.exported(`, [quote(this.origins.of(node).file)]);
        return insertions.terminate(node);
      }
      case 'VariableDeclaration':
        if (parentOf(node).type.startsWith('For') && (parentOf(node) as ES.ForStatement).body !== node) return;
        return insertions.terminate(node);
      case 'ExpressionStatement':
      case 'ReturnStatement':
      case 'ThrowStatement':
      case 'PropertyDefinition':
        return insertions.terminate(node);
    }
  }

  private openBlock(block: ES.BlockStatement | ES.StaticBlock): void {
    if (block.body.length === 0) return;
    const { manager } = this.scopes;
    // That of a function or a `catch`, and then the block's own. A loop's is made outside its body.
    const scopes = [manager.acquire(parentOf(block), true), manager.acquire(block)];
    const prologues = scopes.map((scope) =>
      scope && scope.type !== 'for' && bodyOf(scope) === block ? this.access.prologue(scope) : '',
    );
    this.begin(block.body, startOf(block.body[0]), prologues.join('') + this.closures.declarations(block.body));
  }

  /** Puts statements before all others, but after `"use strict"` and its like. */
  private begin(statements: readonly Node[], start: number, text: string): void {
    const directive = statements.filter((node) => (node as ES.Directive).directive !== undefined).at(-1);
    if (text) this.insertions.append(directive ? endOf(directive) : start, directive ? `;${text}` : text);
  }

  /** Each turn of a loop has variables of its own, so its scope is made in the body. */
  private visitLoop(loop: ES.ForStatement | ES.ForInStatement | ES.ForOfStatement): void {
    const scope = this.scopes.manager.acquire(loop);
    let prologue = scope ? this.access.prologue(scope) : '';
    forEachChild(loop, this.visit);
    if (loop.type !== 'ForStatement' && this.writesState(loop.left)) prologue += `${HOOKS}.wrote();`;
    const awaits = loop.type === 'ForOfStatement' && loop.await;
    if (awaits) {
      this.waits++;
      prologue += WAKE;
      this.insertions.call(loop.right, `${HOOKS}.wake(-1,`);
    }
    if (prologue) this.insertions.wrap(loop.body, `{${prologue}`, '}');
    if (!awaits) return;
    let labelled: Node = loop;
    while (parentOf(labelled).type === 'LabeledStatement') labelled = parentOf(labelled);
    this.insertions.wrap(labelled, '{', `;${WAKE}}`);
  }

  /** A wait that ends in a throw goes on in a `catch` or a `finally`, and not at its own `wake`. */
  private visitTry({ block, handler, finalizer }: ES.TryStatement): void {
    const { waits } = this;
    this.visit(block);
    for (const part of [handler, finalizer]) {
      if (!part) continue;
      if (this.waits > waits) this.insertions.append(startOf(part.type === 'CatchClause' ? part.body : part) + 1, WAKE);
      this.visit(part);
    }
  }

  private noteWrite(node: Node, pattern: Node): void {
    if (!this.writesState(pattern)) return;
    const target = pattern.type === 'MemberExpression' ? pattern.property : pattern;
    const name = 'name' in target && (this.origins.of(target).name ?? target.name).replace(/^#/, '');
    const shown = name ? [quote(target.type === 'PrivateIdentifier' ? `#${name}` : name)] : [];
    this.insertions.call(node, `${HOOKS}.wrote(`, shown);
  }

  private writesState(pattern: Node): boolean {
    return targetsOf(pattern).some((target) =>
      target.type === 'MemberExpression'
        ? target.property.type === 'PrivateIdentifier' || this.isGlobalObject(target.object)
        : this.scopes.writes.has(target),
    );
  }

  private isGlobalObject(node: Node): boolean {
    return this.scopes.free.has(node) && GLOBAL_OBJECT.test((node as ES.Identifier).name);
  }

  private noteGlobal(node: ES.Identifier): void {
    if (!this.scopes.free.has(node)) return;
    const parent = parentOf(node);
    const member = this.isGlobalObject(node) ? memberName(parent) : undefined;
    const isWrite = member ? isWritten(parent) : this.scopes.writes.has(node);
    (isWrite ? this.globalsWritten : this.globalsRead).add(member ?? node.name);
  }

  private watchMethod({ callee }: ES.CallExpression): void {
    const name = memberName(callee);
    if (!name || !WATCHED_METHOD.test(name)) return;
    const { object } = callee as ES.MemberExpression;
    // A call around `a?.b` would end the chain, which must skip what follows.
    if (object.type !== 'Super' && !hasOptionalLink(object))
      this.insertions.call(object, `${HOOKS}.on(`, [quote(name)]);
  }

  /** A quick comparison does not show that a getter has been replaced, as KAPLAY does for each component. */
  private watchDefinition(call: ES.CallExpression): void {
    if (!DEFINING_METHOD.test(memberName(call.callee) ?? '')) return;
    const { object } = call.callee as ES.MemberExpression;
    if (this.scopes.free.has(object) && (object as ES.Identifier).name === 'Object')
      this.insertions.call(call, `${HOOKS}.defined(`);
  }

  private watchCollection(node: ES.NewExpression): void {
    const { callee } = node;
    if (!this.scopes.weakTypes.has(callee)) return;
    const site = this.scopes.lifetimes.runsOnce(node) ? [] : [quote(`${this.origins.file}:${startOf(node)}`)];
    this.insertions.call(callee, `${HOOKS}.weak(`, [quote(this.holderName(node) ?? 'weak'), ...site]);
  }

  /** That of the variable or field which a value is put in. */
  private holderName(value: Node): string | undefined {
    const parent = parentOf(value);
    if (parent.type === 'Property' || parent.type === 'PropertyDefinition') return keyOf(parent);
    const target = parent.type === 'VariableDeclarator' ? parent.id : (parent as ES.AssignmentExpression).left;
    if (target?.type !== 'Identifier') return target && memberName(target);
    return this.origins.of(target).name ?? target.name;
  }

  private fileReport(): string {
    const { globalsRead, globalsWritten, scopes } = this;
    const isCommonJs = this.sourceType === 'commonjs';
    const exports = ['exports', 'module'].find((name) => isCommonJs && globalsRead.has(name));
    for (const name of isCommonJs ? ['exports', 'module', 'require'] : []) {
      globalsRead.delete(name);
      globalsWritten.delete(name);
    }
    const lists = {
      reads: [...globalsRead],
      writes: [...globalsWritten],
      declares: scopes.top.type === 'global' ? [...scopes.top.set.keys()] : [],
    };
    const fields = Object.entries(lists).flatMap(([key, list]) =>
      list.length > 0 ? `${key}:[${list.map(quote)}]` : [],
    );
    if (exports && !scopes.top.set.has('module'))
      fields.push(`variables:()=>[${variableAccess('exports', 'module.exports', false)}]`);
    return report(exports ? this.origins.unmappedFile : this.origins.file, fields);
  }

  /** Many a library has such code on a path that is never taken, so it is reported only when it runs. */
  private skip(what: string, expression: Node): void {
    const { file, line } = this.origins.of(expression);
    this.insertions.call(expression, `${HOOKS}.skipped(`, [quote(`${what} at ${file}:${line}`)]);
  }
}

function hasOptionalLink(node: Node): boolean {
  if (node.type !== 'MemberExpression' && node.type !== 'CallExpression') return false;
  return (
    Boolean((node as ES.MemberExpression).optional) || hasOptionalLink('object' in node ? node.object : node.callee)
  );
}
