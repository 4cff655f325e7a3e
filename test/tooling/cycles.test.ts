import { readdirSync, readFileSync } from 'node:fs';
import { join, posix, sep } from 'node:path';
import { CHECKOUT } from '../support/processes.js';

/** After `from`, a bare `import`, or `import(`, so that imports of types and exports count too. */
const RELATIVE_IMPORT = /\b(?:from|import)\s*\(?'(\.[^']*)\.js'/g;

/** Takes sources by their paths. Returns one cycle, as a line of text, for each import that closes one. */
function cyclesIn(sources) {
  const cycles = [];
  const finished = new Set();
  function visit(module, trail) {
    if (trail.includes(module)) return cycles.push([...trail.slice(trail.indexOf(module)), module].join(' > '));
    if (finished.has(module)) return;
    for (const [, path] of sources[module]?.matchAll(RELATIVE_IMPORT) ?? [])
      visit(posix.join(posix.dirname(module), path), [...trail, module]);
    finished.add(module);
  }
  for (const module of Object.keys(sources)) visit(module, []);
  return cycles;
}

test('a cycle is found, also where only a type closes it', () => {
  const sources = {
    'lib/a': `import { b } from './deep/b.js';`,
    'lib/deep/b': `export * from '../c.js';`,
    'lib/c': `type A = import('./a.js').A;`,
  };
  expect(cyclesIn(sources)).toEqual(['lib/a > lib/deep/b > lib/c > lib/a']);
});

test('lib/ and adapters/ have no import cycle', () => {
  const files = ['lib', 'adapters']
    .flatMap((top) => readdirSync(join(CHECKOUT, top), { recursive: true }).map((file) => join(top, file)))
    .filter((file) => /\.tsx?$/.test(file));
  const sources = Object.fromEntries(
    files.map((file) => [file.replaceAll(sep, '/').replace(/\.tsx?$/, ''), readFileSync(join(CHECKOUT, file), 'utf8')]),
  );
  expect(sources).toHaveProperty(['lib/index']);
  expect(cyclesIn(sources)).toEqual([]);
});
