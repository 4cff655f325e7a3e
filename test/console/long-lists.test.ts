import { createRewind } from 'tickback';
import { createConsole } from 'tickback/console';
import { inspectRewind } from '../../lib/inspector/live/inspect-rewind.js';
import { newFolder } from './game.js';

const COUNT = 2500;

function begin(way = 'track') {
  const rewind = createRewind({ outsideWrites: false });
  const units = Array.from({ length: COUNT }, (_, id) => ({ id, hp: 0, on: true, pos: { x: id, y: 0 } }));
  const game = rewind[way]('game', { units });
  const tick = rewind.loop(() => game.units.forEach((unit) => unit.hp++));
  tick();
  return { rewind, game, tick, shell: createConsole(rewind, { folder: newFolder() }) };
}

describe.each(['track', 'proxy'])('under %s', (way) => {
  test.each([
    ['game.units.*.pos = {"x": 1}', { pos: { x: 1 } }],
    ['game.units.*.hp += game.units.*.id', { hp: COUNT + 1 }],
    ['toggle game.units.*.on', { on: false }],
    ['cpin game.units.*.hp', { hp: 1 }],
  ])('%s reaches every member, and is recorded', async (line, last) => {
    const { rewind, game, tick } = begin(way);
    const viewer = inspectRewind(rewind, { sliceMs: 0 });
    expect(await viewer.runLine({ line })).toMatchObject({ ok: true });
    tick();
    expect(game.units.at(-1)).toMatchObject(last);
    expect(rewind.replay().ok).toBe(true);
  });
});

test('a state that cannot be scanned can be edited and read, and the next tick says what is wrong', () => {
  const { rewind, game, tick, shell } = begin();
  rewind.bind(
    'x',
    () => game.units[0].pos.x,
    () => {},
  );
  expect([shell.run('game.units.0.pos = null').ok, shell.run('game.units.*.hp').ok]).toEqual([true, true]);
  expect(tick).toThrow(expect.objectContaining({ code: 'BINDING_FAILED' }));
});

test('a wrong case is corrected from the first members, unless a later one has the name as it was typed', () => {
  const { game, shell } = begin();
  expect(shell.run('game.units.*.HP').text).toMatch(/^game.units.0.hp = 1\n/);
  game.units.at(-1).HP = 8;
  expect(shell.run('game.units.*.HP').text).toBe(`game.units.${COUNT - 1}.HP = 8`);
});
