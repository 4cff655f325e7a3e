import { buildSync } from 'esbuild';
import { CHECKOUT } from '../support/processes.js';
import { load } from './load.js';

const GAME = `import { createRewind, tracked } from 'tickback';
  import { createConsole } from 'tickback/console';
  const rewind = createRewind();
  const hero = rewind.track('hero', { x: 0, hp: tracked(9) });
  const note = (what, value) => value;
  let score = note('createRewind', 0);
  const frame = rewind.loop(() => { hero.x++; hero.hp.value--; score += 10; });
  globalThis.play = () => {
    for (let count = 0; count < 5; count++) frame();
    const { ok } = rewind.replay();
    createConsole(rewind).run('seek 2');
    return { ok, seen: [hero.x, hero.hp.value, score], variables: Object.keys(rewind.history.get('files.game', 2)) };
  }`;

test('a minified bundle with tickback in it gains the hidden state of the game, and none of tickback', () => {
  const warn = jest.spyOn(console, 'warn').mockImplementation(() => {});
  const stdin = { contents: GAME, resolveDir: CHECKOUT };
  const [{ text }] = buildSync({ stdin, bundle: true, minify: true, format: 'iife', write: false }).outputFiles;
  load('game.js', text);
  const { ok, seen, variables } = globalThis.play();
  expect({ ok, seen }).toEqual({ ok: true, seen: [2, 7, 20] });
  // tickback has over a thousand.
  expect(variables.length).toBeLessThan(40);
  expect(warn.mock.calls).toEqual([]);
  warn.mockRestore();
});
