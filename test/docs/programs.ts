import MarkdownIt from 'markdown-it';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import ts from 'typescript';
import { runScript, temporaryFolder } from '../support/processes.js';

const LANGUAGES = ['js', 'ts', 'javascript', 'typescript'];
const CLAIM = /^\/\/ =>(.+)/;

/** Checks each claim as it is reached, and at the end that none was passed by. On one line, to keep line numbers. */
const prelude = (lines: number[]) =>
  [
    `import { deepStrictEqual as __equal } from 'node:assert';`,
    `const __unchecked = new Set(${JSON.stringify(lines)});`,
    `const __claim = (line, actual, expected) => { __unchecked.delete(line); __equal(actual, expected); };`,
    `process.on('exit', (code) => { if (code === 0) __equal([...__unchecked], [], 'No check ran for the // => on line ' + [...__unchecked]); });`,
  ].join(' ');

/** A page's runnable code. Each program has its lines where the page has them, so an error gives the page's line. */
export function programsOf(markdown: string): { title: string; code: string }[] {
  const programs = new Map<string, string[]>();
  for (const { type, info, content, map } of new MarkdownIt().parse(markdown, {})) {
    const [language, ...marks] = info.trim().split(/\s+/);
    if (type !== 'fence' || !LANGUAGES.includes(language) || marks.includes('fragment')) continue;
    const firstLine = map![0] + 1;
    const title = marks.includes('standalone') ? `the block at line ${firstLine}` : 'its blocks in order';
    const lines = programs.get(title) ?? [];
    content.split('\n').forEach((line, i) => (lines[firstLine + i] = line));
    programs.set(title, lines);
  }
  return [...programs].map(([title, lines]) => ({ title, code: lines.join('\n') }));
}

/** Runs a program in a process and a folder of its own. Throws if it fails, or if a `// =>` is untrue. */
export function runProgram(code: string): void {
  const folder = temporaryFolder();
  try {
    const file = join(folder, 'page.mts');
    writeFileSync(file, assertClaims(dropRepeatedImports(code)));
    runScript(file, { cwd: folder });
  } finally {
    rmSync(folder, { recursive: true });
  }
}

function parse(code: string): ts.SourceFile {
  return ts.createSourceFile('page.ts', code, ts.ScriptTarget.Latest, true);
}

/** Replaces nodes, given in source order, and keeps every other line where it was. */
function rewrite(code: string, edits: [ts.Node, string][]): string {
  const breaks = (text: string) => text.split('\n').length;
  return edits.reduceRight((result, [node, text]) => {
    const padding = '\n'.repeat(Math.max(0, breaks(node.getText()) - breaks(text)));
    return result.slice(0, node.getStart()) + text + padding + result.slice(node.end);
  }, code);
}

/** Each block may show its own imports, though a module can declare a name only once. */
function dropRepeatedImports(code: string): string {
  const seen = new Set<string>();
  const edits = parse(code)
    .statements.filter(ts.isImportDeclaration)
    .filter(({ importClause }) => importClause && !importClause.isTypeOnly)
    .map((node): [ts.Node, string] => {
      const singles = importedNames(node.importClause!).map(
        (name) => `import ${name} from ${node.moduleSpecifier.getText()};`,
      );
      return [node, singles.filter((single) => !seen.has(single) && seen.add(single)).join(' ')];
    });
  return rewrite(code, edits);
}

function importedNames({ name, namedBindings }: ts.ImportClause): string[] {
  const names = name ? [name.text] : [];
  if (!namedBindings) return names;
  if (ts.isNamespaceImport(namedBindings)) return [...names, namedBindings.getText()];
  return [...names, ...namedBindings.elements.map((element) => `{ ${element.getText()} }`)];
}

function assertClaims(code: string): string {
  const source = parse(code);
  const edits: [ts.Node, string][] = [];
  const visit = (node: ts.Node): void => {
    const [comment] = ts.getTrailingCommentRanges(code, node.end) ?? [];
    const expected = comment && CLAIM.exec(code.slice(comment.pos, comment.end))?.[1];
    if (!expected || !ts.isExpressionStatement(node)) return ts.forEachChild(node, visit);
    const line = source.getLineAndCharacterOfPosition(comment.pos).line + 1;
    edits.push([node, `__claim(${line}, (${valueShownBy(node).getText()}), (${expected}));`]);
  };
  visit(source);
  // Taken from the text, so that a claim which follows no expression statement fails too.
  const lines = code.split('\n').flatMap((text, i) => (text.includes('// =>') ? [i + 1] : []));
  return prelude(lines) + rewrite(code, edits);
}

function valueShownBy({ expression }: ts.ExpressionStatement): ts.Expression {
  const isLog = ts.isCallExpression(expression) && expression.expression.getText() === 'console.log';
  return isLog && expression.arguments.length === 1 ? expression.arguments[0] : expression;
}
