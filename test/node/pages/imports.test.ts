import { holdImports } from '../../../lib/node/pages/imports.js';

const CODE = `const text = "import('a')"; // import('b')
const object = { import(name) { return name; } };
object.import('c'); import /* late */ ('./d.js', { with: { type: 'json' } })
import(await import('./e.js')).then(first);`;

test('only calls of import() change, and no character moves', () => {
  const [before, after] = [CODE, holdImports(CODE, 'main.js')];
  const [name] = /\$[\da-f]{5}/.exec(after);
  expect(after.slice(0, before.length).split(name)).toHaveLength(4);
  expect(after.slice(0, before.length).replaceAll(name, 'import')).toBe(before);
  expect(after.slice(0, before.indexOf('import /*'))).toBe(before.slice(0, before.indexOf('import /*')));
});

test('the page is handed the import before it starts, with its arguments already worked out', () => {
  const order = [];
  const page = { [Symbol.for('tickback.import')]: (load) => (order.push(typeof load), 'held') };
  const run = new Function('globalThis', 'order', holdImports("return import(order.push('argument')) // end", 'a.js'));
  expect(run(page, order)).toBe('held');
  expect(order).toEqual(['argument', 'function']);
});

test.each(["import a from 'a'; import.meta.url;", "import('a'", holdImports(CODE, 'main.js')])(
  'code with no import(), broken code and code that was done before stay as they are: %#',
  (code) => expect(holdImports(code, 'main.js')).toBe(code),
);
