// Small questions about the syntax tree.
import type * as ES from 'estree';
import { visitorKeys } from 'oxc-parser';

export type Node = ES.Node;
type Placed = Node & { start: number; end: number };

export function startOf(node: Node): number {
  return (node as Placed).start;
}

export function endOf(node: Node): number {
  return (node as Placed).end;
}

export function contains(outer: Node, inner: Node): boolean {
  return startOf(inner) >= startOf(outer) && endOf(inner) <= endOf(outer);
}

/** Set by `linkParents`. The program's parent is undefined. */
export function parentOf(node: Node): Node {
  return (node as Node & { parent: Node }).parent;
}

export function forEachChild(node: Node, visit: (child: Node, parent: Node) => void): void {
  for (const key of visitorKeys[node.type]) {
    const child = (node as unknown as Record<string, Node | (Node | null)[] | null | undefined>)[key];
    if (!Array.isArray(child)) {
      if (child) visit(child, node);
    } else for (const each of child) if (each) visit(each, node);
  }
}

/** Returns each `this` and `super`, which the scope analyser does not track. */
export function linkParents(program: ES.Program): Node[] {
  const found: Node[] = [];
  function link(node: Node, parent: Node): void {
    (node as Node & { parent: Node }).parent = parent;
    const { type } = node;
    // The scope analyser reads the ranges of these alone. Having the parser add all of them takes longer.
    if (type === 'Identifier' || (parent as ES.Function).body === node) node.range = [startOf(node), endOf(node)];
    if (type === 'ThisExpression' || type === 'Super') found.push(node);
    else if (type !== 'Identifier' && type !== 'Literal') forEachChild(node, link);
  }
  forEachChild(program, link);
  return found;
}

export function isFunction(node: Node): node is ES.Function {
  const { type } = node;
  return type === 'FunctionDeclaration' || type === 'FunctionExpression' || type === 'ArrowFunctionExpression';
}

export function isLoop({ type }: Node): boolean {
  return type.startsWith('For') || type.endsWith('WhileStatement');
}

export function isCallee(node: Node): boolean {
  const parent = parentOf(node);
  return (parent.type === 'CallExpression' || parent.type === 'NewExpression') && parent.callee === node;
}

/** The `b` of `a.b`. */
export function memberName(node: Node): string | undefined {
  return node.type === 'MemberExpression' && !node.computed && node.property.type === 'Identifier'
    ? node.property.name
    : undefined;
}

/** Undefined for a key that is computed. */
export function keyOf({ key, computed }: ES.Property | ES.PropertyDefinition): string | undefined {
  if (key.type === 'Literal') return String(key.value);
  if (key.type === 'PrivateIdentifier') return `#${key.name}`;
  return computed ? undefined : (key as ES.Identifier).name;
}

/** Whether the language names this value after the place that it is put in. */
export function isAnonymous(node: Node): boolean {
  if (node.type === 'FunctionExpression' || node.type === 'ClassExpression') return !node.id;
  return node.type === 'ArrowFunctionExpression';
}

/** The variables and members that an assignment to this pattern writes. */
export function targetsOf(pattern: Node | null): Node[] {
  switch (pattern?.type) {
    case undefined:
      return [];
    case 'ArrayPattern':
      return pattern.elements.flatMap(targetsOf);
    case 'ObjectPattern':
      return pattern.properties.flatMap(targetsOf);
    case 'Property':
      return targetsOf(pattern.value);
    case 'AssignmentPattern':
      return targetsOf(pattern.left);
    case 'RestElement':
      return targetsOf(pattern.argument);
    default:
      return [pattern!];
  }
}

export function isWritten(node: Node): boolean {
  const parent = parentOf(node);
  return parent.type === 'UpdateExpression' || (parent.type === 'AssignmentExpression' && parent.left === node);
}

/** A string as source text that is safe inside a `<script>` element too, and on one line. */
export function quote(text: string): string {
  const escape = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(text).replace(/[<\u2028\u2029]/g, escape);
}
