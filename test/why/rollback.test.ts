import { start } from '../capture/ways-in.js';
import { startCounter } from '../timeline/counter.js';

test('why does not move the generator, log anything or tell subscribers', () => {
  const [asked, control] = [true, false].map((asks) => {
    const { rewind, history, game, run } = startCounter('loop', { seed: 1 });
    const events = [];
    rewind.frame$.subscribe((event) => events.push(event));
    rewind.loop(() => rewind.log('drew', (game.n = rewind.random())));
    run(3);
    if (asks) rewind.why('game.n', 1);
    return [run(2), history.logs(), events];
  });
  expect(asked).toEqual(control);
});

test('why on a tick that paused the game does not pause it again', () => {
  const { rewind, game, run } = startCounter();
  rewind.loop(() => ++game.n === 1 && rewind.pause());
  run(1);
  rewind.resume();
  rewind.why('game.n');
  expect(run(2)).toEqual([2, 3]);
});

test('why leaves the result of a replay in the game, for resume to keep', () => {
  const { rewind, history, game, run } = startCounter();
  run(3);
  rewind.loop(() => (game.n += 10));
  rewind.replay({ compare: false });
  rewind.why('game.n');
  rewind.resume();
  expect([run(1), history.series('game.n')]).toEqual([[40], [0, 10, 20, 30, 40]]);
});

test('why does not disturb roots that the tick added and removed', () => {
  const { rewind, history, game, run } = startCounter();
  rewind.track('menu', { open: true });
  rewind.loop(() => ++game.n === 1 && (rewind.untrack('menu'), rewind.track('level', { age: 0 })));
  run(2);
  rewind.track('menu', { open: false });
  rewind.why('game.n', 1);
  run(1);
  rewind.seek(2);
  rewind.resume();
  run(1);
  expect(history.get('*')).toEqual([{ n: 3, note: '' }, { age: 0 }, { open: false }]);
});

test('the trap does not change what the update sees', () => {
  const { rewind, game, frame } = start('track', { pos: { x: 1 }, list: [1] });
  const seen = [];
  frame(() => {
    seen.push([JSON.stringify(game), Object.keys(game.list), { ...game.pos }, 'z' in game.pos]);
    game.list.push((game.pos['z'] = game.pos.x++));
  });
  ['game.pos.x', 'game.list.1'].forEach((path) => rewind.why(path));
  expect(seen).toEqual(Array(3).fill(seen[0]));
});

test.each([
  ['a symbol key', (rock) => (rock[Symbol.for('mark')] = 1)],
  ['a hidden key', (rock) => Object.defineProperty(rock, 'mark', { value: 1, configurable: true })],
  ['a hidden field', (rock) => Object.defineProperty(rock, 'id', { enumerable: false })],
  ['a read-only field', (rock) => Object.defineProperty(rock, 'id', { writable: false })],
])('in a large state, why takes back %s that the tick makes only when it runs again', (_, mark) => {
  const { rewind, game, frame } = start('track', { n: 0, rocks: Array.from({ length: 3000 }, (_, id) => ({ id })) });
  const expected = Object.getOwnPropertyDescriptors(game.rocks[7]);
  let marks = 0;
  frame(() => {
    game.n++;
    if (rewind.replaying) marks += Number(Boolean(mark(game.rocks[7])));
  });
  rewind.why('game.n');
  expect([marks, Object.getOwnPropertyDescriptors(game.rocks[7])]).toEqual([1, expected]);
});
