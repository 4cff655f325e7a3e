import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { createRewind, tracked } from 'tickback';
import { startFlightRecorder } from 'tickback/node';
import { RecordType } from '../../../lib/recording/file/records.js';
import { fileOf, recordsOf } from '../../recording/file/craft.js';
import { temporaryFolder } from '../../support/processes.js';
import { gameOf, listenToWarnings } from './games.js';

const warnings = listenToWarnings();
const withoutOrigin = (bytes) => fileOf(recordsOf(bytes).filter(({ type }) => type !== RecordType.Origin));

class Slime {
  size = 2;
}

const ACTIONS = {
  curse: ({ hero }) => (hero.cursed = true),
  unlock: ({ gates }) => delete gates.north,
  replace: (game) => (game.hero = { ...game.hero, lucky: true }),
  split: ({ slimes }) => (slimes[0].isSplit = true),
  summon: ({ pets }) => pets.push(Object.assign(new Slime(), { isKing: true })),
  adopt: ({ pets }) => pets.push(new Slime()),
  always: ({ hero }) => (hero.steps += hero.cursed ? -1 : 1),
};

function start(hero = {}, options = {}) {
  const state = {
    hero: { steps: 0, ...hero },
    gates: { north: 1, south: 1 },
    slimes: [new Slime(), new Slime()],
    pets: [],
  };
  return gameOf(state, ACTIONS, { maxFrames: 6, names: { Slime }, ...options });
}

/** A run whose history no longer has the frames of these actions. */
function runAfter(...actions) {
  const run = start();
  run.play(...actions);
  run.idle(40);
  return run;
}

describe('with the same code, a load gives the file and says nothing', () => {
  afterEach(() => expect(warnings()).toBe(''));

  test.each(['curse', 'unlock', 'replace', 'split', 'summon'])('after %s in frames that were evicted', (action) => {
    const tester = runAfter(action);
    const { rewind, game } = start();
    rewind.load(tester.rewind.save());
    expect(game).toStrictEqual(tester.game);
    expect(rewind.replay()).toEqual({ ok: true, frames: 5 });
  });

  test.each(['curse', 'unlock', 'replace', 'split', 'summon'])('after %s in the game that loads', (action) => {
    const tester = runAfter('adopt');
    const { rewind, game } = runAfter(action);
    rewind.load(tester.rewind.save());
    expect(game).toStrictEqual(tester.game);
    expect(rewind.replay()).toEqual({ ok: true, frames: 5 });
  });

  test.each([0, 2, 40])('from a file that another game loaded, played on for %i ticks, and saved', (ticks) => {
    const second = start();
    second.rewind.load(runAfter('unlock').rewind.save());
    second.rewind.resume();
    second.idle(ticks);
    const third = start();
    third.rewind.load(second.rewind.save());
    expect(third.game).toStrictEqual(second.game);
  });

  test("from another rewind's history", () => {
    const { rewind, game } = start();
    rewind.load(runAfter('unlock').rewind.history);
    expect(game.gates).toEqual({ south: 1 });
  });

  test("from a flight recorder's file, also for a root that came after its first write", () => {
    const folder = temporaryFolder();
    const tester = start();
    const recorder = startFlightRecorder(tester.rewind, { path: join(folder, 'run.tickback') });
    tester.play('unlock');
    recorder.flush();
    const chests = tester.rewind.track('chests', { oak: 1, iron: 1 });
    tester.idle(1);
    delete chests.oak;
    for (let count = 0; count < 40; count++) {
      tester.idle(1);
      recorder.flush();
    }
    recorder.stop();
    const { rewind, game } = start();
    const fresh = rewind.track('chests', { oak: 1, iron: 1 });
    rewind.load(readFileSync(join(folder, 'run.tickback')));
    rmSync(folder, { recursive: true });
    expect([game.gates, fresh]).toEqual([{ south: 1 }, { iron: 1 }]);
  });

  test.each(['track', 'bind'])('where the first update ran before the first record(), under %s', (way) => {
    const play = (action) => {
      const rewind = createRewind();
      const game = { hero: { steps: 0 }, gates: { north: 1, south: 1 } };
      if (way === 'track') rewind.track('game', game);
      else rewind.bind('game', () => game, jest.fn());
      ACTIONS[action](game);
      rewind.record();
      return { rewind, game };
    };
    const [tester, developer] = [play('unlock'), play('curse')];
    developer.rewind.load(tester.rewind.save());
    expect(developer.game).toStrictEqual(tester.game);
  });

  test('where play gave a class a static field', () => {
    const play = (...actions) => {
      class Wave {
        static size = 1;
      }
      const moves = { begin: (game) => (game.next = Wave), rush: () => Object.assign(Wave, { isRushed: true }) };
      const run = gameOf({ next: null }, moves, { names: { Wave } });
      run.play(...actions);
      return run;
    };
    const { rewind, game } = play('begin', 'rush');
    rewind.load(play('begin').rewind.save());
    expect({ ...game.next }).toEqual({ size: 1 });
  });

  test('where chance gave the members of a list other keys', () => {
    const tester = gameOf({ mobs: [{ hp: 1 }, { hp: 1 }] });
    tester.idle(1);
    const { rewind, game } = gameOf({ mobs: [{ hp: 1, isElite: true }, { hp: 1 }] });
    rewind.load(tester.rewind.save());
    expect(game).toStrictEqual(tester.game);
  });
});

describe('a field that the code has gained', () => {
  test('keeps its value and is named, while what play added to the same object goes', () => {
    const { rewind, game, play } = start({ mana: 7 });
    play('curse');
    rewind.load(runAfter('unlock').rewind.save());
    expect([game.hero, game.gates]).toEqual([{ steps: 41, mana: 7 }, { south: 1 }]);
    expect(warnings()).toMatch(/never had: game\.hero\.mana\. They keep their live values/);
    expect(rewind.replay()).toEqual({ ok: true, frames: 5 });
  });

  test('is rewound like any other in the frames that this game records', () => {
    const { rewind, game, idle } = start({ mana: 7 }, { maxFrames: 50 });
    rewind.load(runAfter().rewind.save());
    rewind.resume();
    delete game.hero.mana;
    idle(1);
    game.hero.mana = 1;
    idle(1);
    rewind.step(-1);
    expect(game.hero).toStrictEqual({ steps: 41 });
  });

  test('is kept on that object only, and not on another with the same keys', () => {
    const tester = gameOf({ a: { x: 0 }, b: { x: 0 } });
    tester.idle(1);
    const { rewind, game, play } = gameOf({ a: { x: 0, z: 1 }, b: { x: 0 } }, { lift: ({ b }) => (b.z = 2) });
    play('lift');
    rewind.load(tester.rewind.save());
    expect(game).toStrictEqual({ a: { x: 0, z: 1 }, b: { x: 0 } });
  });

  test('may be set after track(), take the place of another, or be a tracked accessor', () => {
    const Unit = (hasMana) =>
      hasMana
        ? class Unit {
            hp = 1;
            @tracked accessor mana = 4;
          }
        : class Unit {
            hp = 1;
          };
    const tester = gameOf({ hero: { x: 0, speed: 1 }, unit: new (Unit(false))() });
    tester.idle(1);
    const { rewind, game } = gameOf({ hero: { x: 0 }, unit: new (Unit(true))() });
    game.hero.pace = 2;
    rewind.load(tester.rewind.save());
    expect([game.hero, game.unit.mana]).toEqual([{ x: 0, speed: 1, pace: 2 }, 4]);
    expect(warnings()).toContain('game.hero.pace, game.unit.mana');
  });

  test('is kept on instances that play spawned, if their class has changed', () => {
    const [Old, New] = [
      class Bat {
        hp = 1;
      },
      class Bat {
        hp = 1;
        rage = 5;
      },
    ];
    const [tester, developer] = [Old, New].map((Bat) =>
      gameOf({ bats: [] }, { spawn: ({ bats }) => bats.push(new Bat()) }),
    );
    for (const { play } of [tester, developer]) play('spawn');
    developer.game.bats[0].isAsleep = true;
    developer.rewind.load(tester.rewind.save());
    expect({ ...developer.game.bats[0] }).toEqual({ hp: 1, rage: 5 });
    expect(warnings()).toContain('game.bats.*.rage');
    expect(developer.rewind.replay()).toEqual({ ok: true, frames: 1 });
  });

  test('is deleted from a plain object that play spawned, and a divergence then names it', () => {
    const spawning = (level) => gameOf({ level: null }, { enter: (game) => (game.level = { ...level }) });
    const [tester, developer] = [spawning({ depth: 1 }), spawning({ depth: 1, wind: 2 })];
    for (const { play } of [tester, developer]) play('enter');
    developer.rewind.load(tester.rewind.save());
    expect(developer.game.level).toStrictEqual({ depth: 1 });
    expect(developer.rewind.replay().hint).toContain('game.level.wind: deleted');
  });

  test('is still known after the file has been loaded and saved again', () => {
    const second = start({ mana: 1 });
    second.rewind.load(runAfter().rewind.save());
    const third = start({ mana: 7 });
    third.rewind.load(second.rewind.save());
    expect(third.game.hero).toEqual({ steps: 40, mana: 7 });
  });
});

describe('with a file that has no setup', () => {
  test("keys from the game's own play go, and gained fields stay", () => {
    const { rewind, game, play } = start({ mana: 7 });
    play('curse', 'split');
    rewind.load(withoutOrigin(runAfter().rewind.save()));
    expect([game.hero, { ...game.slimes[0] }]).toEqual([{ steps: 40, mana: 7 }, { size: 2 }]);
  });

  test('a key that was deleted in evicted frames stays, and the warning says how that can be', () => {
    const { rewind, game } = start();
    rewind.load(withoutOrigin(runAfter('unlock').rewind.save()));
    expect(game.gates.north).toBe(1);
    expect(warnings()).toMatch(/game\.gates\.north.*a key that play deleted before frame 36 looks the same/);
  });

  test('what is played and saved afterwards loads exactly', () => {
    const second = start();
    second.rewind.load(withoutOrigin(runAfter().rewind.save()));
    second.rewind.resume();
    second.play('unlock');
    second.idle(40);
    const third = start();
    third.rewind.load(second.rewind.save());
    expect([third.game.gates, warnings()]).toEqual([{ south: 1 }, '']);
  });
});

test('a file has no key from what a root ignores or keeps opaque', () => {
  const rewind = createRewind();
  const vault = { combination: { digits: 1 } };
  rewind.track('game', { login: { password: {} }, vault }, { ignore: ['login'], opaque: (value) => value === vault });
  rewind.record();
  expect([...rewind.history.source.origin.setup]).toEqual([['game', { className: 'Object', forms: [['vault']] }]]);
});
