// Each game is won only by an input of one kind, in a way that its recording does not show.
import { createActions, createRewind } from 'tickback';
import { explore, shrink } from 'tickback/node';
import { argumentsIn, gameOf } from './games.js';

const GOAL = { until: 'game.won', seconds: 200, timeout: 60 };

/** `build` gets the rewind and the state, and returns a function that plays the recording. */
async function win(build, options = {}) {
  const setUp = (rewind) => build(rewind, rewind.track('game', { x: 0, won: false }));
  const rewind = createRewind();
  setUp(rewind)();
  const { findings, controls } = await explore(rewind.save(), { game: gameOf(setUp), ...GOAL, ...options });
  const { steps } = await shrink(findings[0].recording, { game: gameOf(setUp), ...GOAL, ...options });
  return { controls, steps, args: argumentsIn(findings[0].recording) };
}

test('a Set of keys, beside a dt that stays as it was', async () => {
  const dts = [0.0161, 0.0173, 0.0166, 0.0168, 0.0159];
  const { controls, steps, args } = await win((rewind, game) => {
    const tick = rewind.loop((dt, keys) => {
      if (keys.has('ArrowRight')) game.x++;
      game.won = game.x >= 20 && keys.has('Space');
    });
    return () => dts.forEach((dt, index) => tick(dt, new Set([['ArrowRight'], [], ['Space']][index % 3])));
  });
  expect(controls).toEqual(['ArrowRight', 'Space']);
  expect(dts).toEqual(expect.arrayContaining([...new Set(args.map(([dt]) => dt))]));
  expect(steps).toEqual(['hold ArrowRight for 19 frames', 'press ArrowRight and Space']);
});

test('named actions, whose presses and releases agree with what is held', async () => {
  const { controls, steps } = await win((rewind, game) => {
    const actions = createActions(['fire', 'duck']);
    const past = rewind.track('past', { fire: false });
    const tick = rewind.loop(({ held, pressed, released }) => {
      if (pressed.fire !== (held.fire && !past.fire) || released.fire !== (past.fire && !held.fire))
        throw new Error('No keyboard does this');
      past.fire = held.fire;
      if (pressed.fire) game.won = ++game.x === 2;
    });
    return () => [false, true, true, false].forEach((down) => (actions.set('fire', down), tick(actions.sample())));
  });
  expect(controls).toEqual(['fire', 'duck']);
  expect(steps).toEqual(['press fire', 'wait 1 frame', 'press fire']);
});

test('a choice, read through rewind.input', async () => {
  const { controls, steps } = await win((rewind, game) => {
    const moves = ['none', 'rock', 'paper', 'none'];
    const read = rewind.input('move', () => moves.shift());
    const tick = rewind.loop(() => {
      game.x = read() === ['paper', 'paper', 'rock'][game.x] ? game.x + 1 : 0;
      game.won = game.x === 3;
    });
    return () => [...moves].forEach(() => tick());
  });
  expect(controls).toEqual(['move']);
  expect(steps).toEqual(['give move = "paper" for 2 frames', 'give move = "rock" for 1 frame']);
});

test('a number stays in its range, and a timestamp goes on', async () => {
  const { controls, args } = await win((rewind, game) => {
    const tick = rewind.loop((now, { stick }) => {
      game.x += stick;
      game.won = game.x < -30;
    });
    return () => [0, 0.75, -0.5, 0.1, 0].forEach((stick, index) => tick(1000 + index * 16, { stick }));
  });
  expect(controls).toEqual(['stick']);
  expect(args.filter(([, { stick }]) => stick < -0.5 || stick > 0.75)).toEqual([]);
  expect(args.filter(([now], index) => index > 0 && now !== args[index - 1][0] + 16)).toEqual([]);
});

test('keys that a handler writes into the state', async () => {
  const { controls, steps } = await win((rewind, game) => {
    const keys = rewind.track('keys', { left: false, right: false });
    const tick = rewind.loop(() => {
      game.x += keys.right - keys.left;
      game.won = game.x === -15;
    });
    return () =>
      ['', 'right', 'right', 'left', ''].forEach((key) => {
        Object.assign(keys, { left: key === 'left', right: key === 'right' });
        tick();
      });
  });
  expect(controls.sort()).toEqual(['left', 'right']);
  expect(steps).toEqual(['hold left for 15 frames']);
});

test("the game's own generator, in place of what the recording shows", async () => {
  const generateInputs = (random) => [random() < 0.5 ? 'open sesame' : 'hello'];
  const { controls, steps } = await win(
    (rewind, game) => {
      const tick = rewind.loop((word) => (game.won = word === 'open sesame'));
      return () => tick('hello');
    },
    { generateInputs },
  );
  expect(controls).toEqual([]);
  expect(steps).toEqual(['give $args.0 = "open sesame" for 1 frame']);
});

test.each([
  ['a Map', (a, b) => new Map(Object.entries({ a, b })), (map) => map.get('a') && map.get('b'), ['a', 'b']],
  ['a typed array', (a, b) => Uint8Array.of(a, b), (bytes) => bytes[0] && bytes[1], ['$args.0.0', '$args.0.1']],
])('the buttons in %s are pressed together, though the recording never does', async (_, pack, areBothDown, names) => {
  const { controls } = await win((rewind, game) => {
    const tick = rewind.loop((buttons) => void (game.won = Boolean(areBothDown(buttons))));
    return () => [0, 1, 2].forEach((key) => tick(pack(key === 1, key === 2)));
  });
  expect(controls).toEqual(names);
});

const takeByte = (bytes) => [bytes[0], bytes.fill(0)][0];

test.each([
  ["a Map's value", (n) => new Map([['ann', [n]]]), (map) => takeByte(map.get('ann'))],
  ["a Set's member", (n) => new Set([[n]]), ([member]) => takeByte(member)],
  ['a Buffer', (n) => Buffer.from([n]), takeByte],
  ['an ArrayBuffer', (n) => Uint8Array.of(n).buffer, (buffer) => takeByte(new Uint8Array(buffer))],
  ['a DataView', (n) => new DataView(Uint8Array.of(n).buffer), ({ buffer }) => takeByte(new Uint8Array(buffer))],
  ['a Date', (n) => new Date(n), (date) => [date.getTime(), date.setTime(0)][0]],
])('%s that the update uses up is whole again in the next tick', async (_, pack, take) => {
  const { steps } = await win((rewind, game) => {
    const tick = rewind.loop((input) => void (game.won = (game.x += take(input)) === 12));
    return () => [0, 1, 0].forEach((n) => tick(pack(n)));
  });
  expect(steps.at(-1)).toMatch(/ 12 frames$/);
});

test.each([
  ['a frame of no length', 0],
  ['a long frame', 500],
])('%s is kept where it is what fails', async (_, length) => {
  const setUp = (rewind) => {
    const game = rewind.track('game', { last: 0 });
    return rewind.loop((now) => {
      if (now - game.last === length) throw new Error('Bad frame');
      game.last = now;
    });
  };
  const rewind = createRewind();
  const tick = setUp(rewind);
  for (let now = 16; now <= 320; now += 16) tick(now);
  expect(() => tick(320 + length)).toThrow('Bad frame');
  const { frames } = await shrink(rewind.save(), { game: gameOf(setUp) });
  expect(frames).toBe(2);
});

test('the steps name what never changes, unless it is a dt or at rest', async () => {
  const setUp = (rewind) => {
    const game = rewind.track('game', { x: 0 });
    return rewind.loop((_, { move, speed }) => void (game.x += move === 'right' ? speed : 0));
  };
  const rewind = createRewind();
  const tick = setUp(rewind);
  for (let frame = 0; frame < 3; frame++) tick(1 / 60, { move: 'right', speed: 2, turn: 0, say: '' });
  const { steps } = await shrink(rewind.save(), { game: gameOf(setUp), until: 'game.x > 5' });
  expect(steps).toEqual(['keep move = "right" and speed = 2 throughout', 'wait 3 frames']);
});

test('a method that has lost its `this` is no finding', async () => {
  class Game {
    rewind = createRewind();
    state = this.rewind.track('game', { x: 0 });
    tick = this.rewind.loop(this.update);
    update(isDown) {
      this.state.x += Number(isDown);
    }
  }
  const played = new Game();
  [true, false].forEach((isDown) => played.tick(isDown));
  const onWarning = jest.fn();
  const remedy = expect.stringContaining('this.update.bind(this)');
  const search = explore(played.rewind.save(), { game: () => new Game().rewind, onWarning });
  await expect(search).rejects.toMatchObject({ code: 'BAD_GAME', message: remedy });
  expect(onWarning.mock.calls).toEqual([[remedy]]);
});
