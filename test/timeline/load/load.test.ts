import fc from 'fast-check';
import { createRewind, tracked } from 'tickback';
import { anEdit, applyEdit, createGraph, drift, Orc } from '../../capture/tangled-graph.js';
import { createBot } from '../../../sandbox/platformer/game/bot.js';
import { createPlatformer, names } from '../../../sandbox/platformer/game/index.js';
import { differenceBetween, snapshot } from '../../support/snapshot.js';
import { listenToWarnings } from './games.js';

/** Records frame 0 and a frame for each step, in a rewind of its own. */
function fileOf(state, steps = [], options = {}) {
  const rewind = createRewind(options);
  rewind.track('game', state);
  rewind.record();
  for (const step of steps) {
    step(state);
    rewind.record();
  }
  return rewind.save();
}

function loaded(bytes, state, options = {}) {
  const rewind = createRewind(options);
  rewind.track('game', state);
  rewind.load(bytes);
  return rewind;
}

/** A snapshot with each object replaced by its number, so that two graphs can be compared. */
function outline(root) {
  const objects = snapshot(root);
  const numbers = new Map([...objects.keys()].map((object, index) => [object, `#${index}`]));
  return [...objects.values()].map((parts) =>
    parts.map((part, index) => numbers.get(part) ?? (index === 0 ? part?.constructor.name : part)),
  );
}

/** A class as another build would have it. */
const classNamed = (name) =>
  ({
    [name]: class {
      hp = 3;
    },
  })[name];

const warnings = listenToWarnings();

describe('load into another game', () => {
  test('writes in place, rebuilds what is missing with its class, and keeps sharing and cycles', () => {
    const bytes = fileOf({ player: { x: 0 }, orcs: [new Orc()], boss: null }, [
      (game) => {
        game.player.x = 5;
        game.boss = Object.assign(new Orc(), { hp: 9, home: game });
        game.orcs.push(game.boss);
      },
    ]);
    const game = { player: { x: 0 }, orcs: [new Orc()], boss: null };
    const { player, orcs } = game;
    const rewind = loaded(bytes, game);
    expect([rewind.frame, rewind.paused, player.x]).toEqual([1, true, 5]);
    expect(game.orcs).toBe(orcs);
    expect(game.boss).toBeInstanceOf(Orc);
    expect(game.boss).toBe(orcs[1]);
    expect(game.boss.home).toBe(game);
    const { boss } = game;
    rewind.seek(0);
    expect(game.boss).toBeNull();
    rewind.seek(1);
    expect(game.boss).toBe(boss);
  });

  test.each(['track', 'proxy'])('gives every frame of a tangled graph, and goes on recording, under %s', (way) => {
    const options = { names: { Orc, abs: Math.abs } };
    const property = fc.property(
      fc.array(fc.array(anEdit, { maxLength: 6 }), { minLength: 10, maxLength: 30 }),
      (ticks) => {
        const play = () => {
          const rewind = createRewind(options);
          const graph = createGraph();
          const game = rewind[way]('game', graph);
          const tick = rewind.loop((edits) => (edits.forEach((edit) => applyEdit(game, edit)), drift(game)));
          return { rewind, graph, tick };
        };
        const [tester, developer] = [play(), play()];
        ticks.forEach((edits) => tester.tick(edits));
        developer.rewind.load(tester.rewind.save());
        for (const frame of [ticks.length, 0, ticks.length >> 1]) {
          developer.rewind.seek(frame);
          tester.rewind.seek(frame);
          expect(outline(developer.graph)).toEqual(outline(tester.graph));
        }
        expect(developer.rewind.replay()).toEqual({ ok: true, frames: ticks.length });
        const before = snapshot(developer.graph);
        developer.rewind.resume();
        developer.tick(ticks[1]);
        developer.rewind.seek(ticks.length);
        expect(differenceBetween(before, snapshot(developer.graph))).toBeUndefined();
      },
    );
    fc.assert(property, { seed: 1, numRuns: 20, endOnFailure: true });
  });

  test('the platformer replays from a file', () => {
    const tester = createRewind({ names });
    const { tick } = createPlatformer(tester);
    const bot = createBot(3);
    for (let count = 0; count < 1500; count++) tick(bot());
    const developer = createRewind({ names });
    createPlatformer(developer);
    developer.load(tester.save());
    expect(developer.replay()).toEqual({ ok: true, frames: 1500 });
  });

  test('a field that the game has gained keeps its live value, and is no divergence', () => {
    const play = (player) => {
      const rewind = createRewind();
      rewind.track('game', { player });
      return { rewind, tick: rewind.loop(() => player.x++) };
    };
    const tester = play({ x: 0 });
    tester.tick();
    const player = { mana: 7, x: 0 };
    const { rewind } = play(player);
    rewind.load(tester.rewind.save());
    expect(player).toEqual({ mana: 7, x: 1 });
    expect(warnings()).toContain('game.player.mana');
    expect(rewind.replay().ok).toBe(true);
    expect(player.mana).toBe(7);
  });

  test("a lookup table's other entries are not gained fields", () => {
    const bytes = fileOf({ items: { axe: 1 } }, [(game) => (game.items.bow = 1)]);
    const game = { items: { axe: 1, club: 1 } };
    loaded(bytes, game);
    expect(game.items).toEqual({ axe: 1, bow: 1 });
  });

  test('a minified class is matched by where it stands, and one that stands nowhere by its given name', () => {
    const [A, B] = [classNamed('a'), classNamed('b')];
    const bytes = fileOf({ hero: new A(), mobs: [] }, [(game) => game.mobs.push(new A(), new B())], {
      names: { Troll: B },
    });
    const [Hero, Troll] = [classNamed('Hero'), classNamed('Troll')];
    const game = { hero: new Hero(), mobs: [] };
    loaded(bytes, game, { names: { Troll } });
    expect(game.mobs.map((mob) => mob.constructor)).toEqual([Hero, Troll]);
  });

  test('an object of another class at the same place is left alone', () => {
    const [Goblin, Troll] = [classNamed('Goblin'), classNamed('Troll')];
    const bytes = fileOf({ mobs: [Object.assign(new Goblin(), { hp: 1 })] });
    const troll = new Troll();
    const game = { mobs: [troll, new Goblin()] };
    loaded(bytes, game);
    expect([game.mobs[0].constructor, game.mobs[0].hp, troll.hp, troll.constructor]).toEqual([Goblin, 1, 3, Troll]);
  });

  test('a named or frozen constant is never overwritten with another', () => {
    const bytes = fileOf({ a: { speed: 2 }, b: { speed: 2 } });
    const [slow, frozen] = [{ speed: 1 }, Object.freeze({ speed: 1 })];
    const game = { a: slow, b: frozen };
    loaded(bytes, game, { names: { slow } });
    expect([game.a.speed, game.b.speed, slow.speed]).toEqual([2, 2, 1]);
  });

  test('rebuilt views share their buffer, and rebuilt Tracked values report their writes', () => {
    class Unit {
      @tracked accessor hp = 3;
    }
    const bytes = fileOf(
      {},
      [
        (game) => {
          const words = Uint32Array.of(1, 2);
          Object.assign(game, { words, bytes: new Uint8Array(words.buffer), unit: new Unit(), gold: tracked(5) });
        },
      ],
      { names: { Unit } },
    );
    const game = {};
    const rewind = loaded(bytes, game, { names: { Unit } });
    expect([[...game.words], game.unit.hp, game.gold.value]).toEqual([[1, 2], 3, 5]);
    expect(game.bytes.buffer).toBe(game.words.buffer);
    rewind.resume();
    game.unit.hp = 1;
    rewind.record();
    expect(rewind.history.series('game.unit.hp')).toEqual([undefined, 3, 1]);
  });

  test('a binding by copy gets its value, and a function in a log does not stop the load', () => {
    const tester = createRewind();
    tester.bind(
      'wasm',
      () => Uint8Array.of(4, 5),
      () => {},
      { copy: true },
    );
    tester.log('hello', { callback: () => {} });
    tester.record();
    const set = jest.fn();
    const rewind = createRewind();
    rewind.bind('wasm', () => new Uint8Array(0), set, { copy: true });
    rewind.load(tester.save());
    expect(set.mock.calls).toEqual([[Uint8Array.of(4, 5)]]);
  });

  test('a file longer than maxFrames is whole until the game goes on', () => {
    const rewind = loaded(
      fileOf(
        { x: 0 },
        Array(50).fill((game) => game.x++),
      ),
      { x: 0 },
      { maxFrames: 10 },
    );
    expect(rewind.history.first).toBe(0);
    rewind.resume();
    rewind.record();
    expect(rewind.history.first).toBe(42);
  });
});

describe('what cannot be matched', () => {
  function idle() {}
  function chase() {}
  class Vault {
    #gold = 1;
    gold() {
      return this.#gold;
    }
  }

  test('is listed in one error, in earlier frames too, and nothing is changed', () => {
    const Ghost = classNamed('Ghost');
    const bytes = fileOf({ x: 1, state: chase, ghosts: [] }, [
      (game) => game.ghosts.push(new Ghost()),
      (game) => game.ghosts.pop(),
    ]);
    const game = { x: 0, state: idle, ghosts: [] };
    const rewind = createRewind();
    rewind.track('game', game);
    rewind.record();
    expect(() => rewind.load(bytes)).toThrow(
      /game\.state: function chase.*\n.*game\.ghosts\.0: the class Ghost[^]*names option/,
    );
    expect([game, rewind.history.last, rewind.paused]).toEqual([{ x: 0, state: idle, ghosts: [] }, 0, false]);
  });

  test('includes an instance with #private fields that the game lacks', () => {
    const bytes = fileOf({ vaults: [new Vault(), new Vault()] });
    expect(() => loaded(bytes, { vaults: [new Vault()] })).toThrow(
      /game\.vaults\.1: an instance of Vault has #private/,
    );
  });

  test('includes a root that the game has not tracked', () => {
    expect(() => createRewind().load(fileOf({ x: 1 }))).toThrow(/game: the game has no root of this name/);
  });
});
