import { createRewind, readRecording } from 'tickback';
import { collectWarnings, expectRefusal } from '../../base/refusals.js';
import { start, WAYS_AND_SIZES } from '../ways-in.js';

const warnings = collectWarnings();

/** Classes of their own for each game, as in another process. */
function defineClasses() {
  class Unit {
    static built = 0;
  }
  class Tank extends Unit {
    static pool = [];
    static ammo = 5;
    static onEmpty = function reload() {};
    static build() {
      return new Tank();
    }
    static get isDry() {
      throw new Error('A static getter ran');
    }
  }
  class Scout {
    static ammo = 1;
  }
  class Marker {}
  return { Unit, Tank, Scout, Marker };
}

describe.each(WAYS_AND_SIZES)('under %s, in a %s state', (way, size) => {
  test('a class that the state holds has its static fields restored and replayed', () => {
    const { Tank } = defineClasses();
    const { rewind, history, game, frame } = start(way, { next: Tank }, { size });
    frame(() => game.next.pool.push({ ammo: game.next.ammo-- }));
    expect(rewind.replay().ok).toBe(true);
    rewind.seek(0);
    expect([game.next === Tank, Tank.ammo, Tank.pool, Tank.build() instanceof Tank]).toEqual([true, 5, [], true]);
    expect([history.series('game.next.ammo'), history.get('game.next')]).toEqual([[5, 4], Tank]);
  });

  test('a constructor function loses the field that it gained later', () => {
    function Camera() {}
    const { rewind, frame } = start(way, { Camera }, { size });
    frame(() => Object.assign(Camera, { main: new Camera() }));
    rewind.seek(0);
    expect(Object.keys(Camera)).toEqual([]);
    rewind.seek(1);
    expect(Camera['main']).toBeInstanceOf(Camera);
  });
});

test('a bound class is entered, and is given back as itself', () => {
  const { Tank, Scout } = defineClasses();
  const rewind = createRewind();
  let chosen: { ammo: number } = Tank;
  rewind.bind(
    'chosen',
    () => chosen,
    (type) => (chosen = type),
  );
  rewind.record();
  chosen.ammo--;
  chosen = Scout;
  rewind.record();
  rewind.seek(0);
  expect([chosen, Tank.ammo, rewind.history.series('chosen')]).toEqual([Tank, 5, [Tank, Scout]]);
});

test('a class that becomes a root reads as its fields, and takes the options of that root', () => {
  const { Tank } = defineClasses();
  const { rewind, history } = start('track', { Tank });
  rewind.track('tanks', Tank, { ignore: ['pool', 'onEmpty'] });
  rewind.record();
  expect(history.get('tanks')).toEqual({ ammo: 5 });
});

test('other functions, opaque classes and the classes of the platform stay by reference', () => {
  const { Tank } = defineClasses();
  const debounced = Object.assign(function debounce() {}, { calls: 0 });
  const rewind = createRewind();
  rewind.track('game', { debounced, Tank, Map }, { opaque: (value) => value === Tank });
  rewind.record();
  debounced.calls = Tank.ammo = 9;
  rewind.seek(0);
  expect([debounced.calls, Tank.ammo, rewind.history.coverage()[0].objects]).toEqual([9, 9, 1]);
});

test('a replay that picks another class diverges', () => {
  class Left {}
  class Right {}
  const choices = [Left, Right];
  const { rewind, game, frame } = start('track', { side: null });
  frame(() => (game.side = choices.shift()));
  expect(rewind.replay().divergence).toMatchObject({ path: 'game.side', recorded: Left, actual: Right });
});

test('why finds the write to a static field', () => {
  const { Tank } = defineClasses();
  const { rewind, frame } = start('track', { Tank });
  frame(function fire() {
    Tank.ammo--;
  });
  expect(rewind.why('game.Tank.ammo')?.stack).toContain('fire');
});

describe('a file', () => {
  function createGame({ isNamed = true, first = 'Scout' } = {}) {
    const classes = defineClasses();
    const rewind = createRewind({ names: isNamed ? classes : {} });
    const game = rewind.track('game', { next: classes[first], tags: new Map([[classes.Marker, 0]]) });
    const tick = rewind.loop((name) => (game.next = classes[name]).ammo--);
    return { ...classes, rewind, game, tick };
  }

  function record(options, names) {
    const { rewind, tick } = createGame(options);
    names.forEach((name) => tick(name));
    return rewind.save();
  }

  test('puts static fields into the classes of the game, found by path', () => {
    const options = { isNamed: false, first: 'Tank' };
    const { rewind, game, Tank, Unit, Marker } = createGame(options);
    const { pool } = Tank;
    rewind.load(record(options, ['Tank', 'Tank']));
    expect([game.next, Tank.ammo, Object.getPrototypeOf(Tank), [...game.tags.keys()]]).toEqual([
      Tank,
      3,
      Unit,
      [Marker],
    ]);
    expect([Tank.pool === pool, rewind.replay().ok, warnings]).toEqual([true, true, []]);
  });

  test.each([
    ['is there at the end', ['Tank', 'Tank'], 2],
    ['comes and goes', ['Tank', 'Tank', 'Scout'], 2],
  ])('finds by its name a class that %s, and keeps a field that its code has gained', (_, names, frame) => {
    const { rewind, game, Tank, Scout } = createGame();
    const { onEmpty } = Object.assign(Tank, { range: 7 });
    rewind.load(record({}, names));
    rewind.seek(frame);
    expect([game.next, Tank.ammo, Tank.onEmpty, Tank['range']]).toEqual([Tank, 3, onEmpty, 7]);
    expect(Object.keys(Scout)).toEqual(['ammo']);
  });

  test('is refused if the game has only another class in that place', () => {
    const { rewind, Scout } = createGame({ isNamed: false });
    const file = record({ isNamed: false, first: 'Tank' }, ['Tank']);
    expectRefusal(() => rewind.load(file), 'UNMATCHED', 'game.next');
    expect(Scout.ammo).toBe(1);
  });

  test('shows a class as a function, and has its static fields by path', () => {
    const history = readRecording(record({}, ['Tank']));
    expect([String(history.get('game.next')), history.get('game.next.ammo')]).toEqual(['[function Tank]', 4]);
  });
});
