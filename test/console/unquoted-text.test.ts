import { inspectRewind } from '../../lib/inspector/live/inspect-rewind.js';
import { start } from './game.js';

const TEXTS = [
  ...['1-2', '2024-01-15', '1/2', '1 + 1', '007', '1.50', '1e3', '0x10', '5n', '+49', '-0', '1,5', '(3)', '12:30'],
  ...['Dr. Who', 'a .b', 'v1. 2', 'Game Over', 'two  spaces', 'Hello, world', "rock 'n' roll", 'the “best” one'],
  ...['TRUE', 'nan', 'not true', 'true or false', 'not ticks', 'ticks-1', 'ticks/2', '#3', '#ff0000', 'a [b] = c'],
];

test.each(TEXTS)('%s is stored in a text field as it was typed', async (text) => {
  const { rewind, game, ok, tick } = start();
  ok(`alias rename set player.name ${text}`);
  for (const line of [`player.name = ${text}`, `set  player . name  ${text} ;`, `player.name += ${text}`, 'rename']) {
    game.player.name = '';
    ok(line);
    expect([line, game.player.name]).toEqual([line, text]);
  }
  game.player.name = '';
  await inspectRewind(rewind).set({ path: 'game.player.name', text });
  expect(game.player.name).toBe(text);
  ok(`cpin player.name ${text}`);
  game.player.name = '';
  tick();
  expect(game.player.name).toBe(text);
});

test.each([
  ['"a" + "b"', 'ab'],
  ['“Dr. Who”', 'Dr. Who'],
  ['npcs.0.name', 'a'],
  ['player.hp + 1', '10'],
  ['ticks + 1', '2'],
])('%s is still an expression', (text, name) => {
  const { game, ok } = start();
  ok(`player.name = ${text}`);
  expect(game.player.name).toBe(name);
});

test('a word that names a text field gives its value, with a warning', () => {
  const { game, ok } = start();
  Object.assign(game, { title: 'Cave' });
  expect([ok('player.name = Title'), game.player.name]).toEqual([expect.stringContaining('Put it in quotes'), 'Cave']);
});

test('a date is no subtraction in a field that holds nothing, and a bigint keeps its digits', () => {
  const { game, ok } = start();
  ok('player.target = 2024-01-15');
  ok('player.gold = 76561198012345679');
  expect([game.player.target, game.player.gold]).toEqual(['2024-01-15', 76561198012345679n]);
});

test("a command of the game's gets its words as they were typed", () => {
  const { ok } = start({ commands: { say: (...words) => words.join('|') } });
  expect(ok('say Dr. Who  “went home” 1,5')).toBe('Dr.|Who|went home|1,5');
});

test.each(['player.hp = 1,5', 'player.hp *= 0,5', 'play 0,5', 'find player.hp > 1,5', 'cpin player.hp 1,5'])(
  'the refusal of %s names the comma',
  (line) => expect(start().refused(line)).toContain('not a comma'),
);

test('a decimal comma that makes one argument too many gets a warning', () => {
  const { ok } = start({ functions: { add: (a, b) => a + b } });
  expect([ok('call npcs.0.heal 1,5'), ok('call add 1,5')]).toEqual([expect.stringContaining('two arguments'), '6']);
});
