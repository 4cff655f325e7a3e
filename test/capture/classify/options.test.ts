import { createRewind } from 'tickback';
import { expectRefusal } from '../../base/refusals.js';
import { addBallast, SIZES, WAYS_IN } from '../ways-in.js';

describe.each(['track', 'proxy'].flatMap((way) => SIZES.map((size) => [way, size])))('%s, %s', (way, size) => {
  /** Records `state` before and after `write`, and goes back to before. */
  function thereAndBack(state, options, write) {
    const rewind = createRewind();
    const game = WAYS_IN[way](rewind, state, options);
    if (size === 'large') addBallast(rewind);
    rewind.record();
    write(game);
    rewind.record();
    rewind.seek(0);
    return rewind;
  }

  test.each([
    ['a list', ['cache']],
    ['a function', (_, key) => key === 'cache'],
  ])('ignore as %s leaves keys alone at any depth', (_, ignore) => {
    const state = { cache: 0, n: 0, deep: [{ cache: 0, n: 0 }] };
    const { history } = thereAndBack(state, { ignore }, (game) => {
      for (const owner of [game, game.deep[0]]) owner.cache = owner.n = 1;
    });
    expect(state).toEqual({ cache: 1, n: 0, deep: [{ cache: 1, n: 0 }] });
    expect(history.get('game')).toEqual({ n: 1, deep: [{ n: 1 }] });
  });

  test('an ignored key is neither taken away nor brought back', () => {
    const state = { gains: { n: 0 }, loses: { mesh: 'old', n: 0 } };
    thereAndBack(state, { ignore: ['mesh'] }, (game) => {
      game.gains.mesh = 'new';
      delete game.loses.mesh;
    });
    expect(state).toStrictEqual({ gains: { n: 0, mesh: 'new' }, loses: { n: 0 } });
  });

  test('an ignore function can tell owners of one shape apart', () => {
    const state = { camera: { x: 0 }, player: { x: 0 } };
    const ignore = (owner, key) => owner === state.camera && key === 'x';
    thereAndBack(state, { ignore }, (game) => (game.camera.x = game.player.x = 1));
    expect(state).toEqual({ camera: { x: 1 }, player: { x: 0 } });
  });

  test('an opaque object is restored by reference and never entered', () => {
    const texture = { isTexture: true, uploads: 0 };
    const state = { texture };
    thereAndBack(state, { opaque: (value) => value.isTexture }, (game) => {
      game.texture.uploads++;
      game.texture = null;
    });
    expect(state.texture).toBe(texture);
    expect(texture.uploads).toBe(1);
  });

  test('afterRestore runs once for a restore, and sees the whole frame', () => {
    const state = { a: 0, deep: { b: 0 } };
    const seen = [];
    thereAndBack(state, { afterRestore: () => seen.push([state.a, state.deep.b]) }, (game) => {
      game.a = game.deep.b = 1;
    });
    expect(seen).toEqual([[0, 0]]);
  });
});

test('a function is entered when it is the root', () => {
  class Ids {
    static next = 0;
  }
  const rewind = createRewind();
  rewind.track('ids', Ids);
  rewind.record();
  Ids.next++;
  rewind.record();
  rewind.seek(0);
  expect([Ids.next, rewind.history.series('ids.next')]).toEqual([0, [0, 1]]);
});

test('the first root to reach an object fixes its options', () => {
  const rewind = createRewind();
  const shared = { cache: 0 };
  rewind.track('first', { shared }, { ignore: ['cache'] });
  rewind.track('second', { shared });
  rewind.record();
  shared.cache++;
  rewind.record();
  rewind.seek(0);
  expect(shared.cache).toBe(1);
});

test('a view of part of a buffer records only its own range', () => {
  const rewind = createRewind();
  const heap = new Uint8Array(8);
  rewind.track('game', { part: heap.subarray(2, 4) });
  rewind.record();
  heap.fill(1);
  rewind.record();
  rewind.seek(0);
  expect([...heap]).toEqual([1, 1, 0, 0, 1, 1, 1, 1]);
});

test('an opaque function that throws loses no change', () => {
  const rewind = createRewind();
  const opaque = jest.fn(() => false);
  const game = rewind.track('game', { n: 0, list: [] }, { opaque });
  rewind.record();
  game.list.push({ id: ++game.n });
  opaque.mockImplementation(() => {
    throw new Error('Oops');
  });
  expectRefusal(rewind.record, 'SCAN_FAILED', 'Oops');
  opaque.mockReturnValue(false);
  rewind.record();
  expect(rewind.history.series('game')).toEqual([
    { n: 0, list: [] },
    { n: 1, list: [{ id: 1 }] },
  ]);
});

test('a root that claims an object gives it its options, and afterRestore is given those objects', () => {
  const rewind = createRewind();
  const sprite = { isSprite: true, x: 0, cache: 0 };
  const given = [];
  const stage = {};
  rewind.track('game', { sprite });
  rewind.track('stage', stage, {
    claims: (object) => 'isSprite' in object,
    ignore: ['cache'],
    afterRestore: (objects) => given.push(...objects),
  });
  rewind.record();
  sprite.x = sprite.cache = 1;
  rewind.record();
  rewind.seek(0);
  expect([sprite.x, sprite.cache, new Set(given)]).toEqual([0, 1, new Set([stage, sprite])]);
});

test('a subclass of EventTarget is entered, as a root or under one', () => {
  class Player extends EventTarget {
    hp = 3;
  }
  const rewind = createRewind();
  const players = [rewind.track('player', new Player()), ...rewind.track('others', [new Player()])];
  rewind.record();
  players.forEach((player) => player.hp--);
  rewind.seek(0);
  expect(players.map(({ hp }) => hp)).toEqual([3, 3]);
});

test('a host object that is a root is entered, though another root reaches it first', () => {
  const rewind = createRewind();
  const player = Object.assign(new EventTarget(), { hp: 3 });
  rewind.track('game', { player });
  rewind.record();
  rewind.track('player', player);
  rewind.record();
  player.hp--;
  rewind.seek(1);
  expect(player.hp).toBe(3);
});

test('a root with compare: false is restored, and a replay reports no difference in it', () => {
  const rewind = createRewind();
  const sparks = rewind.track('sparks', { x: 0 }, { compare: false });
  let runs = 0;
  rewind.loop(() => (sparks.x = ++runs))();
  expect([rewind.replay().ok, runs, sparks.x]).toEqual([true, 2, 1]);
});
