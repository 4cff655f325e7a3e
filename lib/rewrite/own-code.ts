// A game's bundle may have tickback in it, which must not record itself. The bundle may have no source map, so tickback
// is told by its text: an entry names itself to the function that checks its arguments, as in `check('createRewind', …)`.
// A library never refers to the game, so all that an entry refers to is tickback's too.
import type { ScopeManager, Variable } from 'eslint-scope';
import type * as ES from 'estree';
import { forEachChild, type Node, parentOf } from './syntax.js';

const ERROR_NAME = 'TickbackError';
const ENTRY = /^(?:createRewind|createConsole|mountPanel|startFlightRecorder|track[A-Z][a-z]+)$/;

export interface OwnCode {
  readonly variables: ReadonlySet<Variable>;
  /** Their declarations, and the assignments that give them a value. */
  readonly nodes: ReadonlySet<Node>;
}

export function findOwnCode(
  code: string,
  program: ES.Program,
  manager: ScopeManager,
  runsOnce: (node: Node) => boolean,
): OwnCode {
  if (!code.includes(ERROR_NAME)) return { variables: new Set(), nodes: new Set() };
  const definers = new Map<Node, Variable>();
  for (const variable of manager.scopes.flatMap((scope) => scope.variables))
    for (const node of definitionsOf(variable)) if (runsOnce(node) && !definers.has(node)) definers.set(node, variable);
  const definerOf = (node: Node | undefined): Variable | undefined =>
    node && (definers.get(node) ?? definerOf(parentOf(node)));

  const uses = new Map<Variable | undefined, Variable[]>();
  const variableAt = new Map<Node, Variable>();
  for (const variable of new Set(definers.values())) {
    for (const { identifier } of variable.references) {
      const user = definerOf(identifier as Node);
      variableAt.set(identifier as Node, variable);
      if (!uses.get(user)?.push(variable)) uses.set(user, [variable]);
    }
  }
  function reachedFrom(starts: readonly (Variable | undefined)[]): Set<Variable> {
    const reached = new Set(starts.filter((each) => each !== undefined));
    for (const variable of reached) for (const used of uses.get(variable) ?? []) reached.add(used);
    return reached;
  }

  const texts = textsIn(program);
  const errors = texts.filter(([text]) => text === ERROR_NAME).map(([, node]) => definerOf(node));
  const entries = texts.filter(([text, node]) => {
    const call = parentOf(node);
    if (!ENTRY.test(text) || call.type !== 'CallExpression') return false;
    const checks = reachedFrom([variableAt.get(call.callee)]);
    return errors.some((error) => checks.has(error!));
  });
  const variables = reachedFrom(entries.map(([, node]) => definerOf(node)));
  return { variables, nodes: new Set([...definers].flatMap(([node, owner]) => (variables.has(owner) ? [node] : []))) };
}

function definitionsOf({ defs, references }: Variable): Node[] {
  const declarations = defs.filter(({ type }) => /^(?:Variable|FunctionName|ClassName)$/.test(type));
  const assignments = references.filter((each) => each.isWrite()).map(({ identifier }) => parentOf(identifier as Node));
  return [
    ...declarations.map(({ node }) => node as Node).filter(({ type }) => !type.endsWith('Expression')),
    ...(declarations.length > 0 ? assignments.filter(({ type }) => type === 'AssignmentExpression') : []),
  ];
}

function textsIn(program: ES.Program): [text: string, node: Node][] {
  const texts: [string, Node][] = [];
  function visit(node: Node): void {
    if (node.type === 'Literal' && typeof node.value === 'string') texts.push([node.value, node]);
    else if (node.type === 'TemplateLiteral' && node.quasis.length === 1) texts.push([node.quasis[0].value.raw, node]);
    else forEachChild(node, visit);
  }
  visit(program);
  return texts;
}
