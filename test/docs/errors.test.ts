import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { CHECKOUT } from '../support/processes.js';

/** The ways in which the source gives a code: to the constructor, to `checkArgument` or `refuse`, and to a field or default named `code`. */
const PLACES_OF_CODES = /new TickbackError\([^,]*|checkArgument\([^;]*|\bcode(?::| =) [^\n]*|\.refuse\([^,]*/g;
/** A text in capitals, unless it is an error of the system, such as ENOENT. */
const CODE = /'((?!E[A-Z]+')[A-Z][A-Z_]{3,})'/g;

const source = ['lib', 'adapters']
  .flatMap((top) => readdirSync(join(CHECKOUT, top), { recursive: true }).map((file) => join(CHECKOUT, top, file)))
  .filter((file) => /\.tsx?$/.test(file))
  .map((file) => readFileSync(file, 'utf8'))
  .join('\n');
const codesIn = (texts, pattern) =>
  new Set(texts.flatMap((text) => [...text.matchAll(pattern)].map(([, code]) => code)));
const thrown = codesIn(source.match(PLACES_OF_CODES), CODE);
const firstCells = readFileSync(join(CHECKOUT, 'docs/errors.md'), 'utf8').match(/^\|[^|]*/gm);
const listed = codesIn(firstCells, /`([A-Z_]+)`/g);

test('docs/errors.md has a row for every code in the source', () => {
  expect([...thrown].filter((code) => !listed.has(code))).toEqual([]);
});

test('every code in docs/errors.md is still in the source', () => {
  expect(listed).toContain('BAD_OPTION');
  expect([...listed].filter((code) => !thrown.has(code))).toEqual([]);
});
