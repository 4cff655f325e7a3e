import { page } from './page.js';
import { callbacksOf } from './state.js';

/** One of the page's own global variables. */
export interface Variable {
  readonly name: string;
  get(): unknown;
  /** Does nothing for a `const`. */
  set(value: unknown): void;
  readonly isConstant: boolean;
}

const IDENTIFIER = /^[\p{ID_Start}_$][\p{ID_Continue}$]*$/u;
/** Skips the names that follow a dot, which are fields. */
const IDENTIFIERS = /(?<![\p{ID_Continue}$]|[^.]\.)[\p{ID_Start}_$][\p{ID_Continue}$]*/gu;
/** Words that look like variables and can be evaluated, but are none. */
const LITERALS = new Set(['this', 'null', 'true', 'false', 'arguments']);

/** What the window had before the game loaded. */
const builtIn = new Set([...Object.getOwnPropertyNames(globalThis), 'Tickback']);

export function findVariable(name: string): Variable | undefined {
  if (builtIn.has(name) || LITERALS.has(name) || !IDENTIFIER.test(name)) return undefined;
  const own = Object.getOwnPropertyDescriptor(window, name);
  if (!own) return findLexical(name);
  if (!own.writable) return undefined;
  const scope = window as unknown as Record<string, unknown>;
  return { name, get: () => scope[name], set: (value) => void (scope[name] = value), isConstant: false };
}

/** The page's `var`s, and what it assigned without declaring. */
export function windowNames(): string[] {
  return Object.keys(window).filter((name) => !builtIn.has(name));
}

/**
 * The page's global variables. No object lists a script's top-level `let` and `const`, so they are found by
 * trying the words of the page's code: its inline scripts, its callbacks, and the functions that those name.
 */
export function findVariables(): Variable[] {
  const sources = [...Array.from(document.scripts, ({ text }) => text), ...callbacksOf(page.state).map(sourceOf)];
  const names = new Set([...windowNames(), ...wordsOf(sources.join('\n'))]);
  const found: Variable[] = [];
  for (const name of names) {
    const variable = findVariable(name);
    if (!variable) continue;
    for (const word of wordsOf(sourceOf(variable.get()))) names.add(word);
    found.push(variable);
  }
  return found;
}

export function mayHoldState(variable: Variable): boolean {
  const { name, isConstant } = variable;
  const value = variable.get();
  if (typeof value === 'function') {
    if (isDeclaredWithFields(variable)) return true;
    // A variable that holds a function of another name is state, as in `scene = titleScreen`. A minified class is not.
    return /^[A-Z]/.test(name) ? hasFields(value) : !isConstant && value.name !== name && !name.startsWith('$');
  }
  if (typeof value !== 'object' || value === null) return !isConstant;
  const isScreen = /Canvas|RenderingContext/.test(Object.prototype.toString.call(value));
  return !isScreen && value !== page.attachment?.rewind;
}

/** A class or a function with fields of its own, as in `Game.instance` or `spawn.count`, under its own name. */
export function isDeclaredWithFields({ name, get }: Variable): boolean {
  const value = get();
  return typeof value === 'function' && value.name === name && hasFields(value);
}

/** It runs no getter. */
function hasFields(value: object): boolean {
  return Object.keys(value).some((key) => {
    const field = Object.getOwnPropertyDescriptor(value, key)!;
    return 'value' in field && typeof field.value !== 'function';
  });
}

function sourceOf(value: unknown): string {
  return typeof value === 'function' ? Function.prototype.toString.call(value) : '';
}

function wordsOf(source: string): string[] {
  return source.match(IDENTIFIERS) ?? [];
}

/** A Content Security Policy may forbid `Function`. The browser logs each refusal, so one attempt is enough. */
let canCompile = true;

function findLexical(name: string): Variable | undefined {
  if (!canCompile) return undefined;
  try {
    const get = new Function(`return ${name}`) as Variable['get'];
    const value = get();
    // An element's id reads like a variable.
    if (name in window && value === Reflect.get(window, name)) return undefined;
    const set = new Function(`${name} = arguments[0]`) as Variable['set'];
    const isConstant = throws(() => set(value));
    return { name, get, set: isConstant ? (): void => undefined : set, isConstant };
  } catch (error) {
    canCompile = !(error instanceof EvalError);
    return undefined;
  }
}

function throws(action: () => void): boolean {
  try {
    action();
    return false;
  } catch {
    return true;
  }
}
