import { createRewind } from 'tickback';
import { listenToWarnings } from '../timeline/load/games.js';

const warnings = listenToWarnings();

/** The class as each load of its module makes it. */
const loadModule = (thrust) =>
  class Rocket {
    height = 0;
    fly() {
      this.height += thrust;
    }
  };

function launch(way, count) {
  let Rocket = loadModule(1);
  const rewind = createRewind();
  const rockets = rewind[way](
    'rockets',
    Array.from({ length: count }, () => new Rocket()),
  );
  const tick = rewind.loop((drops) => (rockets.forEach((rocket) => rocket.fly()), drops && rockets.shift()));
  tick(false);
  rockets.push(new Rocket());
  for (const drops of [true, false]) tick(drops);
  const reload = () => {
    Rocket = loadModule(10);
    for (const rocket of rockets) Object.setPrototypeOf(rocket, Rocket.prototype);
  };
  return { rewind, rockets, tick, reload, heights: () => [rockets[0].height, rockets.at(-1).height] };
}

describe.each([
  ['track', 2],
  ['proxy', 2],
  ['track', 2500],
])('after a hot reload under %s, with %i objects,', (way, count) => {
  test.each(['live', 'paused in the past'])('while %s, a replay without comparing runs the new methods', (when) => {
    const { rewind, reload, heights, tick } = launch(way, count);
    if (when !== 'live') rewind.seek(2);
    reload();
    expect(rewind.replay({ compare: false })).toMatchObject({ ok: true, frames: 3 });
    expect(heights()).toEqual([30, 20]);
    rewind.resume();
    tick(false);
    expect(heights()).toEqual([40, 30]);
  });

  test('a seek and a comparing replay give the recorded class, and say so once', () => {
    const { rewind, reload, heights } = launch(way, count);
    reload();
    rewind.seek(1);
    expect([rewind.replay().ok, heights()]).toEqual([true, [3, 2]]);
    expect(warnings()).toMatch(/^tickback: The class Rocket has been replaced[^\n]*compare: false[^\n]*$/);
  });
});

test('a change to a class of another name is play, and is replayed as it was', () => {
  class Egg {}
  class Hen {}
  const rewind = createRewind();
  const bird = rewind.track('bird', new Egg());
  const seen = [];
  const tick = rewind.loop(() => (seen.push(bird.constructor), Object.setPrototypeOf(bird, Hen.prototype)));
  tick();
  rewind.replay({ compare: false });
  expect([seen, warnings()]).toEqual([[Egg, Egg], '']);
});
