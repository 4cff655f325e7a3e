import fc from 'fast-check';
import { COMMANDS } from '../../lib/console/commands/index.js';
import { start } from './game.js';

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
