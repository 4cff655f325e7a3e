import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { programsOf, runProgram } from './programs.js';
import { CHECKOUT } from '../support/processes.js';

// The guide's blocks are marked as fragments because they import the sandbox, which an empty folder lacks.
test('the guide finds the three planted bugs, with every result that it claims', () => {
  const guide = readFileSync(join(CHECKOUT, 'docs/finding-bugs.md'), 'utf8')
    .replaceAll('```ts fragment', '```ts')
    .replace(/'\.\/(sandbox\/.*)'/g, (_, path) => JSON.stringify(join(CHECKOUT, path)));
  const [{ code }] = programsOf(guide);
  expect(code.match(/(?<=meet\(')\w+/g)).toEqual(['nan', 'floor', 'flicker']);
  expect(() => runProgram(code)).not.toThrow();
});
