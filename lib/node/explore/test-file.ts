// Writes a test that holds a recording, and fails for as long as the game has that failure.
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import type { ShrinkResult } from './types.js';

const LINE_OF_BASE64 = /.{1,100}/g;
const TEST_TIMEOUT_MS = 120_000;
const HANG_TIMEOUT_MS = 3000;

export interface TestOptions {
  readonly runner: 'jest' | 'vitest';
  /** The path of the test. */
  readonly file: string;
  /** One of these is given. */
  readonly game?: string;
  readonly page?: string;
}

/** The parts that differ between a game's test and a page's. */
interface Parts {
  readonly imports: string[];
  readonly body: string[];
}

export function testOf(result: ShrinkResult, { runner, file, game, page }: TestOptions): string {
  const usesImport = runner === 'vitest' || isModule(file);
  const { imports, body } =
    page === undefined ? gameTest(result, pathFrom(file, game!), usesImport) : pageTest(file, page, usesImport);
  return [
    `// Made by tickback shrink. From the recording's first state:`,
    ...result.steps.map((step) => `// - ${escape(step)}`),
    ...(runner === 'vitest' ? [importOf('expect, test', 'vitest', true)] : []),
    ...imports,
    '',
    'const RECORDING = Buffer.from(`',
    ...Buffer.from(result.recording).toString('base64').match(LINE_OF_BASE64)!,
    "`, 'base64');",
    '',
    `test(${quote(`fixed: ${result.message}`)}, async () => {`,
    ...body.map((line) => `  ${line}`),
    `}, ${TEST_TIMEOUT_MS});`,
    '',
  ].join('\n');
}

function gameTest({ kind, condition }: ShrinkResult, path: string, usesImport: boolean): Parts {
  const replay = 'rewind.replay({ compare: false })';
  const imports = usesImport
    ? [`import createGame from ${quote(path)};`]
    : [`const game = require(${quote(path)});`, '', 'const createGame = game.default ?? game;'];
  const body = [
    'const rewind = await createGame();',
    'rewind.load(RECORDING);',
    `const result = ${kind === 'hang' ? `runInNewContext('${replay}', { rewind }, { timeout: ${HANG_TIMEOUT_MS} })` : replay};`,
    "if ('error' in result) throw result.error;",
    'expect(result.ok).toBe(true);',
  ];
  if (kind === 'hang') imports.unshift(importOf('runInNewContext', 'node:vm', usesImport));
  if (condition !== undefined)
    body.push(
      '// The history becomes that of the replay.',
      'rewind.resume();',
      `expect(rewind.history.find(${quote(condition)})).toBeUndefined();`,
    );
  return { imports, body };
}

function pageTest(file: string, page: string, usesImport: boolean): Parts {
  const imports = [importOf('replayPage', 'tickback/node', usesImport)];
  let place = quote(page);
  if (!/^https?:/i.test(page)) {
    // An ES module has no `__dirname`, and jest compiles one to CommonJS, which has no `import.meta`.
    imports.unshift(importOf('resolve', 'node:path', usesImport));
    place = `resolve(expect.getState().testPath, '..', ${quote(pathFrom(file, page))})`;
  }
  const body = [
    `const page = ${place};`,
    'expect(await replayPage(RECORDING, { page, compare: false })).toMatchObject({ errors: [], ok: true });',
  ];
  return { imports, body };
}

function importOf(names: string, module: string, usesImport: boolean): string {
  return usesImport ? `import { ${names} } from '${module}';` : `const { ${names} } = require('${module}');`;
}

function pathFrom(file: string, target: string): string {
  const path = relative(dirname(file), target).replaceAll(sep, '/');
  return path.startsWith('../') ? path : `./${path}`;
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
