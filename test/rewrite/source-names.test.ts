import { originalPositionFor, TraceMap } from '@jridgewell/trace-mapping';
import { buildSync } from 'esbuild';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createRewind } from 'tickback';
import { createConsole } from 'tickback/console';
import { rewrite } from '../../lib/rewrite/rewrite.js';
import { temporaryFolder } from '../support/processes.js';
import { load } from './load.js';

const SOURCES = {
  'src/hero.ts': `export function Sword(this: any) { this.edge = 3; }
    export class Hero {
      #health: number = 9;
      sword = new (Sword as any)();
      hit(): void {
        this.#health -= 2;
      }
    }`,
  'src/main.ts': `import { Hero } from './hero';
    import { roll } from 'dice';
    export function step(): void {
      hero.hit();
      score += roll();
    }
    const hero = new Hero();
    let score = 0;
    export const read = () => score;`,
  'node_modules/dice/index.js': 'let rolls = 0; export const roll = () => ++rolls;',
};

const folder = temporaryFolder();
afterAll(() => rmSync(folder, { recursive: true }));
for (const [name, text] of Object.entries(SOURCES)) {
  mkdirSync(join(folder, name, '..'), { recursive: true });
  writeFileSync(join(folder, name), text);
}
const [{ text: inputMap }, { text: minified }] = buildSync({
  ...{ absWorkingDir: folder, entryPoints: ['src/main.ts'], outdir: 'dist', write: false },
  ...{ bundle: true, minify: true, format: 'cjs', sourcemap: 'external' },
}).outputFiles;
const game = load('dist/main.js', minified, { inputMap });
const rewind = createRewind();
const frame = rewind.loop(game.step);
for (let count = 0; count < 3; count++) frame();

test('a minified bundle shows its files, variables and classes by the names in its source', () => {
  expect(minified).not.toMatch(/score|health|Hero|Sword/);
  expect(rewind.history.get('files.main.score', 3)).toBe(6);
  expect(rewind.history.get('packages.dice.index.rolls', 3)).toBe(3);
  const { text } = createConsole(rewind).run('print files.main');
  expect(text).toMatch(/hero: Hero \{sword: Sword \{edge: 3\}, "?#health"?: 3\}\n {2}score: 6\n.*step: \[function/s);
});

test.each([
  ['files.main.score', 'src/main.ts', 5],
  ['files.main.hero.#health', 'src/hero.ts', 6],
])('the stack of a write to %s leads to its line in the source', (path, file, line) => {
  const { map } = rewrite(minified, { file: 'dist/main.js', sourceType: 'commonjs', inputMap });
  const [, row, column] = /:(\d+):(\d+)\)?$/.exec(rewind.why(path).stack.split('\n')[0]).map(Number);
  const wrapper = '(function (module, exports) {'.length;
  const found = originalPositionFor(new TraceMap(map), { line: row, column: column - 1 - (row === 1 ? wrapper : 0) });
  expect(found).toMatchObject({ source: `../${file}`, line });
});
