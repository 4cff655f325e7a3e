import { createConsole } from 'tickback/console';
import { COMMANDS } from '../../lib/console/commands/index.js';
import { start } from './game.js';

test.each([
  ['PAU', ['pause']],
  ['g', ['game']],
  ['pl', ['play', 'plot', 'player']],
  ['print ', ['print game', 'print mouse', 'print keys']],
  ['set game.pl', ['set game.player']],
  ['Player.G', ['Player.god', 'Player.gold']],
  ['player._', ['player._seed']],
  ['npcs.0.h', ['npcs.0.hp', 'npcs.0.heal']],
  ['npcs.*.mo', ['npcs.*.mood']],
  ['npcs[', ['npcs[0]', 'npcs[1]', 'npcs[2]']],
  ['npcs.len', ['npcs.length']],
  ['items.ir', ['items["iron key"]']],
  ['items["iron k', ['items["iron key"]']],
  ['player.hp <', ['player.hp <<=']],
  ['mod player.hp &', ['mod player.hp &=', 'mod player.hp &^=']],
  ['player.x = 2*npcs.-1.p', ['player.x = 2*npcs.-1.pos']],
  ['pin player.x mouse.screen', ['pin player.x mouse.screenX', 'pin player.x mouse.screenY']],
  ['call sp', ['call spawn']],
  ['load npcs ', ['load npcs wave-1']],
  ['load npcs wave-', ['load npcs wave-1']],
  ['unpin game.pl', ['unpin game.player.hp']],
  ['help un', ['help unwatch', 'help unpin', 'help unalias']],
  ['pause ', []],
  ['nothing.here', []],
])('%j completes to %j', (line, lines) => {
  const { shell, ok } = start({ functions: { spawn: () => undefined } });
  ok('save npcs wave-1');
  ok('cpin player.hp');
  expect(shell.complete(line)).toEqual(lines);
});

test('an empty line offers commands and roots, a path operators, and underscores wait to be asked for', () => {
  const { shell } = start();
  expect(shell.complete('')).toEqual([...COMMANDS.map(({ name }) => name), 'game', 'mouse', 'keys']);
  expect(shell.complete('player.hp ').slice(0, 2)).toEqual(['player.hp =', 'player.hp +=']);
  expect(shell.complete('player.')).not.toContain('player._seed');
  expect(shell.complete('player.')).toContain('player.hp');
});

test('aliases stand for commands and paths', () => {
  const { game, shell, ok, refused } = start();
  ok('alias P game.player');
  ok('alias give = mod p.hp +=');
  ok('GIVE 5');
  ok('p.x=p.hp');
  expect([game.player.x, ok('alias'), shell.complete('p.h')]).toEqual([
    14,
    'Aliases:\n  p = game.player\n  give = mod p.hp +=',
    ['p.hp'],
  ]);
  expect(refused('alias set print')).toContain('already a command');
  expect(refused('alias x')).toContain('what the name stands for');
  expect(refused('unalias p gvie')).toContain('Did you mean give?');
  ok('alias one two');
  ok('alias two one');
  expect([refused('one'), refused('print one.x')]).toEqual(
    Array(2).fill(expect.stringContaining('leads back to itself')),
  );
  ok('unalias p');
  expect(refused('p.hp')).toContain('There is no p');
});

test("env, list and help describe the console, and never the process's environment", () => {
  const { ok, refused } = start();
  expect(ok('env')).toMatch(/frame = 1 \(live\)[^]*Roots:\n {2}game = /);
  expect(ok('env')).not.toContain(process.env.PATH);
  expect(ok('list').split('\n')).toHaveLength(COMMANDS.length);
  for (const { name } of COMMANDS) expect(ok(`help ${name}`)).toContain(`> ${name}`);
  expect(refused('help togle')).toContain('Did you mean toggle?');
  expect(refused('env PATH') + refused('list all')).toMatch(/one thing too many.*one thing too many/);
});

test('a second createConsole is the same console', () => {
  const { rewind, shell, ok } = start({ commands: { first: () => 'one' } });
  const second = createConsole(rewind, { commands: { second: () => 'two' } });
  expect([second.run('first').text, ok('second'), shell.history]).toEqual(['one', 'two', ['first', 'second']]);
});
