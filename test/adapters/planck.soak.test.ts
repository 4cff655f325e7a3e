import { readFileSync } from 'node:fs';
import * as planck from 'planck';
import { createRewind } from 'tickback';
import { trackPlanck } from 'tickback/adapters/planck';
import { planckGame } from './games/planck.js';
import { ownCopyOf } from './own-copy.js';
import { itRewindsExactly, itRewindsOneRun } from './rewinds-exactly.js';
import { start } from './scenario.js';
import { useWarnings } from './warnings.js';

const unrecorded = (copy = planck) => start((rewind) => planckGame(rewind, copy), createRewind({ enabled: false }));

const takeWarnings = useWarnings();

describe.each(['planck-1.0', 'planck-1.5'])('%s', (name) => {
  itRewindsOneRun((rewind) => planckGame(rewind, jest.requireActual(name)));
});

itRewindsExactly(planckGame);

it("takes a root's options", () => {
  const [rewind, world] = [createRewind(), new planck.World()];
  const body = world.createDynamicBody({ userData: 'old', linearVelocity: { x: 1, y: 0 } });
  trackPlanck(rewind, 'physics', world, { ignore: ['m_userData'] });
  rewind.loop(() => [body.setUserData('new'), world.step(1)])();
  rewind.seek(0);
  expect([body.getUserData(), body.getPosition().x]).toEqual(['new', 0]);
});

it('leaves a second world alone, and runs as a planck does that was never recorded', () => {
  const expected = unrecorded(ownCopyOf('planck')).run(120);
  const first = start(planckGame);
  const second = unrecorded();
  const looks = [];
  for (let round = 0; round < 12; round++) {
    first.run(25);
    looks.push(...second.run(10));
    first.rewind.step(-15);
    first.rewind.resume();
  }
  expect(looks).toEqual(expected);
  expect(first.game.look()).toEqual(expected[119]);
});

it('lists the bodies in the order of their making', () => {
  const { rewind, game, run } = start(planckGame);
  const heights = run(25).map(({ crates }) => crates[2].y);
  expect(rewind.history.series('physics.bodies.3.m_xf.p.y', { from: 1 })).toEqual(heights);
  expect(rewind.history.get('physics.bodies.*.m_type')).toHaveLength(game.world.getBodyCount());
});

it('replays a spawn and a despawn that came between two ticks', () => {
  const { rewind, game, run } = start(planckGame);
  run(40);
  game.crates.push(game.drop(1, 3));
  game.world.destroyBody(game.crates.shift());
  run(30);
  expect(rewind.replay()).toEqual({ ok: true, frames: 70 });
});

// The file was saved by the first release, which recorded each contact's working space. Do not save it again.
it('replays a file of format 1, and plays on from it', () => {
  const { rewind, run } = start(planckGame);
  rewind.load(readFileSync('test/adapters/golden/planck-format-1.tickback'));
  expect(takeWarnings()).toEqual([expect.stringContaining('begin-contact')]);
  expect(rewind.history.get('physics.world.m_contactList.v_points')).toHaveLength(2);
  expect(rewind.replay()).toEqual({ ok: true, frames: 50 });
  rewind.seek(30);
  rewind.resume();
  expect(run(60)).toEqual(unrecorded().run(90).slice(30));
});

it("gives a contact that had ended the solver's impulses again", () => {
  function play(isRewound: boolean) {
    const { rewind, game, run } = start(planckGame);
    const impulses = [];
    game.world.on('post-solve', (_, { normalImpulses }) => impulses.push([...normalImpulses]));
    run(isRewound ? 100 : 40);
    if (isRewound) rewind.seek(40);
    rewind.resume();
    impulses.length = 0;
    run(20);
    return impulses;
  }
  const expected = play(false);
  expect(expected.length).toBeGreaterThan(20);
  expect(play(true)).toEqual(expected);
});

it('replays a contact that began between two updates, and has ended since', () => {
  const rewind = createRewind();
  const world = new planck.World({ x: 0, y: -10 });
  world.createBody().createFixture(new planck.Box(20, 1));
  trackPlanck(rewind, 'physics', world);
  const tick = rewind.loop(() => world.step(1 / 60));
  tick();
  const crate = world.createDynamicBody({ x: 0, y: 1.5 });
  crate.createFixture(new planck.Box(0.5, 0.5), { density: 1 });
  world.step(1 / 60);
  tick();
  world.destroyBody(crate);
  tick();
  expect(rewind.replay()).toEqual({ ok: true, frames: 3 });
});

it("rewinds a world of the game's own copy, and asks for that copy", () => {
  const copy = ownCopyOf<typeof planck>('planck');
  const { rewind, game, run } = start((rewind) => planckGame(rewind, copy));
  run(65);
  expect(rewind.replay({ from: 25 })).toEqual({ ok: true, frames: 40 });
  expect(() => trackPlanck(createRewind(), 'physics', game.world)).toThrow('as the fourth argument');
});

it('does not touch planck while recording is off', () => {
  const copy = ownCopyOf<typeof planck>('planck');
  const { release } = new copy.World().m_broadPhase.m_tree.stackPool;
  const { game, run } = unrecorded(copy);
  run(5);
  expect(game.world.m_broadPhase.m_tree.stackPool.release).toBe(release);
});

it('refuses what is no world, and a world with other insides', () => {
  expect(() => trackPlanck(createRewind(), 'physics', {} as never)).toThrow('Pass a planck World');
  const world = new planck.World();
  delete world.m_broadPhase.m_tree.stackPool;
  expect(() => trackPlanck(createRewind(), 'physics', world)).toThrow(/stackPool.*planck 1\.0 to 1\.5/);
});
