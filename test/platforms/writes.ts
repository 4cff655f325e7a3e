// Runs in any engine: makes each kind of write in a game of its own, and asks why.
import { createRewind, tracked } from 'tickback';

let rewind;

function newState() {
  return {
    hp: 9,
    score: tracked(0),
    hero: { x: 0, cape: true },
    list: [1, 2],
    map: new Map(),
    set: new Set(),
    date: new Date(0),
    grid: new Float32Array(4),
  };
}

/** The path to ask about, and the write. Each number occurs once, so that it marks its line in a minified bundle too. */
// prettier-ignore
const WRITES = {
  field: ['hp', (game) => { game.hp = 7001; }],
  tracked: ['score', (game) => { game.score.value = 7002; }],
  'new key': ['hero', (game) => { game.hero.mana = 7003; }],
  delete: ['hero', (game) => { delete game.hero[game.hp < 7004 && 'cape']; }],
  'Object.assign': ['hero.x', (game) => { Object.assign(game.hero, { x: 7005 }); }],
  push: ['list', (game) => { game.list.push(7006); }],
  splice: ['list.0', (game) => { game.list.splice(0, 1, 7007); }],
  length: ['list', (game) => { game.list.length = game.hp > 7008 ? 2 : 1; }],
  'Map.set': ['map', (game) => { game.map.set('key', 7009); }],
  'Set.add': ['set', (game) => { game.set.add(7010); }],
  'Date.setTime': ['date', (game) => { game.date.setTime(7011); }],
  'typed array': ['grid.1', (game) => { game.grid[1] = 7012; }],
  'typed array fill': ['grid.1', (game) => { game.grid.fill(7013); }],
  'new root': ['extra', () => { rewind.track('extra', { hp: 7017 }); }],
  // In strict mode, Safari's engine drops the frame of a function that ends in a call.
  'push as a tail call': ['list', (game) => game.list.push(7014)],
  'Map.set as a tail call': ['map', (game) => game.map.set('key', 7015)],
  'fill as a tail call': ['grid.1', (game) => game.grid.fill(7016)],
};

function ask(way, [path, write], isUpdate) {
  rewind = createRewind();
  const game = rewind[way]('game', newState());
  function callsTheWriter(state) {
    write(state);
    return state.hp;
  }
  rewind.loop(isUpdate ? write : callsTheWriter)(game);
  const { stack, reason } = rewind.why(path === 'extra' ? path : `game.${path}`) ?? {};
  return { stack, reason };
}

export function askAboutEachWrite() {
  return Object.entries(WRITES).flatMap(([name, write]) =>
    ['track', 'proxy'].flatMap((way) =>
      [true, false].map((isUpdate) => ({
        name: `${name}, under ${way}, in ${isUpdate ? 'the update' : 'a helper'}`,
        mark: /70\d\d/.exec(write[1])[0],
        calls: isUpdate ? 1 : 2,
        ...ask(way, write, isUpdate),
      })),
    ),
  );
}
