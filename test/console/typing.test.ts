import fc from 'fast-check';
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

test('no line makes run or complete throw, a refused line changes nothing, and what was done replays', () => {
  const warn = jest.spyOn(console, 'warn').mockImplementation(() => undefined);
  const part = fc.constantFrom(
    ...'game player npcs items tags bytes hud hp x pos name target gold mood heal push length 0 1 -1 * __proto__ constructor'.split(
      ' ',
    ),
  );
  const path = fc.oneof(
    fc.array(part, { minLength: 1, maxLength: 4 }).map((parts) => parts.join('.')),
    fc.constantFrom(
      'player.x',
      'npcs.*.x',
      'npcs.1',
      'player.target',
      'items.gem',
      'bytes.0',
      'hud',
      'mouse.x',
      '#9',
      '#12.x',
    ),
  );
  const operator = fc.constantFrom(...'= += /= <<= &^= + * @ ( ) [ ] " “ ; , all'.split(' '));
  const word = fc.oneof(path, operator, fc.json({ maxDepth: 2 }), fc.nat(9).map(String), fc.string({ unit: 'binary' }));
  const first = fc.oneof(fc.constantFrom(...COMMANDS.map(({ name }) => name)), path);
  const line = fc.oneof(
    fc.tuple(first, fc.array(word, { maxLength: 3 })).map(([head, rest]) => [head, ...rest].join(' ')),
    fc
      .tuple(fc.constantFrom('set', 'pin', 'cpin', 'destroy', 'save', 'load'), path, word)
      .map((words) => words.join(' ')),
    fc.anything().map((value) => value as string),
  );
  let accepted = 0;
  const property = fc.property(fc.array(line, { minLength: 10, maxLength: 20 }), (lines) => {
    const { rewind, shell } = start({}, 'proxy');
    const tick = rewind.loop(() => undefined);
    tick();
    const from = rewind.frame;
    for (const each of lines) {
      const before = shell.run('game.*.*').text;
      const { ok, text } = shell.run(each);
      expect(text).not.toMatch(/Cannot read|is not a function|is not iterable|call stack/);
      expect(shell.complete(each)).toBeInstanceOf(Array);
      if (ok) accepted++;
      else expect(shell.run('game.*.*').text).toBe(before);
      if (rewind.frame < from || rewind.history.last < from) return;
      tick();
    }
    expect(rewind.replay({ from })).toMatchObject({ ok: true });
  });
  fc.assert(property, { seed: 7, numRuns: 150 });
  warn.mockRestore();
  expect(accepted).toBeGreaterThan(100);
  expect(Object.keys(Object.prototype)).toEqual([]);
});
