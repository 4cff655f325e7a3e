import { createRewind } from 'tickback';
import { load } from '../rewrite/load.js';

test('variables, closures and #private fields are listed with their lines', () => {
  const game = load(
    'purse.js',
    `let score = 0;
    class Purse { #coins = 0; earn() { this.#coins += 2; } }
    const counter = (n) => () => n++;
    const purse = new Purse(), next = counter(5), hero = { x: 0 };
    exports.step = () => {
      score = 0 / 0;
      purse.earn();
      hero.x = next() + score;
      score = 0;
    };`,
  );
  const rewind = createRewind();
  rewind.loop(game.step)();
  const lineOf = ({ stack }) => Number(/purse\.js:(\d+)/.exec(stack)[1]);
  expect(rewind.writes().map((write) => [write.path, write.before, write.after, lineOf(write)])).toEqual([
    ['files.purse.score', 0, NaN, 6],
    ['files.purse.purse.#coins', 0, 2, 2],
    ['files.purse.next.#scope.n', 5, 6, 3],
    ['files.purse.hero.x', 0, NaN, 8],
    ['files.purse.score', NaN, 0, 9],
  ]);
  expect(rewind.why('files.purse.hero.x').firstNaN).toMatchObject({ path: 'files.purse.score', after: NaN });
});
