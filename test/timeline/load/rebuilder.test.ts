import { gameOf, listenToWarnings } from './games.js';

const warnings = listenToWarnings();

/** Each frame has new objects. Some live on, tied to others by a shared buffer or by being frozen. */
function start(options) {
  const always = (game) => {
    const time = ++game.time;
    game.sparks = Array.from({ length: 20 + (time % 7) }, (_, x) => ({ x, time }));
    if (time % 40 === 1) game.buffer = new ArrayBuffer(4);
    if (time % 3 === 1 || time % 40 === 1) game.view = new Uint32Array(game.buffer);
    if (time % 5 === 1) game.box = Object.freeze({ inside: { time } });
    game.view[0] = game.box.inside.time = time;
  };
  return gameOf({ time: 0 }, { always }, options);
}

test('every frame is exact though rebuilt objects are forgotten, and those that play went on with are kept', () => {
  const tester = start();
  tester.idle(150);
  const { rewind, game } = start({ maxBytes: 60_000 });
  rewind.load(tester.rewind.save());
  const sparksAt = (frame) => (rewind.seek(frame), game.sparks);
  const visitAll = () => {
    for (let count = 0; count < 400; count++) {
      const frame = 1 + ((count * (count < 200 ? 1 : 37)) % rewind.history.last);
      rewind.seek(frame);
      expect([game.view[0], game.box.inside.time, game.view.buffer === game.buffer]).toEqual([frame, frame, true]);
    }
  };
  const early = sparksAt(2);
  visitAll();
  expect(sparksAt(2)).not.toBe(early);

  const resumedWith = sparksAt(100);
  rewind.resume();
  visitAll();
  expect([sparksAt(100) === resumedWith, warnings()]).toEqual([true, '']);
});
