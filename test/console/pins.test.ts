import { createRewind } from 'tickback';
import { createConsole } from 'tickback/console';
import { LiveReader } from '../../lib/edit/live-reader.js';
import { start } from './game.js';

test.each<[string, (game) => unknown, unknown]>([
  ['cpin player.hp 100', (game) => game.player.hp, 100],
  ['cpin player.hp', (game) => game.player.hp, 9],
  ['cpin player.hp npcs.0.x', (game) => game.player.hp, 11],
  ['cpin npcs.*.x 1', (game) => game.npcs.map(({ x }) => x), [1, 1, 1]],
  ['rpin player.x npcs[0].x', (game) => game.player.x, 14],
  ['rpin npcs.0.x npcs[0].x', (game) => game.npcs[0].x, 11],
  ['rpin npcs npcs', (game) => game.npcs.map(({ x }) => x), [11, 20, 30]],
  ['pin player.x npcs[0].x + 20', (game) => game.player.x, 34],
  ['pin player.x = player.x + 2', (game) => game.player.x, 7],
  ['pin player.hp player.hp', (game) => game.player.hp, 9],
])('%s holds after each update, and replays once it is gone', (line, read, expected) => {
  const { rewind, game, tick, ok } = start();
  ok(line);
  tick(3);
  expect(read(game)).toEqual(expected);
  ok('unpin all');
  expect(rewind.replay()).toMatchObject({ ok: true });
  expect(read(game)).toEqual(expected);
});

test.each([
  ['cpin player.hp lots', 'holds a number'],
  ['cpin player.hpp 1', 'Did you mean game.player.hp?'],
  ['rpin player.hp 5', 'needs a path'],
  ['rpin player.hp player.name', 'holds a number'],
  ['pin player.hp npcs.9.x', 'has 3 members'],
  ['pin player.hp 1 +', 'needs a path or a value'],
  ['cpin mouse.x 1', 'cannot be pinned'],
  ['unpin player.hp', 'is not pinned'],
  ['setmouse player', 'pointer has not been seen'],
  ['followmouse hud', 'has no x and y'],
  ['watch player.hpp', 'Did you mean'],
  ['flatwatch', 'needs a path'],
  ['unwatch player.hp', 'is not watched'],
])('%s is refused', (line, reason) => {
  const { ok, refused } = start();
  expect(refused(line)).toContain(reason);
  expect(ok('env')).toContain('Pins: none\nWatches: none');
});

test('unpin takes several paths, and the last one takes the hook away', () => {
  const { rewind, game, tick, ok, refused } = start();
  const { afterUpdate } = rewind;
  let hooks = 0;
  rewind.afterUpdate = (hook) => {
    const remove = afterUpdate(hook);
    hooks++;
    return () => (hooks--, remove());
  };
  ok('watch player.hp');
  expect(hooks).toBe(0);
  for (const line of ['cpin player.hp 5', 'cpin npcs[0].x 5', 'cpin ticks 5']) ok(line);
  refused('unpin ticks player.x');
  expect(ok('unpin PLAYER.hp npcs.0.x')).toBe('Removed 2 pins.');
  tick();
  expect([game.player.hp, game.npcs[0].x, game.ticks, hooks]).toEqual([4, 6, 5, 1]);
  ok('unpin');
  expect(hooks).toBe(0);
});

test('a failing pin is reported and dropped, and the game and the other pins go on', () => {
  const warn = jest.spyOn(console, 'warn').mockImplementation(() => undefined);
  const { game, tick, ok } = start();
  ok('pin player.x npcs.2.x');
  ok('cpin player.hp 5');
  ok('cpin npcs.*.x 5');
  ok('destroy npcs');
  tick(2);
  expect(warn.mock.calls).toEqual([
    [expect.stringContaining('The pin on game.player.x was dropped. There is no game.npcs.2')],
  ]);
  warn.mockRestore();
  expect(game.player.hp).toBe(5);
  expect(ok('env')).toContain('Pins:\n  game.player.hp at 5\n  game.npcs.*.x at 5\n');
});

test('expressions read the pointer, mapped to the world, and the keys', () => {
  const camera = { x: 100 };
  const { game, tick, shell, ok } = start({ toWorld: ({ x, y }) => ({ x: x + camera.x, y: -y }) });
  shell.setPointer(5, 6);
  shell.setKey('ArrowRight', true);
  shell.setKey('ShiftLeft', true);
  ok('pin player.x mouse.x + keys.ArrowRight * 10 + keys.A');
  ok('pin player.god keys.shift');
  camera.x = 200;
  tick();
  expect([game.player.x, game.player.god]).toEqual([215, true]);
  ok('setmouse npcs.1');
  expect(game.npcs[1].pos).toEqual({ x: 205, y: -6 });
});

test('followmouse follows until it is run again, and replays', () => {
  const { rewind, game, tick, shell, ok } = start();
  shell.setPointer(5, 6);
  ok('followmouse player');
  shell.setPointer(7, 8);
  tick();
  ok('followmouse game.player');
  shell.setPointer(9, 9);
  tick();
  expect(rewind.replay().ok).toBe(true);
  expect(game.player).toMatchObject({ x: 7, y: 8 });
});

test('watches show the present, and outlast their value', () => {
  const { rewind, tick, shell, ok } = start();
  ok('watch player.hp npcs.2.name');
  ok('flatwatch npcs.0.pos');
  tick();
  ok('destroy npcs.2');
  const lines = () => shell.watches().map(({ path, text }) => `${path} ${text}`);
  expect(lines()).toEqual([
    'game.player.hp 8',
    'game.npcs.2.name (missing)',
    'game.npcs.0.pos.x 0',
    'game.npcs.0.pos.y 0',
  ]);
  rewind.seek(0);
  ok('unwatch npcs[0].pos');
  expect(lines()).toEqual(['game.player.hp 10', 'game.npcs.2.name "c"']);
  ok('cpin player.hp 1');
  ok('break player.hp < 0');
  shell.dispose();
  expect(ok('env')).toContain('Pins: none\nWatches: none\nBreakpoints: none');
});

test('freezing each member of a list reads it a few times, and not once for each member', () => {
  const rewind = createRewind();
  const { units } = rewind.track('game', { units: Array.from({ length: 200 }, (_, hp) => ({ hp })) });
  const tick = rewind.loop(() => {
    units.shift();
    units.forEach((unit) => unit.hp--);
  });
  rewind.record();
  const listings = jest.spyOn(LiveReader.prototype, 'children');
  const { run } = createConsole(rewind);
  run('cpin game.units.*.hp');
  tick();
  expect([units[0].hp, units.at(-1).hp]).toEqual([1, 199]);
  expect(listings.mock.calls.length).toBeLessThan(20);
  listings.mockRestore();
});
