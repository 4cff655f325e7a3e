import Matter from 'matter-js';
import { createRewind } from 'tickback';
import { trackMatter } from 'tickback/adapters/matter';
import { matterGame } from './games/matter.js';
import { ownCopyOf } from './own-copy.js';
import { itRewindsExactly, itRewindsOneRun } from './rewinds-exactly.js';
import { start } from './scenario.js';
import { useWarnings } from './warnings.js';

const takeWarnings = useWarnings();

describe.each(['matter-js-0.14', 'matter-js-0.18'])('%s', (name) => {
  itRewindsOneRun((rewind) => matterGame(rewind, jest.requireActual(name)));
});

itRewindsExactly(matterGame);

it("takes a root's options, with or without the library before them", () => {
  for (const library of [[], [undefined], [Matter]] as []) {
    const [rewind, engine] = [createRewind(), Matter.Engine.create()];
    trackMatter(rewind, 'physics', engine, ...(library as []), { ignore: ['gravity'] });
    rewind.loop(() => Matter.Engine.update(engine, 10 * ++engine.gravity.x))();
    rewind.seek(0);
    expect([engine.gravity.x, engine.timing.timestamp]).toEqual([1, 0]);
  }
});

it('tries an untested version with one warning, and checks nothing with recording off', () => {
  const copy = Object.assign(ownCopyOf<typeof Matter>('matter-js'), { version: '0.21.0' });
  trackMatter(createRewind({ enabled: false }), 'physics', {} as never, copy)();
  trackMatter(createRewind(), 'physics', copy.Engine.create(), copy);
  expect(takeWarnings()).toEqual([expect.stringContaining('matter-js 0.14 to 0.20')]);
});

it('records a body that falls asleep and is woken', () => {
  const { rewind, run } = start(matterGame);
  run(90);
  const changes = rewind.history.changes('physics.world.bodies.1.isSleeping');
  expect(changes.map(({ after }) => after)).toEqual([true, false]);
  expect(changes[1].frame).toBe(85);
});

it('replays a spawn that came between two ticks, with its id', () => {
  const { rewind, game, run } = start(matterGame);
  run(5);
  Matter.Composite.add(game.engine.world, Matter.Bodies.circle(30, 0, 20));
  run(30);
  expect(rewind.replay()).toEqual({ ok: true, frames: 35 });
});

it("rewinds the counters of the game's own copy, and asks for that copy", () => {
  const copy = ownCopyOf<typeof Matter>('matter-js');
  const { rewind, game, run } = start((rewind) => matterGame(rewind, copy));
  run(35);
  expect(rewind.replay()).toEqual({ ok: true, frames: 35 });
  Matter.Common._nextId = 0;
  expect(() => trackMatter(createRewind(), 'physics', game.engine)).toThrow('as the fourth argument');
});

it('frees both of its names', () => {
  const { rewind, game } = start(matterGame);
  game.untrack();
  expect(() => trackMatter(rewind, 'physics', game.engine)).not.toThrow();
});

it('adds nothing if its second name is taken', () => {
  const rewind = createRewind();
  rewind.track('physicsCounters', {});
  expect(() => trackMatter(rewind, 'physics', Matter.Engine.create())).toThrow('already a root');
  expect(() => rewind.track('physics', {})).not.toThrow();
});

it('refuses what is no engine, and a library with other insides', () => {
  const engine = Matter.Engine.create();
  expect(() => trackMatter(createRewind(), 'physics', engine.world as never)).toThrow('Pass a Matter engine');
  const copy = ownCopyOf<typeof Matter>('matter-js');
  delete copy.Common._seed;
  expect(() => trackMatter(createRewind(), 'physics', engine, copy)).toThrow(/Common\._seed.*matter-js 0\.14 to 0\.20/);
});
