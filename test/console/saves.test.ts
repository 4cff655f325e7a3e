import { readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createRewind } from 'tickback';
import { createConsole } from 'tickback/console';
import { newFolder, Npc, start } from './game.js';

test('plain data is saved as plain JSON, and loaded into the same objects', () => {
  const { game, ok, folder } = start();
  const { hud } = game;
  ok('save hud my hud');
  expect(JSON.parse(readFileSync(join(folder, 'my hud.json'), 'utf8'))).toEqual({ visible: true });
  ok('toggle hud');
  ok('load hud "MY HUD.json"');
  expect(game.hud).toBe(hud);
  expect(hud.visible).toBe(true);
});

test.each(['track', 'proxy'])(
  'under %s, a whole root comes back with its classes and odd values, and replays',
  (way) => {
    const { rewind, game, tick, ok } = start({}, way);
    Object.assign(game.player, { x: NaN, y: -0, born: new Date(5), lost: undefined });
    rewind.pause();
    rewind.resume();
    const saved = ok('game.*.*');
    ok('save game all');
    for (const line of ['destroy npcs items tags bytes player.born', 'player.gold = 0', 'player.x = 0']) ok(line);
    tick();
    ok('load game all');
    expect(ok('game.*.*').split('\n').sort()).toEqual(saved.split('\n').sort());
    expect(game.npcs[1]).toBeInstanceOf(Npc);
    expect([game.npcs[1].heal(1), game.npcs[1].mood.value]).toEqual([6, 'calm']);
    tick();
    expect(rewind.replay().ok).toBe(true);
  },
);

test('a class that this run has not seen needs its name', () => {
  const { ok, folder } = start();
  ok('save npcs wave');
  const load = (names) => {
    const rewind = createRewind({ names });
    const npcs = rewind.track('npcs', [] as Npc[]);
    return { npcs, result: createConsole(rewind, { folder }).run('load npcs wave') };
  };
  expect(load({}).result).toEqual({ ok: false, text: expect.stringContaining('Add it to names') });
  expect(load({ Npc }).npcs.map((npc) => npc.heal(1))).toEqual([6, 6, 6]);
});

test('concatload appends a list or a single member, and merges a Map', () => {
  const { game, ok } = start();
  for (const line of ['save npcs wave', 'save npcs.1 one', 'save items bag', 'destroy items.gem', 'items["x"] = 5'])
    ok(line);
  ok('concatload npcs wave');
  expect(ok('concatload npcs one')).toBe('Loaded one into game.npcs, which has 7 members now.');
  ok('concatload items bag');
  expect(game.npcs.map(({ name }) => name).join('')).toBe('abcabcb');
  expect([...game.items.keys()]).toEqual(['iron key', 'x', 'gem']);
});

test('a file edited on Windows loads, and its values take the types of the fields', () => {
  const { game, ok, folder } = start();
  writeFileSync(join(folder, 'Wave.JSON'), '\ufeff[\r\n\t{ "name": "é", "hp": "8", "x": 1 }\r\n]\r\n');
  ok('load npcs wave');
  expect(game.npcs.map((npc) => [npc.name, npc.heal(1)])).toEqual([['é', 9]]);
});

test.each<[string, string | Buffer, string]>([
  ['a trailing comma', '{\n  "x": 1,\n}', 'line 3, column 1'],
  ['nothing', '', 'is not JSON'],
  ['UTF-16', Buffer.from('\ufeff{"x": 1}', 'utf16le'), 'encoding UTF-8'],
  ['a wrong type after a right one', '{"x": 5, "hp": "many"}', 'game.player.hp holds a number'],
  ['a list', '[1]', 'holds an object'],
])('a file with %s is refused', (_, contents, reason) => {
  const { refused, folder } = start();
  writeFileSync(join(folder, 'edited.json'), contents);
  expect(refused('load player edited')).toContain(reason);
});

test.each([
  ['save player', 'needs a name'],
  ['save npcs.* many', 'without the *'],
  ['load hud hdu', 'Did you mean hud?'],
  ['concatload player.hp hud', 'Append to an array'],
  ['save player.target cycle', 'game.player.target.friend leads back'],
])('%s is refused', (line, reason) => {
  const { game, ok, refused } = start();
  game.player.target = Object.assign(game.npcs[0], { friend: game.npcs[0] });
  ok('save hud hud');
  expect(refused(line)).toContain(reason);
});

test('a word in place of a number is refused in a new member too', () => {
  const { refused, folder } = start();
  writeFileSync(join(folder, 'wave.json'), '[{"name": "a", "hp": "n/a"}]');
  expect(refused('concatload npcs wave')).toContain('game.npcs.0.hp holds a number, so it cannot be "n/a"');
});

test('no name and no link leaves the folder', () => {
  const outer = newFolder();
  const folder = join(outer, 'saves');
  const { ok, refused } = start({ folder });
  writeFileSync(join(outer, 'secret.json'), '{"visible": false}');
  for (const name of ['../secret', '..', join(outer, 'secret'), 'a\\b', 'C:x', '".console"', 'nul', '"a\\u0000"'])
    for (const command of ['save', 'load']) expect(refused(`${command} hud ${name}`)).toContain('cannot name a save');
  symlinkSync(join(outer, 'secret.json'), join(folder, 'link.json'));
  expect(refused('load hud link')).toContain('is a link');
  ok('save hud link');
  expect(readFileSync(join(outer, 'secret.json'), 'utf8')).toBe('{"visible": false}');
  expect(readdirSync(folder).sort()).toEqual(['.console.json', 'link.json']);
});

test('a folder that cannot be written stops saves, and nothing else', () => {
  const folder = join(newFolder(), 'file');
  writeFileSync(folder, '');
  const { shell, ok, refused } = start({ folder });
  expect(refused('save hud x')).toContain('choose another folder');
  expect(ok('alias h player.hp')).toContain('will not outlast the game');
  expect(ok('h')).toBe('9');
  expect(shell.history.at(-1)).toBe('h');
});
