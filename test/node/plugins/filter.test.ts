import { createFilter } from '../../../lib/node/plugins/filter.js';
import { CHECKOUT } from '../../support/processes.js';

const FILES = {
  main: 'sandbox/main.ts',
  debug: 'src/debug/log.js',
  pixi: 'node_modules/pixi.js/lib/index.mjs',
  scoped: '../../node_modules/.pnpm/@pixi+sound@6/node_modules/@pixi/sound/index.js',
};

test.each([
  [{}, 'main debug pixi scoped'],
  [{ exclude: ['pixi.js', 'src/debug/'] }, 'main scoped'],
  [{ exclude: ['@pixi/*', '**/*.ts'] }, 'debug pixi'],
  [{ exclude: ['**/node_modules/**'] }, 'main debug'],
  [{ include: ['pixi.js'] }, 'main debug pixi'],
  [{ include: ['sandbox'] }, 'main pixi scoped'],
  [{ include: ['./src/**', '@pixi/sound'], exclude: ['src/debug/log.js'] }, 'scoped'],
])('%j rewrites %s', (options, expected) => {
  const accepts = createFilter(options, CHECKOUT);
  expect(Object.keys(FILES).filter((name) => accepts(FILES[name]))).toEqual(expected.split(' '));
});
