// Writes a test that holds a recording, and fails for as long as the game has that failure.
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import type { ShrinkResult } from './types.js';

const LINE_OF_BASE64 = /.{1,100}/g;

export interface TestOptions {
  readonly runner: 'jest' | 'vitest';
  /** The paths of the test and of the game's module. */
  readonly file: string;
  readonly game: string;
}

export function testOf(result: ShrinkResult, { runner, file, game }: TestOptions): string {
  const { kind, message, steps, condition, recording } = result;
  const path = relative(dirname(file), game).replaceAll(sep, '/');
  const module = quote(path.startsWith('../') ? path : `./${path}`);
  const usesImport = runner === 'vitest' || isModule(file);
  const imports = [
    kind === 'hang' &&
      (usesImport ? "import { runInNewContext } from 'node:vm';" : "const { runInNewContext } = require('node:vm');"),
    runner === 'vitest' && "import { expect, test } from 'vitest';",
    usesImport
      ? `import createGame from ${module};`
      : `const game = require(${module});\n\nconst createGame = game.default ?? game;`,
  ];
  const replay = 'rewind.replay({ compare: false })';
  const lines = [
    `// Made by tickback shrink. From the recording's first state:`,
    ...steps.map((step) => `// - ${escape(step)}`),
    ...imports,
    '',
    'const RECORDING = `',
    ...Buffer.from(recording).toString('base64').match(LINE_OF_BASE64)!,
    '`;',
    '',
    `test(${quote(`fixed: ${message}`)}, async () => {`,
    '  const rewind = await createGame();',
    "  rewind.load(Buffer.from(RECORDING, 'base64'));",
    '',
    kind === 'hang'
      ? `  const result = runInNewContext('${replay}', { rewind }, { timeout: 3000 });`
      : `  const result = ${replay};`,
    "  if ('error' in result) throw result.error;",
    '  expect(result.ok).toBe(true);',
    condition !== undefined && '  // The history becomes that of the replay.\n  rewind.resume();',
    condition !== undefined && `  expect(rewind.history.find(${quote(condition)})).toBeUndefined();`,
    '});',
    '',
  ];
  return lines.filter((line) => line !== false).join('\n');
}

/** By Node's rules, and TypeScript always has `import`. */
function isModule(file: string): boolean {
  if (!file.endsWith('.js')) return !file.endsWith('.cjs');
  let folder = dirname(resolve(file));
  while (!existsSync(join(folder, 'package.json')) && folder !== dirname(folder)) folder = dirname(folder);
  const manifest = join(folder, 'package.json');
  return existsSync(manifest) && (JSON.parse(readFileSync(manifest, 'utf8')) as { type?: string }).type === 'module';
}

function quote(text: string): string {
  return `'${escape(text.replace(/['\\]/g, '\\$&'))}'`;
}

/** The game's text must not end a line of code. */
function escape(text: string): string {
  return text.replace(
    /[\p{Cc}\u2028\u2029]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}
