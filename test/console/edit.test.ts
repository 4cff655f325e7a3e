import { createRewind } from 'tickback';
import { createConsole } from 'tickback/console';
import { newFolder, Npc, start } from './game.js';

test.each([
  ['print game.player.hp', '9'],
  ['game.player.hp@0', '10'],
  ['  PRINT   Game . Player.HP ; ', '9'],
  ['player.name', '"Ada"'],
  ['npcs[0].mood', '"calm"'],
  ['npcs.-1', 'Npc {name: "c", x: 30, mood: "calm", pos: {x: 0, y: 0}, hp: 5}'],
  ['npcs.*.x', 'game.npcs.0.x = 11\ngame.npcs.1.x = 20\ngame.npcs.2.x = 30'],
  ['items', 'Map(2) {"iron key": 1, gem: 2}'],
  ['items[“Iron Key”]', '1'],
  ['bytes', 'Uint8Array(2) [250, 0]'],
  ['player.hp * 2 + npcs.length', '21'],
  ['$args', '[]'],
])('%s shows %s', (line, text) => {
  expect(start().ok(line)).toBe(text);
});

describe.each(['track', 'proxy'])('under %s', (way) => {
  test.each<[string, (game) => unknown, unknown]>([
    ['set game.player.hp 50', (game) => game.player.hp, 50],
    ['set player.hp = -3', (game) => game.player.hp, -3],
    ['player.hp="5"', (game) => game.player.hp, 5],
    ['player.hp = +5', (game) => game.player.hp, 5],
    ['player.hp = nan', (game) => game.player.hp, NaN],
    ['player.x = npcs[1].x + 20', (game) => game.player.x, 40],
    ['player.god = ON', (game) => game.player.god, true],
    ['player.gold = 12', (game) => game.player.gold, 12n],
    ['player.name = ‘Bo  Peep’;', (game) => game.player.name, 'Bo  Peep'],
    ['player.name = "it’s; 5"', (game) => game.player.name, 'it’s; 5'],
    ['set player.name Sir Bob', (game) => game.player.name, 'Sir Bob'],
    ['set player.name hud', (game) => game.player.name, 'hud'],
    ['set player.name 007', (game) => game.player.name, '007'],
    ['player.name = npcs.0.name', (game) => game.player.name, 'a'],
    ['player.target = npcs.1', (game) => game.player.target === game.npcs[1], true],
    ['npcs.*.hp = 0', (game) => game.npcs.map(({ hp }) => hp), [0, 0, 0]],
    ['npcs.*.hp = npcs.*.x', (game) => game.npcs.map(({ hp }) => hp), [11, 20, 30]],
    ['npcs.0.mood = angry', (game) => game.npcs[0].mood.value, 'angry'],
    ['npcs.0.pos = {"x": 3, "y": "4"}', (game) => ({ ...game.npcs[0].pos }), { x: 3, y: 4 }],
    ['npcs.0.pos = npcs.1.pos', (game) => game.npcs[0].pos === game.npcs[1].pos, false],
    ['items.gem = 9', (game) => game.items.get('gem'), 9],
    ['items["new one"] = 3', (game) => game.items.get('new one'), 3],
    ['tags = ["x", "y"]', (game) => [...game.tags], ['x', 'y']],
    ['bytes.1 = -1.5', (game) => game.bytes[1], 255],
    ['bytes.0 += 10', (game) => game.bytes[0], 4],
    ['mod player.flags += 3', (game) => game.player.flags, 15],
    ['mod player.flags - 3', (game) => game.player.flags, 9],
    ['player.flags *= 0.5', (game) => game.player.flags, 6],
    ['player.flags/=8', (game) => game.player.flags, 1.5],
    ['player.flags %= 5', (game) => game.player.flags, 2],
    ['player.flags &= 6', (game) => game.player.flags, 4],
    ['player.flags |= 0x100000000', (game) => game.player.flags, 2 ** 32 + 12],
    ['player.flags ^= 5', (game) => game.player.flags, 9],
    ['player.flags <<= 2', (game) => game.player.flags, 48],
    ['player.flags >>= 2', (game) => game.player.flags, 3],
    ['player.flags &^= 4', (game) => game.player.flags, 8],
    ['player.gold *= 2', (game) => game.player.gold, 14n],
    ['player.name += "!"', (game) => game.player.name, 'Ada!'],
    ['toggle player.god', (game) => game.player.god, true],
    ['toggle hud', (game) => game.hud.visible, false],
    ['call npcs.0.HEAL player.hp', (game) => game.npcs[0].hp, 14],
    ['npcs.*.heal(1 + 1)', (game) => game.npcs.map(({ hp }) => hp), [7, 7, 7]],
    ['call items.set "a b", 4', (game) => game.items.get('a b'), 4],
    ['destroy npcs.0 npcs.2', (game) => game.npcs.map(({ name }) => name), ['b']],
    ['destroy items.gem, tags', (game) => [game.items.size, game.tags.size], [1, 0]],
    ['destroy all', (game) => [game.npcs.length, game.items.size, game.tags.size], [0, 0, 1]],
  ])('%s takes effect, is rewound, and replays', (line, read, expected) => {
    const { rewind, game, tick, ok } = start({ destroyAll: ['game.npcs', 'game.items'] }, way);
    const before = ok('game.*.*');
    ok(line);
    expect(read(game)).toEqual(expected);
    tick(2);
    const after = ok('game.*.*');
    rewind.seek(1);
    expect(ok('game.*.*')).toBe(before);
    expect(rewind.replay()).toMatchObject({ ok: true });
    expect(ok('game.*.*')).toBe(after);
  });
});

test.each([
  ['prnt game', 'Did you mean print?'],
  ['palyer.hp', 'Did you mean game.player.hp?'],
  ['game.player.hpp = 1', 'Did you mean game.player.hp?'],
  ['xyzzy', 'Type list for the commands'],
  ['print', 'Usage: print PATH'],
  ['npcs.7', 'game.npcs has 3 members'],
  ['player.hp.x', 'game.player.hp is 9'],
  ['player.hp@99', 'Frame 99'],
  ['npcs.0.heal', 'call game.npcs.0.heal'],
  ['set player.hp', 'needs a value'],
  ['player.hp = lots', 'game.player.hp holds a number, so it cannot be "lots"'],
  ['player.hp = ""', 'holds a number'],
  ['player.hp = true', 'holds a number'],
  ['player.hp = player.name * 2', 'do not go together'],
  ['player.name = player.nmae', 'Did you mean game.player.name?'],
  ['player.god = 2', 'true, false, on or off'],
  ['player.gold = 1.5', 'a whole number'],
  ['player = 5', 'holds an object'],
  ['npcs = items', 'holds an array'],
  ['game = null', 'Set its fields'],
  ['npcs.length = 0', 'is a count'],
  ['npcs.0.* = 1', 'game.npcs.0.pos holds an object'],
  ['player.hp = npcs.*.hp', '3 values for 1 place'],
  ['hud = {visible: 1}', 'is not JSON'],
  ['bytes = [1, 2, 3]', 'cannot be resized'],
  [`hud = ${'['.repeat(100)}${']'.repeat(100)}`, 'more than 64 deep'],
  [`player.hp = ${'('.repeat(300)}1`, 'at most 256 terms'],
  [`player.name = ${'a'.repeat(10_000)}`, 'at most 10000 characters'],
  ['mod player.hp 3', 'one of += -='],
  ['player.hp /= 0', 'divided by zero'],
  ['player.hp |= 0.5', 'whole numbers'],
  ['player.hp <<= 99', 'shifted by 0 to 63'],
  ['player.god += 1', 'needs a number'],
  ['toggle player.hp', 'Toggle a boolean'],
  ['toggle player.god now', 'one thing too many'],
  ['call npcs.0.explode', 'npcs.0.explode threw: boom'],
  ['call npcs.0.hael 1', 'Did you mean heal?'],
  ['call player.hp', 'is not a method'],
  ['call spwan', 'no function named "spwan"'],
  ['destroy npcs.0 npcs.9', 'has 3 members'],
  ['destroy npcs.0.name', 'its Npc counts on'],
  ['destroy game', 'cannot be removed'],
  ['destroy all', 'destroyAll'],
])('%s is refused', (line, reason) => {
  expect(start().refused(line)).toContain(reason);
});

test.each([
  'game.__proto__.polluted = 1',
  'game["__proto__"] = {"polluted": 1}',
  'game.constructor.prototype.polluted = 1',
  'hud = {"__proto__": {"polluted": 1}}',
  'hud = {"constructor": {"prototype": {"polluted": 1}}}',
  'call npcs.0.constructor',
  'call npcs.0.heal.constructor "polluted"',
  'call npcs.0.heal.call',
  'call hud.__defineGetter__ polluted',
])('%s reaches no prototype', (line) => {
  start().refused(line);
  expect(['polluted' in {}, 'polluted' in Npc.prototype]).toEqual([false, false]);
});

test('an exact match wins, and keys that differ only by case get a warning', () => {
  const rewind = createRewind();
  const stats = rewind.track('stats', { hp: 1, HP: 2 });
  const { run } = createConsole(rewind, { folder: newFolder() });
  expect(run('stats.HP = 5')).toEqual({
    ok: true,
    text: 'stats.HP = 5 (was 2)\nWarning: hp and HP differ only by case. This is HP.',
  });
  expect(stats).toEqual({ hp: 1, HP: 5 });
});

test('a field that is typed exactly wins over one in another case, under another root', () => {
  const { rewind, refused } = start();
  const other = rewind.track('other', { Ticks: 0 });
  createConsole(rewind).run('Ticks = 3');
  expect([other.Ticks, refused('TICKS = 4')]).toEqual([3, expect.stringContaining('Say which')]);
});

test('a field that two roots have must be named in full', () => {
  const { rewind, refused } = start();
  rewind.track('other', { ticks: 0 });
  expect(refused('ticks = 3')).toBe('ticks could be game.ticks or other.ticks. Say which.');
});

test("a store's action is not undone by the state from before it", () => {
  const rewind = createRewind();
  let store = { count: 0, add: (amount) => void (store = { ...store, count: store.count + amount }) };
  rewind.bind(
    'store',
    () => store,
    (value) => (store = value),
    { immutable: true },
  );
  createConsole(rewind, { folder: newFolder() }).run('call store.add 2');
  expect(store.count).toBe(2);
});

test("the game's commands and functions run, and their writes replay", async () => {
  const warn = jest.spyOn(console, 'warn').mockImplementation(() => undefined);
  const { rewind, game, tick, ok, refused } = start({
    commands: {
      Rename: { run: (name) => (game.player.name = name), help: 'Renames the player.', example: 'rename Bo' },
      fail: () => Promise.reject(new Error('later')),
      odd() {
        throw Object.create(null);
      },
    },
    functions: { spawn: (name, { x }) => game.npcs.push(new Npc(name, x)) },
  });
  expect(ok('rename “Bo Peep”')).toBe('Bo Peep');
  expect(ok('call Spawn d {"x": 4}')).toBe('4');
  expect(ok('help rename')).toContain('> rename Bo');
  expect(refused('odd')).toBe('odd threw: an object');
  ok('fail');
  await Promise.resolve();
  expect(warn.mock.calls).toEqual([['tickback: fail failed: later']]);
  warn.mockRestore();
  tick();
  expect(rewind.history.get('game.npcs.3')).toMatchObject({ name: 'd', x: 4 });
  expect(rewind.replay().ok).toBe(true);
});

test("the game's text cannot drive a terminal", () => {
  const { game, ok } = start({ commands: { say: () => 'a\u001b[2Jb' } });
  game.player.name = '\u001b[2J\u202e';
  expect([ok('say'), ok('player.name')]).toEqual(['a\\u001b[2Jb', '"\\u001b[2J\\u202e"']);
});

test('with recording off, the console says so and still runs the commands of the game', () => {
  const { run } = createConsole(createRewind({ enabled: false }), {
    folder: newFolder(),
    commands: { hi: () => 'hi' },
  });
  expect(run('game.x = 1')).toEqual({ ok: false, text: expect.stringContaining('Recording is off') });
  expect(run('pause').ok).toBe(false);
  expect(run('hi')).toEqual({ ok: true, text: 'hi' });
});

test('bad options are refused', () => {
  expect(() => createConsole({} as never)).toThrow('createConsole() needs a rewind');
  expect(() => createConsole(createRewind(), { commands: { 'two words': () => 1 } })).toThrow('one-word names');
});

test('++ and -- add and take one', () => {
  const { ok, refused } = start();
  expect(ok('player.hp++;')).toBe('game.player.hp = 10 (was 9)');
  expect(ok('npcs[-1].x --')).toBe('game.npcs.2.x = 29 (was 30)');
  refused('player.god++');
});

test("one of the game's functions needs no call before it, unless a field has its name", () => {
  const { ok } = start({ functions: { double: (value) => value * 2, ticks: () => 'called' } });
  expect([ok('Double player.hp'), ok('ticks')]).toEqual(['18', '1']);
});
