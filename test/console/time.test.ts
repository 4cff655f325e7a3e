import { start } from './game.js';

test('pause, seek, step, play and resume move the game', () => {
  const { rewind, game, tick, ok } = start();
  tick(5);
  expect(ok('pause')).toBe('Paused at frame 6.');
  expect([ok('seek 4'), game.ticks]).toEqual(['Paused at frame 4.', 4]);
  expect([ok('step -2'), ok('step'), ok('seek first'), ok('seek LAST')].join(' ').match(/\d/g)).toEqual([
    '2',
    '3',
    '0',
    '6',
  ]);
  ok('play -2');
  tick();
  expect(game.ticks).toBe(4);
  ok('player.hp = 50');
  tick();
  expect([game.ticks, game.player.hp]).toEqual([4, 50]);
  expect(ok('resume')).toBe('Live from frame 4.');
  tick();
  expect(rewind.history.series('game.player.hp', { from: 4 })).toEqual([6, 49]);
  expect(rewind.replay().ok).toBe(true);
});

test('find, why, plot and dump read the history', () => {
  const { rewind, tick, ok } = start();
  rewind.afterUpdate(() => rewind.plot('ai::Time', 3));
  tick(6);
  expect(ok('find Player.HP <= 5 AND NOT (ticks = 5)')).toContain('Frame 6 is the first');
  expect(ok('find player.hp is nan')).toBe('There is no frame where game.player.hp is NaN.');
  expect(ok('find any number became nan')).toContain('no frame');
  expect(ok('why player.hp@3')).toMatch(/^In frame 3, game.player.hp went from 8 to 7\n {2}at .*drain .*game\.ts/);
  expect(ok('why player.name')).toContain('has not changed');
  expect(ok('plot player.hp')).toBe('game.player.hp, frames 0 to 7: from 3 to 10\n█▇▆▅▄▃▂▁');
  expect(ok('plot ai::time')).toBe('ai::Time, frames 0 to 7: from 3 to 3\n  ▁▁▁▁▁▁');
  expect(ok('dump player.hp 2 3')).toMatch(/tick 2[^]*game.player.hp: 8[^]*tick 3[^]*game.player.hp: .*7/);
  expect(ok('dump')).toContain('tick 7');
});

test('break pauses the game until it is switched off', () => {
  const { rewind, tick, ok } = start();
  ok('break player.hp < 7');
  expect(ok('break npcs.5.hp < 1')).toContain('Warning: there is no game.npcs.5.hp now.');
  tick(9);
  expect([rewind.paused, rewind.frame, ok('break')]).toEqual([true, 4, 'game.player.hp < 7\ngame.npcs.5.hp < 1']);
  for (const line of ['break off', 'seek 1', 'resume']) ok(line);
  tick(9);
  expect(rewind.frame).toBe(10);
});

test("restart clears the pins and resumes from the oldest frame, or calls the game's own", () => {
  const plain = start();
  plain.ok('cpin player.hp 99');
  plain.tick(3);
  plain.ok('restart');
  plain.tick();
  expect([plain.rewind.frame, plain.game.player.hp]).toEqual([1, 9]);

  const own = start({ restart: () => void (own.game.player.hp = 50) });
  own.ok('cpin player.hp 99');
  own.ok('restart');
  own.tick();
  expect([own.rewind.frame, own.game.player.hp, own.rewind.replay().ok]).toEqual([2, 49, true]);
});

test.each([
  ['pause now', 'one thing too many'],
  ['resume 3', 'one thing too many'],
  ['restart 3', 'one thing too many'],
  ['step 1.5', 'a whole number'],
  ['seek', 'needs a frame number'],
  ['seek 99', 'Frame 99'],
  ['play fast', 'needs a speed, not "fast"'],
  ['find', 'needs a condition'],
  ['find player.hpp < 0', 'Did you mean game.player.hp?'],
  ['why player.hpp', 'has no game.player.hpp'],
  ['break gmae.x < 0', 'Did you mean game?'],
  ['break player.hp <', 'needs a path or a value'],
  ['plot player.name', 'is not a number'],
  ['plot player.hpp', 'Did you mean game.player.hp?'],
  ['dump player 1 0', 'runs backwards'],
  ['dump player.hpp', 'game.player.hpp'],
])('%s is refused', (line, reason) => {
  const { rewind, refused } = start();
  expect(refused(line)).toContain(reason);
  expect(rewind.paused).toBe(false);
});
