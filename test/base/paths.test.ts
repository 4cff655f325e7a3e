import { createRewind } from 'tickback';
import { expectRefusal } from './refusals.js';

class Orc {
  constructor(public hp: number) {}
  roar() {}
}

const rewind = createRewind();
rewind.track('game', {
  npcs: [new Orc(1), new Orc(2), new Orc(3)],
  items: { 'iron key': 1, 'a.b': 2, '': 3, 'say "hi"': 4, épée: 5 },
  map: Object.assign(new Map<unknown, string>(), { owner: 'field' })
    .set(1, 'number')
    .set('1', 'string')
    .set(true, 'boolean')
    .set('name', 'entry')
    .set('owner', 'entry'),
  set: new Set(['a', 'b']),
  grid: Int8Array.of(4, 5),
  none: [],
});
rewind.track('my level', { n: 1 });
rewind.record();
const { history } = rewind;

test.each([
  ['game.npcs[0].hp', 1],
  ['game.npcs.0.hp', 1],
  ['game.npcs.-1', { hp: 3 }],
  ['game.npcs[-2].hp', 2],
  ['game.npcs.length', 3],
  ['game.npcs.*.hp', [1, 2, 3]],
  ['game.npcs[*].hp', [1, 2, 3]],
  ['game.none.*.hp', []],
  ['game.items["iron key"]', 1],
  ["game.items['a.b']", 2],
  ['game.items[""]', 3],
  ['game.items["say \\"hi\\""]', 4],
  ['game.items.épée', 5],
  ['game.map.name', 'entry'],
  ['game.map[1]', 'number'],
  ['game.map["1"]', 'string'],
  ['game.map[true]', 'boolean'],
  ['game.map.owner', 'field'],
  ['game.map["owner"]', 'entry'],
  ['game.map.size', 5],
  ['game.set.*', ['a', 'b']],
  ['game.set.-1', 'b'],
  ['game.grid.*', [4, 5]],
  ['["my level"].n', 1],
])('%s reads %j', (path, expected) => {
  expect(history.get(path)).toEqual(expected);
});

test.each([
  ...['game.__proto__', 'game.constructor', 'game["toString"]', 'game.npcs.0.roar', 'game.npcs.push', 'game.map.get'],
  ...['__proto__', 'constructor', '$__proto__', 'game.npcs.3', 'game.npcs.-4', 'game.npcs.0.hp.toFixed', '#99999'],
])('%s is not there: a path reaches own data only', (path) => {
  expectRefusal(() => history.get(path), 'PATH_NOT_FOUND');
});

test('a missing path says how far it got, and what is there', () => {
  const error = expectRefusal(() => history.get('game.npcs.0.hq'), 'PATH_NOT_FOUND', 'game.npcs.0 has hp');
  expect([error.path, error.frame]).toEqual(['game.npcs.0.hq', 0]);
});

test.each([
  '',
  '.',
  'game.',
  'game..npcs',
  'game[',
  'game[0',
  'game["a]',
  'game[npcs]',
  'game npcs',
  '#',
  'f()',
  3,
  null,
])('%j is no path', (path) => void expectRefusal(() => history.get(path as string), 'BAD_PATH'));

test('a huge path is refused', () => {
  expectRefusal(() => history.get(`game${'.a'.repeat(100_000)}`), 'BAD_PATH', 'longer than');
});

test('#id follows an object wherever it has moved', () => {
  const moving = createRewind();
  const orc = { hp: 1 };
  const game = moving.track('game', { list: [{ hp: 0 }, orc], threat: new Map([[orc, 0]]), boss: null });
  moving.record();
  game.list.shift();
  game.threat.set(orc, orc.hp++);
  moving.record();
  game.boss = game.list.pop();
  orc.hp++;
  moving.record();
  const [id] = /#\d+/.exec(moving.history.changes('game.threat')[0].path);
  expect(moving.history.series(`${id}.hp`)).toEqual([1, 2, 3]);
  expect(moving.history.series(`game.threat[${id}]`)).toEqual([0, 1, 1]);
});
