import { createRewind, tracked } from 'tickback';
import { createConsole } from 'tickback/console';
import { parsePath } from '../../lib/base/path.js';
import { sessionOf } from '../../lib/console/create-console.js';
import { columnAt } from '../../lib/edit/column.js';
import { newFolder } from './game.js';

const unit = (id) => ({ id, name: 'orc', on: true, pos: { x: id, y: 0 } });

function begin(way, change = (_units) => {}, options = {}) {
  const rewind = createRewind();
  const state = { time: 0, units: [unit(1), unit(2), unit(3)] };
  change(state.units);
  const game = rewind[way]('game', state, options);
  const tick = rewind.loop(() => void game.time++);
  tick();
  const shell = createConsole(rewind, { folder: newFolder() });
  const isColumn = (path) => columnAt(sessionOf(rewind).state, parsePath(path)) !== undefined;
  return { rewind, state, game, tick, shell, isColumn };
}

function Orc() {}
Orc.prototype = { constructor: Orc, pos: { y: 1 } };

describe.each(['track', 'proxy'])('a pin on each member, under %s', (way) => {
  test.each([
    ['pos.y', 'game.time * 10', [20, 20, 20]],
    ['pos.y', 'game.units.*.pos.y + game.units.*.id', [1, 2, 3]],
    ['pos.y', '"7"', [7, 7, 7]],
    ['name', 'elf', ['elf', 'elf', 'elf']],
    ['on', 'false', [false, false, false]],
  ])('holds %s at %s, and is recorded', (field, value, expected) => {
    const { rewind, tick, shell, isColumn } = begin(way);
    const path = `game.units.*.${field}`;
    expect([isColumn(path), shell.run(`pin ${path} ${value}`).ok]).toEqual([true, true]);
    tick();
    expect(rewind.history.get(path, 2)).toEqual(expected);
    expect(rewind.replay().ok).toBe(true);
  });

  test('takes in a member that is spawned, and is dropped when the counts no longer match', () => {
    const { game, tick, shell } = begin(way);
    shell.run('cpin game.units.*.pos.y 5');
    shell.run('cpin game.units.*.pos.x game.units.*.id');
    game.units.unshift(unit(9));
    const warn = jest.spyOn(console, 'warn').mockImplementation(() => {});
    tick();
    expect(game.units.map(({ pos }) => `${pos.x} ${pos.y}`)).toEqual(['9 5', '1 5', '2 5', '3 5']);
    expect(warn).toHaveBeenCalledWith(expect.stringContaining('3 values for 4 places'));
    warn.mockRestore();
  });

  test.each([
    ['a Tracked field', (units) => (units[1].pos.y = tracked(0))],
    ['a Tracked member', (units) => (units[1] = tracked(units[1]))],
    ['a field of another type', (units) => (units[1].pos.y = 'low')],
    ['a missing field', (units) => delete units[1].pos.y],
    ['a hole', (units) => delete units[1]],
    ['a null', (units) => (units[1].pos = null)],
    ['a frozen object', (units) => Object.freeze(units[1].pos)],
    ['a getter', (units) => Object.defineProperty(units[1].pos, 'y', { get: () => expect('it ran').toBe('') })],
    ['a prototype', (units) => (units[1] = Orc.prototype)],
    ['a named field of the list', (units) => (units.boss = unit(4))],
    ['an ignored field', () => {}, { ignore: (owner, key) => key === 'y' && owner.x === 2 }],
    ['an opaque member', () => {}, { opaque: ({ id }) => id === 2 }],
  ])('does as set does where there is %s', (_, change, options = {}) => {
    const [pinned, set] = [begin(way, change, options), begin(way, change, options)];
    expect(pinned.isColumn('game.units.*.pos.y')).toBe(false);
    expect(pinned.shell.run('cpin game.units.*.pos.y 5').ok).toBe(set.shell.run('game.units.*.pos.y = 5').ok);
    expect(pinned.shell.run('game.units.*.pos')).toEqual(set.shell.run('game.units.*.pos'));
    expect(Orc.prototype.pos.y).toBe(1);
  });
});

test('a pin on a plain field of each member is refused under trackedOnly', () => {
  const { shell } = begin('track', undefined, { trackedOnly: true });
  expect(shell.run('cpin game.units.*.pos.y 5')).toMatchObject({
    ok: false,
    text: expect.stringMatching(/trackedOnly/),
  });
});
