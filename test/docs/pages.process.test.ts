import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { CHECKOUT } from '../support/processes.js';
import { programsOf, runProgram } from './programs.js';

const docs = readdirSync(join(CHECKOUT, 'docs')).filter((name) => name.endsWith('.md'));
const programs = ['README.md', ...docs.map((name) => `docs/${name}`)].flatMap((page) =>
  programsOf(readFileSync(join(CHECKOUT, page), 'utf8')).map(({ title, code }) => [page, title, code]),
);

test('the README has code that runs', () => {
  expect(programs.map(([page]) => page)).toContain('README.md');
});

test.each(programs)('%s: %s', (_page, _title, code) => {
  expect(() => runProgram(code)).not.toThrow();
});
