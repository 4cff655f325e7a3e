import { createRewind } from 'tickback';
import { createConsole } from 'tickback/console';
import { type Kit, Orc, storeGame } from '../games/observables.js';
import { start } from '../scenario.js';
import { settle, useLocalStorage } from './local-storage.js';

/** Set STORE_SEEDS for a longer search. */
const SEEDS = Number(process.env.STORE_SEEDS ?? 2);

function play(kit: Kit, seed: number, rewind = createRewind()) {
  const { game, tick } = start((rewind) => storeGame(kit, rewind, seed), rewind);
  function runTo(frame: number) {
    const looks = [];
    while (game.state.ticks < frame) {
      // A write before the first tick would be a part of frame 0.
      if (game.state.ticks > 0) game.changeBetweenTicks();
      tick();
      looks.push(game.look());
    }
    return looks;
  }
  return { rewind, game, runTo };
}

/** Random changes and random moves in time, against the same game with recording off. */
export function itMatchesAnUnrewoundRun(kit: Kit): void {
  const LAST = 40;
  it.each(Array.from({ length: SEEDS }, (_, index) => index + 1))(
    'matches a run that was never rewound, seed %i',
    (seed) => {
      const reference = play(kit, seed, createRewind({ enabled: false }));
      const expected = [reference.game.look(), ...reference.runTo(LAST)];
      let { rewind, game, runTo } = play(kit, seed);
      expect(runTo(LAST)).toEqual(expected.slice(1));

      let random = seed;
      const below = (limit: number) => (random = (random * 48271) % 2147483647) % limit;
      for (let move = 0; move < 25; move++) {
        const frame = below(LAST + 1);
        if (move % 10 === 9) {
          const file = rewind.save();
          ({ rewind, game, runTo } = play(kit, seed));
          rewind.load(file);
          expect(game.look()).toEqual(expected[LAST]);
        }
        if (move % 4 === 2) expect(rewind.replay({ from: frame })).toEqual({ ok: true, frames: LAST - frame });
        rewind.seek(frame);
        if (move % 5 === 1) rewind.why('game.orcs');
        expect(game.look()).toEqual(expected[frame]);
        if (below(3) > 0) continue;
        rewind.resume();
        expect(runTo(LAST)).toEqual(expected.slice(frame + 1));
      }
    },
  );
}

/** What the adapters of Vue, valtio and MobX all promise. */
export function itRewindsObservables(kit: Kit, takeWarnings: () => string[]): void {
  const saved = useLocalStorage();

  function gameOf<State extends object>(initial: State, update: (state: State, frame: number) => unknown, options?) {
    const rewind = createRewind();
    const state = kit.observable(initial);
    const untrack = kit.track(rewind, 'game', state, options);
    const loop = rewind.loop((frame: number) => void update(state, frame));
    const tick = (count = 1) => Array.from({ length: count }, () => loop(Math.max(0, rewind.frame) + 1));
    return { rewind, state, tick, untrack };
  }

  it('brings a despawned object back as itself, and records under plain paths', () => {
    const { rewind, state, tick } = gameOf(
      { orcs: [kit.instance(new Orc(7))], bag: kit.map() },
      ({ orcs, bag }, frame) => {
        bag.set('gold', frame);
        return frame < 3 ? orcs[0].hit(1) : orcs.pop();
      },
    );
    const [orc] = state.orcs;
    tick(4);
    expect(rewind.history.series('game.orcs.0.hp')).toEqual([10, 9, 8, undefined, undefined]);
    expect(rewind.history.get('game', 1)).toEqual({
      orcs: [{ hp: 9, target: null, id: 7 }],
      bag: new Map([['gold', 1]]),
    });
    rewind.seek(1);
    expect([state.orcs[0] === orc, orc.hp]).toEqual([true, 9]);
  });

  it("names the game's own line in why, for each kind of write", () => {
    const initial = {
      hero: { hp: 9 },
      list: [0],
      table: {} as Record<string, number>,
      bag: kit.map(),
      seen: kit.set(),
    };
    const writers = {
      'game.hero.hp': function hurt({ hero }) {
        hero.hp--;
      },
      'game.list': function append({ list }) {
        list.push(1);
      },
      'game.table.key': function addKey({ table }) {
        table.key = 1;
      },
      'game.bag.gold': function loot({ bag }) {
        bag.set('gold', bag.size);
      },
      'game.seen': function see({ seen }) {
        seen.add(seen.size);
      },
    };
    const { rewind, state, tick } = gameOf(initial, (state) => Object.values(writers).forEach((write) => write(state)));
    tick(3);
    const lines = Object.keys(writers).map((path) => rewind.why(path).stack?.match(/^\s*at (\w+)/)?.[1]);
    expect(lines).toEqual(['hurt', 'append', 'addKey', 'loot', 'see']);
    expect([state.hero.hp, state.list.length, rewind.paused]).toEqual([6, 4, false]);
  });

  it.each([true, false])('overrules a subscriber that answers a restore with a write, at once: %s', async (atOnce) => {
    const { rewind, state, tick } = gameOf({ hp: 9, hits: 0 }, (state) => state.hp--);
    kit.subscribe(
      state,
      () => state.hp,
      () => state.hits++,
      atOnce,
    );
    for (let count = 0; count < 4; count++) await settle(tick());
    const { hits } = rewind.history.get('game', 2) as typeof state;
    rewind.seek(2);
    await settle();
    expect([state.hp, state.hits]).toEqual([7, hits]);
    expect(rewind.replay()).toEqual({ ok: true, frames: 4 });
    await settle();
    expect([state.hp, state.hits]).toEqual([5, rewind.history.get('game.hits', 4)]);
  });

  it('tells a view of a key that comes back, also one that every object inherits', () => {
    const { rewind, state, tick } = gameOf({ table: { toString: undefined } }, ({ table }) => delete table.toString);
    const keys = kit.view(state, ({ table }) => Object.keys(table));
    tick();
    expect(keys()).toEqual([]);
    rewind.seek(0);
    expect(keys()).toEqual(['toString']);
  });

  it('keeps an edit that the game makes right after a seek', async () => {
    const { rewind, state, tick } = gameOf({ hp: 9, name: 'Ann' }, (state) => state.hp--);
    await settle(tick(3));
    rewind.seek(1);
    state.name = 'Bo';
    await settle();
    rewind.resume();
    tick();
    expect(rewind.history.get('game')).toEqual({ hp: 7, name: 'Bo' });
  });

  it('keeps a write that was waiting for a frame through a seek and back', () => {
    const { rewind, state, tick } = gameOf({ hp: 9, bag: [] as object[] }, (state) => state.hp--);
    tick(3);
    state.bag.push({ gold: 1 });
    rewind.seek(1);
    rewind.seek(3);
    expect(state.bag).toHaveLength(0);
    rewind.resume();
    tick();
    expect(rewind.history.get('game')).toEqual({ hp: 5, bag: [{ gold: 1 }] });
  });

  it.each([true, false])('keeps a subscriber from saving the past, at once: %s', async (atOnce) => {
    const { rewind, state, tick } = gameOf({ gold: 0 }, (state) => state.gold++);
    const { setItem } = localStorage;
    kit.subscribe(
      state,
      () => state.gold,
      () => localStorage.setItem('save', `${state.gold}`),
      atOnce,
    );
    for (let count = 0; count < 3; count++) await settle(tick());
    await settle(rewind.why('game.gold', 1));
    await settle(rewind.replay({ to: 2 }));
    rewind.seek(0);
    localStorage.setItem('volume', 'loud');
    await settle();
    expect([saved, localStorage.setItem]).toEqual([['1', '2', '3', 'loud'], setItem]);
    rewind.resume();
    await settle(tick());
    expect(saved.at(-1)).toBe('1');
  });

  it("passes the console's edits and calls on to the store", () => {
    const { rewind, state, tick } = gameOf(
      { orcs: [kit.instance(new Orc(1))], loot: null as { gold: number } },
      () => {},
    );
    const view = kit.view(state, ({ orcs, loot }) => `${orcs[0].hp} ${loot?.gold}`);
    const shell = createConsole(rewind);
    tick();
    const lines = ['game.orcs.0.hp = 5', 'game.loot = {"gold": 1}', 'game.orcs.0.hit(1)'];
    expect(lines.map((line) => shell.run(line))).toMatchObject(lines.map(() => ({ ok: true })));
    expect(view()).toBe('4 1');
    state.loot.gold++;
    expect(view()).toBe('4 2');
    tick();
    expect(rewind.replay()).toEqual({ ok: true, frames: 2 });
  });

  it('restores in place what the library leaves plain, and loads it as plain', () => {
    const setup = () =>
      gameOf({ sprites: [] as { x: number }[] }, ({ sprites }) => {
        sprites.push(kit.plain({ x: 0 }));
        sprites[0].x++;
      });
    const [saver, loader] = [setup(), setup()];
    saver.tick(3);
    const [sprite] = saver.state.sprites;
    saver.rewind.seek(1);
    expect([saver.state.sprites[0] === sprite, sprite.x]).toEqual([true, 1]);
    loader.tick();
    loader.rewind.load(saver.rewind.save());
    expect(loader.rewind.history.get('gameTypes')).toEqual([
      expect.any(String),
      expect.any(String),
      'reference',
      'reference',
      'reference',
    ]);
    loader.rewind.resume();
    loader.tick();
    expect(loader.rewind.history.get('gameTypes').slice(2)).toEqual(Array(4).fill('reference'));
    expect(loader.state.sprites.map(({ x }) => x)).toEqual([4, 0, 0, 0]);
  });

  it("takes a root's options, and calls them with the store's objects", () => {
    const restored = [];
    const { rewind, state, tick } = gameOf(
      { hp: 9, volume: 0, menu: { volume: 0 }, theme: { hue: 0 } },
      (state) => [state.hp--, state.volume++, state.menu.volume++, state.theme.hue++],
      {
        ignore: (owner, key) => owner === state && key === 'volume',
        opaque: (value) => value === state.theme,
        afterRestore: (objects) => restored.push(...objects),
      },
    );
    tick(3);
    rewind.seek(1);
    expect([state.hp, state.volume, state.menu.volume, state.theme.hue]).toEqual([8, 3, 1, 3]);
    expect(restored.map((object) => [state, state.menu].indexOf(object))).toEqual([0, 1]);
    expect(() => kit.track(rewind, 'other', state, { ignore: 5 as never })).toThrow('ignore');
    expect(() => kit.track(rewind, 'other', state, { ignroe: [] } as never)).toThrow('ignroe');
  });

  it('lets another root hold the store, and warns if it holds what comes and goes', () => {
    const { rewind, state, tick } = gameOf({ orcs: [{ hp: 1 }] }, ({ orcs }) => orcs.push({ hp: orcs[0].hp++ }));
    const other = rewind.track('other', { state, orc: state.orcs[0] });
    tick(3);
    rewind.seek(1);
    expect([other.state === state, other.orc.hp, takeWarnings()]).toEqual([true, 2, []]);
    rewind.resume();
    other.orc = state.orcs[1];
    tick(2);
    expect(takeWarnings()).toEqual([expect.stringContaining('Keep the reference in the store')]);
  });

  it("still warns of the game's own hidden state", () => {
    let shots = 0;
    const { rewind, tick } = gameOf(
      { ammo: 9, fire: kit.plain({ once: () => ++shots }) },
      (state) => (state.ammo -= state.fire.once()),
    );
    tick(2);
    rewind.seek(1);
    expect(takeWarnings()).toEqual([expect.stringContaining('shots')]);
  });

  it('tracks a plain object of stores, frees its names, and refuses other state', () => {
    const rewind = createRewind();
    const stores = { level: 1, ui: { hud: kit.observable({ score: 0 }) } };
    const untrack = kit.track(rewind, 'game', stores);
    rewind.loop(() => stores.level++ + stores.ui.hud.score++)();
    rewind.seek(0);
    expect([stores.level, stores.ui.hud.score, rewind.history.get('game.ui.hud.score')]).toEqual([1, 0, 1]);
    untrack();
    expect(() => kit.track(rewind, 'game', stores)).not.toThrow();
    for (const state of [{ hp: 1 }, 5, null])
      expect(() => kit.track(rewind, 'other', state as never)).toThrow('Pass a');
    expect(() => kit.track(createRewind({ enabled: false }), 'game', {})()).not.toThrow();
  });
}
