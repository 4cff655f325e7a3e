// JavaScript has no way to look into a closure, but a function's source shows which outer variables it uses.
// This reads tokens, not a syntax tree, and takes a name that is declared anywhere in the function for a local one.
// So it may miss an outer variable, but does not mistake a local one for it.
import { type Token, tokensOf } from './tokens.js';

/** `variable.key`. With no key, it is any entry of a collection: `variable[…]`, or what `variable.push(…)` adds. */
export interface Member {
  readonly variable: string;
  readonly key: string | undefined;
}

export interface MemberChange extends Member {
  /** The new value depends on the old one, as with `+=`. */
  readonly accumulates: boolean;
}

export interface SourceFacts {
  /** The outer variables that it assigns. */
  readonly assigned: ReadonlySet<string>;
  /** The outer variables whose own value it uses. */
  readonly read: ReadonlySet<string>;
  /** The outer variables that it calls. */
  readonly called: ReadonlySet<string>;
  /** The members of outer variables that it reads, and those that it changes. */
  readonly readMembers: readonly Member[];
  readonly changedMembers: readonly MemberChange[];
  /** The fields of outer variables that it counts up or down, and also reads: `['fx', 'hit', 'left']` for `fx.hit.left`. */
  readonly counters: readonly (readonly string[])[];
  /** The outer lists that it both adds to and removes from: `['fx', 'queue']` for `fx.queue`. */
  readonly lists: readonly (readonly string[])[];
  /** The #private fields that it declares, if it is a class. */
  readonly privateFields: readonly string[];
  readonly usesThis: boolean;
  /** Whether it has an `await`, or calls `then`. */
  readonly usesPromises: boolean;
}

const ASSIGNMENT = /^(?:[-+*/%&|^]|\*\*|<<|>>>?|&&|\|\||\?\?)?=$/;
const ACCUMULATION = /^(?:\+\+|--|[-+*/]=)$/;
const OPERATOR = /^(?:[-+*/%<>]|[<>!=]=+)$/;
const COUNTING = new Set(['++', '--']);
const MUTATORS = new Set(['push', 'pop', 'shift', 'unshift', 'splice', 'add', 'set', 'delete', 'clear']);
/** What these return depends on what the collection held. */
const TAKERS = new Set(['pop', 'shift']);
const ADDERS = ['push', 'unshift'];
const REMOVERS = [...TAKERS, 'splice'];
const DECLARING = new Set(['var', 'let', 'const']);
const CONTROL = new Set(['if', 'while', 'for', 'switch', 'with']);
const KEYWORDS = new Set(
  `async await break case catch class const continue default delete do else extends false finally for function get if in
  instanceof let new null of return set static super switch this throw true try typeof var void while yield`.split(
    /\s+/,
  ),
);
const MAX_KNOWN_SOURCES = 5000;

const byFunction = new WeakMap<object, SourceFacts>();
/** All the closures that one factory makes have the same source. */
const bySource = new Map<string, SourceFacts>();

export function sourceOf(code: object): string {
  return Function.prototype.toString.call(code);
}

/** Functions with the same source get the same object. */
export function factsOf(code: object): SourceFacts {
  let facts = byFunction.get(code);
  if (facts) return facts;
  const source = sourceOf(code);
  if (bySource.size === MAX_KNOWN_SOURCES) bySource.clear();
  facts = bySource.get(source) ?? readFacts(tokensOf(/\[native code\]\s*\}\s*$/.test(source) ? '' : source));
  bySource.set(source, facts);
  byFunction.set(code, facts);
  return facts;
}

function readFacts(tokens: readonly Token[]): SourceFacts {
  const text = (at: number): string => tokens[at]?.text ?? '';
  const locals = localsOf(tokens);
  const classBodies = classBodiesOf(tokens);
  const [assigned, read, called] = [new Set<string>(), new Set<string>(), new Set<string>()];
  const readMembers: Member[] = [];
  const changedMembers: MemberChange[] = [];
  const [countedPaths, readPaths] = [new Set<string>(), new Set<string>()];
  const privateFields: string[] = [];
  let skipTo = -1;

  /** The operator that writes to the expression of the tokens `first` to `last`, if one does. */
  function writerOf(first: number, last: number): string | undefined {
    const [before, after] = [text(first - 1), text(last + 1)];
    if (ASSIGNMENT.test(after) || (COUNTING.has(after) && !tokens[last + 1].startsLine)) return after;
    const goesOn = ['.', '?.', '[', '('].includes(after);
    if (COUNTING.has(before) && !tokens[first].startsLine && !goesOn) return before;
    // As in `[a, b] = [b, a]` and `({ a, b } = next)`.
    const list = tokens[first].opener;
    const isPattern =
      ['[', '{'].includes(text(list)) && text(tokens[list].closer + 1) === '=' && !endsOperand(tokens[list - 1]);
    return isPattern && ['[', '{', ',', ':', '...'].includes(before) && !goesOn ? '=' : undefined;
  }

  /** For the tokens of `a.b.c`. */
  function notePath(first: number, last: number): void {
    const path = tokens
      .slice(first, last + 1)
      .map((token) => token.text)
      .join('');
    const writer = writerOf(first, last);
    if (ACCUMULATION.test(writer ?? '')) countedPaths.add(path);
    if (!writer || (writer !== '=' && isValueUsed(tokens, first, last))) readPaths.add(path);
  }

  tokens.forEach(({ text: name, isWord, opener }, at) => {
    // `this.constructor` leads to the static fields, as the name of the class does.
    const isUse = !['.', '?.'].includes(text(at - 1)) || (name === 'constructor' && text(at - 2) === 'this');
    if (at <= skipTo) return;
    const isInitializer = text(at - 1) === '=' || (COUNTING.has(text(at - 1)) && text(at - 2) === '=');
    if (classBodies.has(opener) && !isInitializer) {
      // A static block and a computed key run only once. Compilers keep their own variables there.
      if (name === '[' || (name === '{' && text(at - 1) === 'static')) skipTo = tokens[at].closer;
      const isFunction = text(at + 1) === '(' || (text(at + 1) === '=' && startsFunction(tokens, at + 2));
      if (isUse && name.startsWith('#') && !isFunction) privateFields.push(name);
      return;
    }
    const isKey = text(at + 1) === ':' && ['{', ','].includes(text(at - 1));
    if (!isWord || !isUse || isKey || KEYWORDS.has(name) || locals.has(name)) return;
    // A body after the brackets makes it the name of a function that is being defined.
    if (text(at + 1) === '(') return void (text(tokens[at + 1].closer + 1) !== '{' && called.add(name));
    if (!['.', '?.', '['].includes(text(at + 1))) {
      const writer = writerOf(at, at);
      if (writer) assigned.add(name);
      if (['...', 'of'].includes(text(at - 1))) readMembers.push({ variable: name, key: undefined });
      if (!writer || (writer !== '=' && isValueUsed(tokens, at, at))) read.add(name);
      return;
    }
    const first = name === 'constructor' ? at - 2 : at;
    let key = text(at + 1) === '[' ? undefined : text(at + 2);
    let end = key === undefined ? tokens[at + 1].closer : at + 2;
    // In `own.pos.x -= 1`, what changes is `x`.
    let last = end;
    while (text(last + 1) === '.') last += 2;
    if (first === at && text(at + 1) === '.' && text(last) !== 'length') notePath(at, last);
    if (last > end && ACCUMULATION.test(writerOf(first, last) ?? '')) [key, end] = [text(last), last];
    const writer = writerOf(first, end);
    // A #private field, as written, or compiled to a WeakMap.
    if (key?.startsWith('#') || (key === 'set' && text(end + 2) === 'this' && text(end + 3) === ',')) return;
    if (writer) changedMembers.push({ variable: name, key, accumulates: ACCUMULATION.test(writer) });
    else if (MUTATORS.has(key!) && text(end + 1) === '(' && !/^[A-Z]/.test(name))
      changedMembers.push({ variable: name, key: undefined, accumulates: TAKERS.has(key!) });
    else readMembers.push({ variable: name, key });
  });
  const usesThis = tokens.some((token) => token.text === 'this');
  const usesPromises = tokens.some((_, at) => text(at) === 'await' || (text(at) === 'then' && text(at + 1) === '('));
  const counters = [...countedPaths]
    .filter((path) => readPaths.has(path) && !path.includes('#'))
    .map((path) => path.split('.'));
  const lists = listsIn(readPaths);
  return {
    assigned,
    read,
    called,
    readMembers,
    changedMembers,
    counters,
    lists,
    privateFields,
    usesThis,
    usesPromises,
  };
}

/** The lists that are both added to and removed from, given paths such as `queue.push` and `queue.shift`. */
function listsIn(paths: ReadonlySet<string>): string[][] {
  const owners = new Set([...paths].map((path) => path.slice(0, path.lastIndexOf('.'))));
  const uses = (list: string, methods: string[]): boolean => methods.some((method) => paths.has(`${list}.${method}`));
  return [...owners]
    .filter((list) => !list.includes('#') && uses(list, ADDERS) && uses(list, REMOVERS))
    .map((list) => list.split('.'));
}

/** A class's own name is left out, since its static fields are state outside its instances. */
function localsOf(tokens: readonly Token[]): Set<string> {
  const locals = new Set<string>();
  const text = (at: number): string => tokens[at]?.text ?? '';
  /** Adds a name, or all the names between a pair of brackets. */
  const declare = (at: number): void => {
    for (let each = at; each <= (tokens[at]?.closer ?? -1); each++) if (tokens[each].isWord) locals.add(text(each));
  };
  tokens.forEach((token, at) => {
    const next = text(token.closer + 1);
    const isParameterList = token.text === '(' && next === '{' && !CONTROL.has(text(at - 1));
    if (isParameterList || (next === '=>' && token.text !== ')') || isTemporary(tokens, at)) declare(at);
    if (!DECLARING.has(token.text)) return;
    declare(at + 1);
    for (
      let each = at + 1;
      tokens[each]?.opener === token.opener && text(each) !== ';';
      each = tokens[each].closer + 1
    ) {
      if (text(each) === ',') declare(each + 1);
    }
  });
  return locals;
}

/**
 * Whether it is a variable that a compiler has added to write `?.` or `??` for an older target, as in
 * `(_a = this.gun) == null ? …`. Those of a field's initializer are declared outside the class.
 */
function isTemporary(tokens: readonly Token[], at: number): boolean {
  if (tokens[at - 1]?.text !== '(' || tokens[at + 1]?.text !== '=') return false;
  const { closer } = tokens[at - 1];
  const [comparator, operand, operator, next] = tokens.slice(closer + 1, closer + 5).map(({ text }) => text);
  if (operand !== 'null') return false;
  return ['==', '!='].includes(comparator) ? operator === '?' : next === tokens[at].text;
}

/** The indices of the braces that open a class's body. */
function classBodiesOf(tokens: readonly Token[]): Set<number> {
  const bodies = new Set<number>();
  tokens.forEach(({ text }, at) => {
    if (text !== 'class' || tokens[at - 1]?.text === '.' || tokens[at + 1]?.text === ':') return;
    let body = at;
    while (body < tokens.length && tokens[body].text !== '{') body = tokens[body].closer + 1;
    bodies.add(body);
  });
  return bodies;
}

function startsFunction(tokens: readonly Token[], at: number): boolean {
  const token = tokens[at] as Token | undefined;
  return token !== undefined && (['function', 'async'].includes(token.text) || tokens[token.closer + 1]?.text === '=>');
}

function endsOperand(token: Token | undefined): boolean {
  return (
    token !== undefined && ((token.isWord && !KEYWORDS.has(token.text)) || [')', ']', 'this'].includes(token.text))
  );
}

/** For the tokens `first` to `last`, which are written to. False for `count++;`, and true for `id = count++` and `if (count--)`. */
function isValueUsed(tokens: readonly Token[], first: number, last: number): boolean {
  const text = (at: number): string => tokens[at]?.text ?? '';
  const before = text(COUNTING.has(text(first - 1)) ? first - 2 : first - 1);
  const after = text(COUNTING.has(text(last + 1)) ? last + 2 : last + 1);
  if (ASSIGNMENT.test(before) || /^(?:[!:[]|return)$/.test(before) || OPERATOR.test(before)) return true;
  if (OPERATOR.test(after) || ['&&', '||', '?'].includes(after)) return true;
  // Brackets around it are those of a call, a condition or an operand, or else only hold a list of statements.
  const { opener } = tokens[first];
  if (text(opener) !== '(' || !['(', ','].includes(before)) return false;
  const isTested = ['if', 'while', 'switch'].includes(text(opener - 1));
  return (
    isTested ||
    endsOperand(tokens[opener - 1]) ||
    [opener - 1, tokens[opener].closer + 1].some((at) => OPERATOR.test(text(at)))
  );
}
