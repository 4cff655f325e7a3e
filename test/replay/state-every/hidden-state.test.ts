import { createRewind } from 'tickback';
import { internalsOf } from '../../../lib/rewind/internals.js';
import { stretches } from './game.js';

let warnings: string[];
beforeEach(() => {
  warnings = [];
  jest.spyOn(console, 'warn').mockImplementation((text) => void warnings.push(text));
  jest.spyOn(process.stderr, 'write').mockImplementation(() => true);
});
afterEach(() => jest.restoreAllMocks());

/** Its last unit lies far beyond the values that each frame's checksum covers. */
function startCrowd(options = {}) {
  const rewind = createRewind({ stateEvery: 10, ...options });
  const units = Array.from({ length: 500 }, () => ({ look: { tint: 0 } }));
  const game = rewind.track('game', { n: 0, units, effect: undefined });
  const play = (update, ticks) => {
    const tick = rewind.loop(update);
    for (let count = 0; count < ticks; count++) tick();
  };
  const tintsIn = (frames) => frames.map((frame) => (rewind.seek(frame), units[499].look.tint));
  return { rewind, history: rewind.history, game, look: units[499].look, play, tintsIn };
}

// Each flash is under way at the stored frame 10, and over by frame 20. Run again, frames 11 and 12 would lack it.
const FLASHES = {
  flash(game, look) {
    let flash = 0;
    return () => {
      if (++game.n === 9) flash = 4;
      look.tint = flash-- > 0 ? 1 : 0;
    };
  },
  'effects.flash'(game, look) {
    const effects = { flash: 0 };
    return () => {
      if (++game.n === 9) effects.flash = 4;
      look.tint = 0;
      if (effects.flash-- > 0) look.tint = 1;
    };
  },
  queue(game, look) {
    const queue = [];
    return () => {
      if (++game.n === 9) queue.push(1, 1, 1, 1);
      look.tint = queue.length > 0 ? queue.shift() : 0;
    };
  },
  'effects.ends'(game, look) {
    const effects = { ends: [] };
    return () => {
      if (++game.n === 9) effects.ends.push(13);
      if (effects.ends[0] === game.n) effects.ends.splice(0, 1);
      look.tint = effects.ends.length;
    };
  },
  'Flash.#left'(game, look) {
    game.effect = new (class Flash {
      #left = 0;
      step(starts) {
        if (starts) this.#left = 4;
        return this.#left-- > 0 ? 1 : 0;
      }
    })();
    return () => (look.tint = game.effect.step(++game.n === 9));
  },
  Generator(game, look) {
    game.effect = (function* () {
      yield* [...Array(8).fill(0), 1, 1, 1, 1];
    })();
    return () => (look.tint = game.effect.next().value ?? 0);
  },
};

test.each(Object.keys(FLASHES))('a passing flash that %s steers is shown as it was', (subject) => {
  const { rewind, history, game, look, play, tintsIn } = startCrowd();
  play(FLASHES[subject](game, look), 130);
  expect(warnings).toEqual([expect.stringMatching(/^tickback: State is stored for every frame/)]);
  expect(warnings[0]).toContain(`(1): ${subject}`);
  expect(internalsOf(rewind, 'test').recordingCost()).toMatchObject({ stateEvery: 1, cause: 'hidden state' });
  expect(history.withoutState()).toEqual([]);
  expect(tintsIn([8, 9, 11, 12, 13])).toEqual([0, 1, 1, 1, 0]);
});

test('frames are skipped again once the state is bound', () => {
  const { rewind, history, game, look, play, tintsIn } = startCrowd();
  let flash = 0;
  const update = () => {
    if (++game.n === 29) flash = 4;
    look.tint = flash-- > 0 ? 1 : 0;
  };
  play(update, 19);
  rewind.bind(
    'flash',
    () => flash,
    (value) => (flash = value),
  );
  play(update, 21);
  expect(history.withoutState()).toEqual(stretches([21, 29], [31, 39]));
  expect(tintsIn([28, 29, 32, 33])).toEqual([0, 1, 1, 0]);
});

test('state that joins the game later is found, and frames are skipped again once it has left', () => {
  const { history, game, play } = startCrowd();
  const spawn = () => FLASHES.Generator(game, {});
  play(() => {
    if (++game.n === 50) spawn();
    if (game.n === 100) game.effect = undefined;
  }, 130);
  expect(history.withoutState({ from: 51 })).toEqual(stretches([121, 129]));
  expect(warnings).toHaveLength(1);
});

test.each([['flash'], ['game.effect']])('what is named harmless, as %s, changes nothing', (name) => {
  const { history, game, look, play } = startCrowd({ harmless: [name] });
  play(FLASHES[name === 'flash' ? name : 'Generator'](game, look), 20);
  expect([history.withoutState(), warnings]).toEqual([stretches([1, 9], [11, 19]), []]);
});

test('counts that steer nothing, aliases of recorded objects and settled promises change nothing', () => {
  const { history, game, look, play } = startCrowd();
  const meter = { frames: 0 };
  let ticks = 0;
  game.effect = Promise.resolve();
  play(() => {
    meter.frames++;
    ticks++;
    if (look.tint++ > 5) look.tint = 0;
  }, 20);
  expect([history.withoutState(), warnings, ticks]).toEqual([stretches([1, 9], [11, 19]), [], 20]);
});

test('scratch space, output and keys that a recorded object gains later change nothing', () => {
  const { rewind, history, game: state, play } = startCrowd();
  const [keys, bar, list] = [{}, {}, rewind.track('shots', [])];
  play(() => {
    keys.left = state.n % 2 === 0;
    if (keys.left) list.push(state.n);
    if (list.length > 5) list.length = 0;
    if (bar.shown !== state.n) bar.shown = state.n;
    if (++state.n > 500) state.shield = 3;
    if (state.shield > 0) state.shield--;
  }, 20);
  rewind.seek(10);
  expect([history.withoutState(), warnings]).toEqual([stretches([1, 9], [11, 19]), []]);
});

test('recorded lists, a queue of input and a list of output change nothing', () => {
  const { rewind, history, game: state, play } = startCrowd();
  const [shots, { units }, pressed, sounds] = [rewind.track('shots', []), state, [], []];
  play(() => {
    if (shots.push(state.n++) > 3) shots.shift();
    units.unshift(units.pop());
    state.units.push(...state.units.splice(0, 1));
    sounds.push(rewind.input('pressed', () => pressed.splice(0)).length);
  }, 20);
  rewind.seek(10);
  expect([history.withoutState(), warnings]).toEqual([stretches([1, 9], [11, 19]), []]);
});

test('a harmless path does not hide the same kind of state elsewhere', () => {
  const { history, game, play } = startCrowd({ harmless: ['game.music'] });
  const endless = function* () {};
  game.music = endless();
  play(() => void (++game.n === 30 && (game.effect = endless())), 50);
  expect(history.withoutState()).toEqual(stretches([1, 9], [11, 19], [21, 29]));
});

test('a stretch that starts at a pause, or with another update, is searched too, and each new cause is named', () => {
  const { rewind, history, game, look, play } = startCrowd({ stateEvery: 60 });
  const count = () => game.n++;
  play(count, 70);
  play(() => FLASHES.Generator(game, look), 1);
  rewind.pause();
  rewind.resume();
  play(count, 9);
  play(() => (game.effect = undefined), 100);
  play(FLASHES.flash(game, look), 60);
  expect(history.withoutState()).toEqual(stretches([1, 59], [61, 70], [121, 179]));
  expect(warnings).toEqual([expect.stringContaining('Generator'), expect.stringContaining('(1): flash')]);
});

test('a game that stores every frame anyway is not searched or warned as it runs', () => {
  const { game, look, play } = startCrowd({ stateEvery: 'auto' });
  play(FLASHES.flash(game, look), 10);
  expect(warnings).toEqual([]);
});
