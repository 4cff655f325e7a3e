import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createRewind, readRecording } from 'tickback';
import { createPoker } from '../../../sandbox/pile/bot.js';
import { createPile } from '../../../sandbox/pile/simulation.js';
import { createDungeon } from './golden/dungeon.js';
import { createDots, createGoldenGame, plain } from './golden/game.js';
import { readFile } from './other-reader.js';

const golden = (name) => readFileSync(join(__dirname, 'golden/v1', name));
const expected = JSON.parse(golden('expected.json'));
const statesBy = (stateAt) =>
  Object.fromEntries(Object.keys(expected).map((frame) => [frame, plain(stateAt(Number(frame)))]));

describe.each(['saved.tickback', 'flight.tickback'])('%s of version 1', (name) => {
  test('opens with its expected values', () => {
    const file = readRecording(golden(name));
    expect(file).toMatchObject({ first: 11, last: 50, tickRate: 50, label: 'golden é', lost: [] });
    expect(file.crash).toEqual({
      frame: 50,
      name: 'RangeError',
      message: 'no such tile',
      stack: 'RangeError: no such tile',
    });
    expect(statesBy((frame) => file.get('game', frame))).toEqual(expected);
    expect(file.inputs(13).args).toEqual([{ jump: true }]);
    expect(file.logs({ to: 25 })).toEqual([{ frame: 20, message: 'tenth', data: { time: 20 } }]);
    expect(file.plot('smooth')).toEqual(file.series('game.numbers.smooth'));
  });

  test('loads, and replays to its crash', () => {
    const { rewind, game } = createGoldenGame();
    rewind.load(golden(name));
    expect(plain(game)).toEqual(expected[50]);
    expect(rewind.replay()).toEqual({ ok: false, frames: 39, error: new RangeError('no such tile') });
  });

  test('gives the same to a reader that follows docs/format.md', () => {
    const { info, frame } = readFile(golden(name));
    expect(info).toMatchObject({ first: 11, last: 50, tickRate: 50, label: 'golden é' });
    expect(statesBy((number) => frame(number).roots.get('game'))).toEqual(expected);
    expect(frame(30).notes).toMatchObject({ seed: 9, args: [{ jump: true }], logs: [{ message: 'tenth' }] });
  });
});

test('dots.tickback of version 1 has the frames of its game, for both readers', () => {
  const { dots, tick } = createDots();
  const bytes = golden('dots.tickback');
  for (let frame = 1; frame <= 6; frame++) {
    tick();
    expect(plain(readRecording(bytes).get('dots', frame))).toEqual(plain(dots));
    expect(plain(readFile(bytes).frame(frame).roots.get('dots'))).toEqual(plain(dots));
  }
});

describe.each(['dungeon.tickback', 'dungeon-flight.tickback'])('%s, which has an origin and locks,', (name) => {
  const bytes = readFileSync(join(__dirname, 'golden/v1-origin', name));
  const state = { time: 40, doors: { blue: true }, torches: [{ fuel: 10 }], loot: [[1, 2], { gold: 3 }, { gems: 4 }] };
  const locksOf = ({ loot }) =>
    loot.map((item) => [Object.isFrozen, Object.isSealed, Object.isExtensible].map((is) => is(item)));
  const locks = [
    [true, true, false],
    [false, true, false],
    [false, false, false],
  ];

  test('loads without the key that went before its first frame, and replays', () => {
    const { rewind, game } = createDungeon();
    rewind.load(bytes);
    expect([game, locksOf(game)]).toEqual([state, locks]);
    expect(rewind.replay()).toEqual({ ok: true, frames: 7 });
  });

  test('gives the same to a reader that follows docs/format.md', () => {
    const { origin, frame } = readFile(bytes);
    const game = frame(40).roots.get('game');
    expect([game, locksOf(game)]).toEqual([state, locks]);
    expect(origin).toEqual({
      engines: [{ from: 0, name: expect.stringMatching(/^V8 [\d.]+ in Node/) }],
      firstPlayedId: expect.any(Number),
      setup: [
        ['game', { className: 'Object', forms: [['time', 'doors', 'torches', 'loot']] }],
        ['game.doors', { className: 'Object', forms: [['red', 'blue']] }],
        ['game.torches.*', { className: 'Torch', forms: [['fuel']] }],
      ],
    });
  });
});

test('docs/format.md describes what is written today, also for a physics engine', () => {
  const rewind = createRewind({ seed: 1 });
  const { scene, tick } = createPile(rewind);
  const bot = createPoker(1);
  for (let count = 0; count < 60; count++) tick(bot());
  const motion = ({ engine }) =>
    engine.world.bodies.map(({ position, velocity, angle }) => [position, velocity, angle]);
  expect(motion(readFile(Buffer.from(rewind.save())).frame(60).roots.get('pile'))).toEqual(motion(scene));
});

describe.each([
  ['saved.tickback', [8, 13, 19, 21, 43]],
  ['flight.tickback', [8, 19, 21, 43]],
])('%s of version 2', (name, withState) => {
  const [bytes, json] = [name, 'expected.json'].map((each) => readFileSync(join(__dirname, 'golden/v2', each)));
  const states = Object.entries(JSON.parse(json)).map(([frame, state]) => [Number(frame), state]);

  test('gives both readers the frames that have state, and no other', () => {
    const [file, other] = [readRecording(bytes), readFile(bytes)];
    expect([bytes.readUInt16LE(8), file.last, file.lost]).toEqual([2, 43, []]);
    for (const [frame, state] of states) {
      const { roots, notes } = other.frame(frame);
      expect([file.inputs(frame).args, notes.args]).toEqual([[{ jump: frame % 6 < 2 }], [{ jump: frame % 6 < 2 }]]);
      expect([file.withoutState({ from: frame, to: frame }).length === 0, roots !== undefined]).toEqual([
        withState.includes(frame),
        withState.includes(frame),
      ]);
      if (roots) expect([plain(file.get('game', frame)), plain(roots.get('game'))]).toEqual([state, state]);
      else expect(() => file.get('game', frame)).toThrow('but no state');
    }
  });

  test('loads, and every frame can be reached', () => {
    const { rewind, game } = createGoldenGame({ maxFrames: 100 });
    rewind.load(bytes);
    for (const [frame, state] of states) expect((rewind.seek(frame), plain(game))).toEqual(state);
    expect(rewind.replay()).toEqual({ ok: true, frames: 43 });
  });
});
