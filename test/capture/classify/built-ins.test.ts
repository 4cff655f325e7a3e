import { createRewind, readRecording } from 'tickback';
import { collectWarnings } from '../../base/refusals.js';
import { start, WAYS_AND_SIZES } from '../ways-in.js';

const warnings = collectWarnings();

class LevelError extends RangeError {
  tries = 0;
}

describe.each(WAYS_AND_SIZES)('under %s, in a %s state', (way, size) => {
  test('a RegExp goes on from where it was in that frame', () => {
    const { rewind, history, game, frame } = start(way, { word: /\w+/g, said: '' }, { size });
    const speak = () => (game.said = game.word.exec('one two three')![0]);
    frame(speak);
    frame(speak);
    expect(rewind.replay().ok).toBe(true);
    rewind.seek(1);
    expect([speak(), history.series('game.word.lastIndex')]).toEqual(['two', [0, 3, 7]]);
  });

  test("an Error's message, cause and own fields are restored, and its stack is left alone", () => {
    const error = new LevelError('lost', { cause: { tile: 1 } });
    const { stack } = error;
    const { rewind, game, frame } = start(way, { error }, { size });
    frame(() => [(game.error.message = 'found'), game.error.tries++, game.error.cause!['tile']++]);
    frame(() => [delete game.error.cause, (game.error['code'] = 4)]);
    rewind.seek(0);
    expect([game.error === error, error.message, error.cause, { ...error }]).toEqual([
      true,
      'lost',
      { tile: 1 },
      { tries: 0 },
    ]);
    expect(error.stack).toBe(stack);
  });
});

test('an Error that an update makes replays exactly, though its stack differs, unless its message does', () => {
  let message = 'full';
  const { rewind, game, frame } = start('track', { error: null });
  frame(() => (game.error = new TypeError(message)));
  expect(rewind.replay().ok).toBe(true);
  message = 'empty';
  expect(rewind.replay().divergence?.path).toBe('game.error.message');
});

test('a replay that makes another pattern diverges', () => {
  const patterns = ['a', 'b'];
  const { rewind, game, frame } = start('track', { filter: null });
  frame(() => (game.filter = new RegExp(patterns.shift()!)));
  expect(rewind.replay().divergence).toMatchObject({ path: 'game.filter', recorded: /a/, actual: /b/ });
});

test('an input keeps them by reference', () => {
  const given = [/a/g, new Error('late')];
  const rewind = createRewind();
  rewind.track('game', {});
  const seen = [];
  rewind.loop((...args) => seen.push(...args))(...given);
  rewind.replay();
  expect(seen.map((value, index) => value === given[index % 2])).toEqual([true, true, true, true]);
});

describe('in a file', () => {
  function createGame() {
    const rewind = createRewind({ names: { LevelError } });
    const game = rewind.track('game', { digit: /\d/y, filter: /old/, errors: [] });
    const tick = rewind.loop(() => {
      game.digit.test('123');
      game.filter = /a\/b\n/gi;
      game.filter.test('A/B\n');
      game.errors.push(new LevelError('deep', { cause: new AggregateError([new URIError('inner')], 'all') }));
    });
    return { rewind, game, tick };
  }

  function record() {
    const { rewind, tick } = createGame();
    tick();
    tick();
    return rewind.save();
  }

  test("they are written into the game's own, or are built anew", () => {
    const { rewind, game } = createGame();
    const { digit, filter } = game;
    rewind.load(record());
    expect([game.digit === digit, digit.lastIndex, game.filter, game.filter.lastIndex]).toEqual([
      true,
      2,
      /a\/b\n/gi,
      4,
    ]);
    const [error] = game.errors;
    expect([error instanceof LevelError, error.message, error.cause.errors[0].name]).toEqual([
      true,
      'deep',
      'URIError',
    ]);
    expect(Object.prototype.toString.call(error)).toBe('[object Error]');
    expect(rewind.replay().ok).toBe(true);
    rewind.seek(0);
    expect([game.filter === filter, warnings]).toEqual([true, []]);
  });

  test('they read as a RegExp and an Error', () => {
    const history = readRecording(record());
    const [digit, error] = ['game.digit', 'game.errors.0'].map((path) => history.get(path, 1)) as [RegExp, Error];
    expect([String(digit), digit.lastIndex, error instanceof RangeError, error.message]).toEqual([
      '/\\d/y',
      1,
      true,
      'deep',
    ]);
  });
});
