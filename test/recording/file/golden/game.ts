// The game of the golden files. It uses every kind of node, every op that small frames have, and both lanes.
import { createRewind, tracked } from 'tickback';

class Orc {
  constructor(readonly id) {}
}

function chase() {}

export function createGoldenGame(options = {}) {
  const rewind = createRewind({
    names: { Orc, chase },
    seed: 9,
    tickRate: 50,
    maxFrames: 40,
    label: 'golden é',
    ...options,
  });
  const buffer = new ArrayBuffer(16);
  const game = rewind.track('game', {
    time: 0,
    numbers: { smooth: 0.1, noisy: 0.5, steps: 0, odd: 0 },
    hp: tracked(3),
    texts: ['latin é', 'wide 雪', 'half \ud800'],
    big: -(2n ** 70n),
    orcs: [],
    holes: [1, , 3],
    sparse: Object.assign([], { 5000: 'far' }),
    table: Object.fromEntries(Array.from({ length: 300 }, (_, index) => [`k${index}`, index])),
    map: new Map([['a', 1]]),
    set: new Set([1]),
    date: new Date(1000),
    floats: new Float32Array(4),
    views: [new Uint8Array(buffer), new Int32Array(buffer, 4, 2), buffer],
    tiles: new Uint8Array(40_000).fill(7),
    brain: chase,
    [Symbol.for('mark')]: null,
  });
  game.self = game;

  const tick = rewind.loop((keys) => {
    const time = ++game.time;
    const odd = [-0, NaN, Infinity, 'text', 2 ** 40, undefined, 5e-324, true][time % 8];
    Object.assign(game.numbers, { smooth: game.numbers.smooth + 0.1, noisy: rewind.random(), odd });
    if (keys.jump) game.numbers.steps += time * 1000;
    if (time % 3 === 0) game.orcs.splice(time % 2, 0, new Orc(time));
    if (game.orcs.length > 3) game.orcs.pop();
    if (time % 5 === 0) game.map.set(game.orcs[0], game.hp.value--);
    if (time % 7 === 0) game.set.add(`s${time}`);
    if (time % 4 === 0) game.extra = time;
    else delete game.extra;
    game.floats[0] += 0.3;
    game.floats[1 + (time % 3)] = 1 / time;
    game.views[1][0] -= 3;
    game.date.setTime(time * 20);
    rewind.plot('smooth', game.numbers.smooth);
    if (time % 10 === 0) rewind.log('tenth', { time });
    if (time === 50) throw Object.assign(new RangeError('no such tile'), { stack: 'RangeError: no such tile' });
  });
  return { rewind, game, tick };
}

/** Enough objects made afresh each tick for the Replace op, which the other game is too small for. */
export function createDots() {
  const rewind = createRewind({ seed: 9 });
  const dots = rewind.track(
    'dots',
    Array.from({ length: 130 }, (_, id) => ({ pos: { x: id / 7, y: id } })),
  );
  const tick = rewind.loop(() => dots.forEach((dot) => (dot.pos = { x: dot.pos.x * 1.1, y: dot.pos.y - 3 })));
  return { rewind, dots, tick };
}

/** A value as JSON that loses nothing, the same for a live object and for its copy. */
export function plain(value, seen = new Map()) {
  if (typeof value === 'function') return `[function ${value.name}]`;
  if (typeof value === 'string') return `'${value}`;
  if (Object(value) !== value)
    return Object.is(value, -0) ? '-0' : String(value) + (typeof value === 'bigint' ? 'n' : '');
  if (seen.has(value)) return `@${seen.get(value)}`;
  const type = Object.prototype.toString.call(value).slice(8, -1);
  if (type !== 'Date' && 'toJSON' in value)
    return 'description' in value ? value.toJSON() : plain(value.toJSON(), seen);
  seen.set(value, seen.size);
  const all = (values) => [...values].map((each) => plain(each, seen));
  if (type === 'Date') return `Date ${value.getTime()}`;
  if (type === 'Map' || type === 'Set') return [type, ...all(type === 'Map' ? [...value].flat() : value)];
  if (type !== 'Object' && type !== 'Array') {
    const elements = type === 'ArrayBuffer' ? new Uint8Array(value) : value;
    return `${type} ${elements.length > 16 ? `${elements.length} of ${[...new Set(elements)]}` : elements.join()}`;
  }
  const fields = Reflect.ownKeys(value).map((key) => [String(key), plain(value[key], seen)]);
  return fields.length > 100 ? fields.join(' ') : Object.fromEntries(fields);
}
