// A script cannot hook `import()`, so whoever serves or builds the code hands each call to the page.
import { createHash } from 'node:crypto';
import { parse } from 'es-module-lexer';
import { IMPORT } from '../../page/launch.js';

const KEYWORD = 'import';
const HOOK = `globalThis[Symbol.for(${JSON.stringify(IMPORT.description)})]`;

/**
 * Replaces the keyword by a function whose name is as long, so that every position in a source map stays true.
 * The function stands in the same file, since a specifier is relative to the file that imports it.
 * @param file Tells the functions of classic scripts apart, which are all global.
 */
export function holdImports(code: string, file: string): string {
  if (!/\bimport\s*[(/]/.test(code) || code.includes(HOOK)) return code;
  const calls = lex(code)?.[0].filter((found) => found.type === 'dynamic' && !found.phase) ?? [];
  if (calls.length === 0) return code;
  const name = `$${createHash('sha256').update(file).digest('hex')}`.slice(0, KEYWORD.length);
  const starts = calls.map(({ importStart }) => importStart).sort((a, b) => a - b);
  const between = [-KEYWORD.length, ...starts].map((start, index) => code.slice(start + KEYWORD.length, starts[index]));
  const load = '()=>options?import(url,options):import(url)';
  return `${between.join(name)}\n;function ${name}(url,options){return(${HOOK}??(load=>load()))(${load})}\n`;
}

export function hasModuleSyntax(code: string): boolean {
  return lex(code)?.[3] ?? false;
}

/** Broken code is left for the browser to report. */
function lex(code: string): ReturnType<typeof parse> | undefined {
  try {
    return parse(code);
  } catch {
    return undefined;
  }
}
