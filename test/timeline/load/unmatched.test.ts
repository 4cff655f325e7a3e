import { errorOf } from '../../recording/file/runs.js';
import { gameOf } from './games.js';

class Wisp {}
class Golem {}
function patrol() {}
const mark = Symbol('mark');

function fileWith(spawn, ticks = 1) {
  const { rewind, play } = gameOf({ things: [] }, { spawn: ({ things }) => things.push(...spawn()) });
  play(...Array(ticks).fill('spawn'));
  return rewind.save();
}

const linesOf = (bytes) =>
  errorOf(() => gameOf({ things: [] }).rewind.load(bytes))
    .message.split('\n')
    .slice(1);

test('UNMATCHED has one line for each cause, with a count, examples and its own remedy', () => {
  const bytes = fileWith(
    () => [
      new Wisp(),
      new Golem(),
      () => {},
      {
        get x() {
          return 1;
        },
      },
    ],
    40,
  );
  expect(linesOf(bytes)).toEqual([
    expect.stringMatching(
      /^ {2}game\.things\.0: the class Wisp .* \(frame 1\)\. 2 in all, also at game\.things\.1 \(the class Golem\)\. List the class in the names option/,
    ),
    expect.stringMatching(
      /^ {2}game\.things\.2: function .*closure.* 40 in all, also at game\.things\.6, \S+, \S+ and 36 more\. Keep its variables in fields/,
    ),
    expect.stringMatching(/^ {2}game\.things\.3\.x: getter .* 40 in all.* Define it in a class/),
  ]);
});

test('the names option mends it for the file at hand, as the remedy says', () => {
  const bytes = fileWith(() => [new Wisp(), patrol, mark]);
  expect(linesOf(bytes)).toEqual(
    ['class', 'function', 'symbol'].map((what) => expect.stringContaining(`List the ${what} in the names`)),
  );
  const { rewind, game } = gameOf({ things: [] }, {}, { names: { Wisp, patrol, mark } });
  rewind.load(bytes);
  expect(game.things).toStrictEqual([new Wisp(), patrol, mark]);
});

test('a name that only the recorded game gave is asked for', () => {
  const tester = gameOf({ things: [patrol] }, {}, { names: { guardDuty: patrol } });
  tester.idle(1);
  expect(linesOf(tester.rewind.save())).toEqual([
    expect.stringMatching(/function guardDuty .* Add that name to the names option/),
  ]);
});

test('a function that was an argument first, and came into the state later, is reported', () => {
  const start = () => {
    const { rewind, game } = gameOf({ things: [] });
    return { rewind, tick: rewind.loop((callback, keeps) => keeps && game.things.push(callback)) };
  };
  const tester = start();
  for (const keeps of [false, true]) tester.tick(patrol, keeps);
  expect(() => start().rewind.load(tester.rewind.save())).toThrow(/game\.things\.0: function patrol/);
});

test("a page's timer is described in the user's terms, with no path through tickback's own root", () => {
  const start = (timers) => {
    const game = gameOf({});
    game.rewind.track('tickback', { timers: new Map(timers.map((callback, id) => [id, { callback }])) });
    return game;
  };
  const tester = start([patrol, () => {}]);
  tester.idle(1);
  const { message } = errorOf(() => start([]).rewind.load(tester.rewind.save()));
  expect(message).toMatch(/:\n {2}The page: function patrol was waiting for a timer[^\n]* 2 in all[^\n]*$/);
  expect(message).not.toMatch(/tickback\.|ignore/);
});
