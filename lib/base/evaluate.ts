// Works out an expression. Each `*` is a variable that ranges over the keys of a collection's members.
//
// - Plain `*`s over one collection are one variable, which lasts for one comparison.
// - A labelled `*` lasts for the smallest part of the condition that holds all its uses.
// - Arithmetic on two collections goes key by key. In a comparison of two collections, every pair is tried.
import { TickbackError } from './errors.js';
import { type Comparison, type Expression, isOrdering, labelsIn, pathsIn } from './expression.js';
import { calculate, compare, isNumeric } from './operators.js';
import { formatPath, hasWildcard, type Path, type Segment } from './path.js';
import type { Leaf, Members, Reading, Tree } from './walker.js';

export type Read<L extends Leaf = Leaf> = (path: Path) => Reading<L>;

/** The value of a path that leads nowhere, and of any arithmetic on it. */
const MISSING = Symbol('missing');
const UNBOUND = Symbol('unbound');

interface Variable {
  readonly label: string | undefined;
  /** The path up to its `*`, and all that was read there. */
  readonly path: Path;
  readonly tree: Tree<Leaf>;
  key: unknown;
  /** The collections in which it is now bound. */
  sources: readonly Members<Leaf>[];
}

/** A path that has been read, with a variable for each `*`. */
interface Term<L> {
  readonly tree: Tree<L>;
  readonly variables: readonly Variable[];
}

/** The variables that one part of an expression loops over, outermost first. */
interface Loops<L> {
  readonly variables: readonly Variable[];
  readonly terms: readonly Term<L>[];
  /** Variables that go key by key are mapped to the first of them. */
  readonly leaders?: ReadonlyMap<Variable, Variable>;
}

/** Whether a condition holds. If it does, this gives the values that made it hold, in the order of their paths. */
export function match<L extends Leaf>(expression: Expression, read: Read<L>): L[] | undefined {
  const evaluation = new Evaluation(read);
  return evaluation.holds(expression) ? evaluation.matched : undefined;
}

/** The values of an expression: one, or one for each member that a `*` reaches and that has what is asked of it. */
export function evaluate(expression: Expression, read: Read): unknown[] {
  return new Evaluation(read).values(expression);
}

/**
 * The values of an expression for each value that `target` leads to, with the `*`s that they share on that member.
 * Undefined if they share none.
 */
export function evaluateFor(target: Path, expression: Expression, read: Read): unknown[][] | undefined {
  return hasWildcard(target) ? new Evaluation(read).valuesFor(target, expression) : undefined;
}

class Evaluation<L extends Leaf> {
  readonly matched: L[] = [];
  private readonly terms = new Map<Path, Term<L>>();
  private readonly loops = new Map<Expression, Loops<L>>();
  private readonly variables = new Map<string, Variable>();
  /** Numbers each collection, by its object and by the text of its path. A binding may give a new object each time. */
  private readonly collections = new Map<unknown, number>();

  constructor(private readonly read: Read<L>) {}

  holds(expression: Expression): boolean {
    const { matched } = this;
    const { length } = matched;
    if (expression.type === 'or') return expression.operands.some((operand) => this.holds(operand));
    if (expression.type === 'not') {
      const holds = this.holds(expression.operands[0]);
      matched.length = length;
      return !holds;
    }
    const loops = this.loopsOf(expression);
    if (loops.variables.length > 1 && expression.type === 'comparison' && this.hasNoPair(expression)) return false;
    return this.some(loops, () => {
      if (expression.type === 'and') {
        if (expression.operands.every((operand) => this.holds(operand))) return true;
      } else if (expression.type === 'comparison' ? this.compares(expression) : this.isTruthy(expression)) {
        matched.push(...loops.terms.flatMap((term) => leafOf(term) ?? []));
        return true;
      }
      if (matched.length > length) matched.length = length;
      return false;
    });
  }

  values(expression: Expression): unknown[] {
    if (isLogical(expression)) return [this.holds(expression)];
    const values: unknown[] = [];
    this.some(this.loopsOf(expression), () => {
      const value = this.value(expression);
      if (value !== MISSING) values.push(value);
      return false;
    });
    return values;
  }

  valuesFor(target: Path, expression: Expression): unknown[][] | undefined {
    const paths = pathsIn(expression).filter(hasWildcard);
    if (paths.length === 0) return undefined;
    const term = this.termOf(target);
    if (!paths.some((path) => this.termOf(path).variables[0] === term.variables[0])) return undefined;
    const values: unknown[][] = [];
    this.some({ variables: term.variables, terms: [term] }, () => {
      if (leafOf(term)) values.push(this.values(expression));
      return false;
    });
    return values;
  }

  /** Binds the variables that are still free in every way there is, until `test` passes. */
  private some(loops: Loops<L>, test: () => boolean, index = 0): boolean {
    if (index === loops.variables.length) return test();
    const variable = loops.variables[index];
    if (variable.key !== UNBOUND) return this.some(loops, test, index + 1);
    let passes = false;
    for (const key of this.keysFor(variable, loops)) {
      variable.key = key;
      if ((passes = this.some(loops, test, index + 1))) break;
    }
    variable.key = UNBOUND;
    return passes;
  }

  private keysFor(variable: Variable, { variables, terms, leaders }: Loops<L>): Iterable<unknown> {
    const leaderOf = (each: Variable): Variable => leaders?.get(each) ?? each;
    const partner = variables.find((each) => each.key !== UNBOUND && leaderOf(each) === leaderOf(variable));
    if (partner) return [partner.key];
    const sources = terms.flatMap((term) => membersOf(term, variable) ?? []);
    if (!variable.label) return sources[0]?.byKey.keys() ?? [];
    variable.sources = sources;
    const keys = new Set(sources.flatMap(({ byKey }) => [...byKey.keys()]));
    // Two labels in one collection are two members.
    for (const other of this.variables.values())
      if (other.sources.some((theirs) => sources.some((ours) => ours.collection === theirs.collection)))
        keys.delete(other.key);
    return keys;
  }

  /** A fast path for two sides that share no variable. Binding them for each pair took nine times as long. */
  private hasNoPair({ comparators, operands }: Comparison): boolean {
    if (operands.length > 2 || operands.some(isLogical)) return false;
    const [ours, theirs] = operands.map((side) => this.loopsOf(side).variables.filter(({ key }) => key === UNBOUND));
    if (ours.length === 0 || theirs.length === 0 || ours.some((each) => theirs.includes(each))) return false;
    const [lefts, rights] = operands.map((side) => this.values(side));
    return !lefts.some((left) => rights.some((right) => compare(comparators[0], left, right)));
  }

  private isTruthy(expression: Expression): boolean {
    const value = this.value(expression);
    return value !== MISSING && Boolean(value);
  }

  private compares({ comparators, operands }: Comparison): boolean {
    let left = this.value(operands[0]);
    let result = true;
    for (let index = 0; index < comparators.length; index++) {
      const comparator = comparators[index];
      const right = this.value(operands[index + 1]);
      if (left === MISSING || right === MISSING) return false;
      // As in `hp > 0 == alive`.
      const testsResult = index > 0 && typeof right === 'boolean' && !isOrdering(comparator);
      if (testsResult) result = compare(comparator, result, right);
      else result &&= compare(comparator, exact(operands[index], left, right), exact(operands[index + 1], right, left));
      left = right;
    }
    return result;
  }

  /** With the variables as they are bound now. */
  private value(expression: Expression): unknown {
    switch (expression.type) {
      case 'literal':
        return expression.value;
      case 'path': {
        const leaf = leafOf(this.termOf(expression.path));
        return leaf ? leaf.value : MISSING;
      }
      case 'negate': {
        const value = this.value(expression.operands[0]);
        return isNumeric(value) ? -value : value === MISSING ? value : undefined;
      }
      case 'arithmetic': {
        const left = this.value(expression.operands[0]);
        const right = this.value(expression.operands[1]);
        return left === MISSING || right === MISSING ? MISSING : calculate(expression.operator, left, right);
      }
      default:
        return this.holds(expression);
    }
  }

  private loopsOf(expression: Expression): Loops<L> {
    let loops = this.loops.get(expression);
    if (!loops) {
      loops = expression.type === 'and' ? this.sharedLoops(expression.operands) : this.ownLoops(expression);
      this.loops.set(expression, loops);
    }
    return loops;
  }

  /** An `and` loops over the labels that both its sides use. It reads no other path, so it can stop at its left. */
  private sharedLoops(sides: readonly Expression[]): Loops<L> {
    const [left, right] = sides.map((side) => pathsIn(side).flatMap(labelsIn));
    const isShared = (label: string | undefined): boolean => !!label && left.includes(label) && right.includes(label);
    const paths = sides.flatMap(pathsIn).filter((path) => labelsIn(path).some(isShared));
    const terms = paths.map((path) => this.termOf(path));
    return { terms, variables: terms.flatMap(({ variables }) => variables.filter(({ label }) => isShared(label))) };
  }

  /** A comparison or a value loops over its labels, and over each plain `*` that is not in an inner comparison. */
  private ownLoops(whole: Expression): Loops<L> {
    const terms: Term<L>[] = [];
    const variables = new Set<Variable>();
    const leaders = new Map<Variable, Variable>();

    /** Returns the plain variables that the value of this part depends on. */
    const collect = (part: Expression): Variable[] => {
      const isInner = part !== whole && isLogical(part);
      if (isInner || part.type === 'literal' || part.type === 'path') {
        const paths = pathsIn(part).filter((path) => !isInner || labelsIn(path).some(Boolean));
        const found = paths.map((path) => this.termOf(path));
        const used = found.flatMap((term) => term.variables).filter(({ label }) => label || !isInner);
        terms.push(...found);
        for (const variable of used) variables.add(variable);
        return used.filter(({ label }) => !label);
      }
      const sides = part.operands.map(collect);
      const leadersOf = (side: Variable[]): Variable[] => [...new Set(side.map((each) => leaders.get(each) ?? each))];
      if (part.type === 'arithmetic') pairByKey(leadersOf(sides[0]), leadersOf(sides[1]), leaders);
      return sides.flat();
    };
    collect(whole);
    return { terms, variables: [...variables], leaders };
  }

  private termOf(typed: Path): Term<L> {
    let term = this.terms.get(typed);
    if (!term) {
      const { path, tree } = this.read(typed);
      const variables = path.flatMap(({ type }, at) =>
        type === 'all' ? this.variableAt(path.slice(0, at + 1), tree) : [],
      );
      this.terms.set(typed, (term = { tree, variables }));
    }
    return term;
  }

  /** The variable of the `*` that `path` ends in. */
  private variableAt(path: Path, tree: Tree<L>): Variable {
    const { collections, variables } = this;
    const first = path.findIndex(({ type }) => type === 'all');
    const text = spell(path.slice(0, first));
    const object = (tree as Members<L> | undefined)?.collection ?? text;
    const collection = collections.get(text) ?? collections.get(object) ?? collections.size;
    collections.set(text, collection).set(object, collection);
    const label = labelsIn(path).at(-1);
    const id = label ?? `${collection} ${spell(path.slice(first))}`;
    if (!variables.has(id)) variables.set(id, { label, path, tree, key: UNBOUND, sources: [] });
    return variables.get(id)!;
  }
}

function isLogical({ type }: Expression): boolean {
  return type === 'comparison' || type === 'and' || type === 'or' || type === 'not';
}

/** The same text for `a.0`, `a[0]` and `a["0"]`. */
function spell(path: Path): string {
  const asName = (segment: Segment): Segment =>
    segment.type === 'key' ? { type: 'name', name: String(segment.key) } : segment;
  return formatPath(path.map(asName));
}

/** Follows a term's first `depth` variables, as they are bound now. */
function descend<L>({ tree, variables }: Term<L>, depth: number): Tree<L> {
  for (let at = 0; tree && at < depth; at++) tree = (tree as Members<L>).byKey.get(variables[at].key);
  return tree;
}

function leafOf<L>(term: Term<L>): L | undefined {
  return descend(term, term.variables.length) as L | undefined;
}

function membersOf<L>(term: Term<L>, variable: Variable): Members<L> | undefined {
  const depth = term.variables.indexOf(variable);
  return depth < 0 ? undefined : (descend(term, depth) as Members<L> | undefined);
}

/** A literal is compared with a bigint by all its digits. */
function exact(operand: Expression, value: unknown, other: unknown): unknown {
  return typeof other === 'bigint' && operand.type === 'literal' ? (operand.digits ?? value) : value;
}

/** Ties the variables that only one side of an operator has to those of the other side, as for parallel arrays. */
function pairByKey(left: Variable[], right: Variable[], leaders: Map<Variable, Variable>): void {
  const [ours, theirs] = [left.filter((each) => !right.includes(each)), right.filter((each) => !left.includes(each))];
  if (ours.length === 0 || theirs.length === 0) return;
  const [ourKeys, theirKeys] = [ours, theirs].map((side) => side.map(keysOf));
  // A lone member goes with each of the others.
  if (ourKeys.at(-1)!.length <= 1 || theirKeys.at(-1)!.length <= 1) return;
  const isAlike = (keys: unknown[], at: number): boolean =>
    keys.length === theirKeys[at].length && keys.every((key, index) => key === theirKeys[at][index]);
  if (ours.length !== theirs.length || !ourKeys.every(isAlike)) {
    const [one, other] = [ours, theirs].map((side) => formatPath(side.at(-1)!.path));
    throw new TickbackError(
      'BAD_CONDITION',
      `Arithmetic pairs the members of ${one} and ${other} by index or key, and they do not have the same ones. ` +
        'Write [*a] and [*b] for the two * to try every pair, or [*a] for both to take the keys that they share.',
    );
  }
  theirs.forEach((follower, at) => {
    for (const [each, leader] of leaders) if (leader === follower) leaders.set(each, ours[at]);
    leaders.set(follower, ours[at]);
  });
}

/** The keys that a variable takes, through all the members that it is inside. */
function keysOf({ path, tree }: Variable): unknown[] {
  let level = [tree] as (Members<Leaf> | undefined)[];
  for (let depth = labelsIn(path).length; depth > 1; depth--)
    level = level.flatMap((members) => [...(members?.byKey.values() ?? [])] as typeof level);
  return level.flatMap((members) => [...(members?.byKey.keys() ?? [])]);
}
