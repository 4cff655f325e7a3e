// JavaScript cannot read the variables that a closure has captured. Its source shows whether there are any.

const NATIVE = /\{\s*\[native code\]\s*\}\s*$/;
const COMMENT_OR_STRING = /\/\/.*|\/\*[^]*?\*\/|'(?:\\.|[^'\\\n])*'|"(?:\\.|[^"\\\n])*"/g;
const TEMPLATE = /`(?:\\.|[^`\\])*`/g;
const NAME = /[\p{ID_Start}_$][\p{ID_Continue}$]*/gu;
/** Parameter lists with a body after them, arrows with one parameter, declarations, and the names of methods. */
const DECLARATION =
  /(?<!\b(?:if|while|switch|for)\s*)\([^()]*\)\s*(?:=>|\{)|[\w$]+\s*=>|\b(?:let|const|var|function|class)\b\s*(?:\{[^}]*\}|\[[^\]]*\]|[\w$]+)|^[^(=]*(?=\()/g;
/** A name that is no property, and the character after it. */
const USE = /(?<![\p{ID_Continue}$#]|(?<!\.\.)\.\s*)([\p{ID_Start}_$][\p{ID_Continue}$]*)(?=\s*(\?\.|\S?))/gu;
const KEYWORDS = new Set(
  `arguments async await break case catch class const continue debugger default delete do else extends false finally for
  function get if in instanceof let new null of return set static super switch this throw true try typeof var void while
  yield`.split(/\s+/),
);

/**
 * What a function takes from the scopes around it, judged from its text:
 * - `none`: only `this`, its parameters and globals.
 * - `objects`: it also calls functions, reaches into objects or reads CONSTANTS, which most often belong to its module.
 * - `values`: it also reads a variable as a plain value, as a closure reads the argument that it was made with.
 */
export function capturedBy(fn: object): 'none' | 'objects' | 'values' {
  const source = Function.prototype.toString.call(fn);
  // A bound function has the text of a built-in one, but no name in that text.
  if (NATIVE.test(source)) return /^function\s*(?:bound\b[^(]*)?\(/.test(source) ? 'values' : 'none';
  const code = source
    .replace(COMMENT_OR_STRING, '0')
    .replace(TEMPLATE, (text) => (text.match(/(?<=\$\{)[^}]*/g) ?? [0]).join('+'));
  const declared = new Set(code.match(DECLARATION)?.join(' ').match(NAME));
  let captured: 'none' | 'objects' = 'none';
  for (const { 1: name, 2: next, index } of code.matchAll(USE)) {
    const isKey = next === ':' && /[{,]\s*$/.test(code.slice(Math.max(0, index - 80), index));
    if (isKey || KEYWORDS.has(name) || declared.has(name) || isPlatformGlobal(name)) continue;
    if (!['.', '?.', '(', '['].includes(next) && !/^[A-Z]/.test(name)) return 'values';
    captured = 'objects';
  }
  return captured;
}

/** A page's own globals are enumerable, as are names like `top` and `length`, which a local variable may hide. */
function isPlatformGlobal(name: string): boolean {
  return Object.getOwnPropertyDescriptor(globalThis, name)?.enumerable === false;
}
