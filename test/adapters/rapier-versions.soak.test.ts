import { createRewind } from 'tickback';
import { trackRapier } from 'tickback/adapters/rapier';
import { findMemory } from '../../adapters/rapier/wasm-memory.js';
import { type Rapier, rapierGame } from './games/rapier.js';
import { itRewindsOneRun } from './rewinds-exactly.js';
import { start } from './scenario.js';
import { useWarnings } from './warnings.js';

const takeWarnings = useWarnings();

async function load(name: string): Promise<Rapier> {
  const RAPIER = jest.requireActual<Rapier>(name);
  await RAPIER.init();
  return RAPIER;
}

// While 0.15 to 0.19 are recorded, each frame starts from what a snapshot keeps, so its last bits differ from those of a plain run.
describe.each([
  ['rapier2d-0.12', false],
  ['rapier3d-0.12', false],
  ['rapier2d-0.17', true],
  ['rapier3d-0.15', true],
  ['rapier3d-0.18', true],
  ['rapier3d-0.19', true],
])('%s', (name, recordsMeasure) => {
  let RAPIER: Rapier;
  beforeAll(async () => void (RAPIER = await load(name)));
  itRewindsOneRun((rewind) => rapierGame(RAPIER, rewind), { recordsMeasure });

  it('replays a write from between two ticks, and brings back a world that was freed', () => {
    const { rewind, game, run } = start((rewind) => rapierGame(RAPIER, rewind));
    run(3);
    game.crates.push(game.drop(5, 5));
    const looks = run(6);
    expect(rewind.replay()).toEqual({ ok: true, frames: 9 });
    rewind.resume();
    game.world.free();
    rewind.record();
    for (const frame of [7, 10, 5]) rewind.seek(frame);
    rewind.resume();
    expect(run(4)).toEqual(looks.slice(2));
  });

  /** Many contacts begin and end at once, bodies fall asleep, and a frame has 0, 1 or 2 steps. */
  function pile(rewind) {
    const { world, crates, drop, look } = rapierGame(RAPIER, rewind);
    for (let index = 0; index < 40; index++) crates.push(drop((index % 5) * 0.85 - 6, 1 + index * 0.19));
    const clock = rewind.track('clock', { ticks: 0 });
    function update() {
      for (let steps = ++clock.ticks % 3; steps > 0; steps--) world.step();
      const [origin, at] = [{ x: 0, y: 0, z: 0 }, clock.ticks % 40];
      if (clock.ticks % 7 > 0) return;
      for (const crate of crates) crate.sleep();
      for (const other of [1, 2, 3])
        world.createImpulseJoint(RAPIER.JointData.rope(3, origin, origin), crates[at], crates[at + other], true);
    }
    return { world, update, look };
  }

  it('replays and continues a pile, however many steps a frame has', () => {
    const { rewind, game, run } = start(pile);
    run(4);
    game.world.gravity.y = -40;
    const looks = run(56);
    expect(rewind.replay()).toEqual({ ok: true, frames: 60 });
    for (const frame of [49, 42, 33, 20, 14]) {
      rewind.seek(frame);
      rewind.resume();
      expect(run(60 - frame)).toEqual(looks.slice(frame - 4));
    }
  });

  it('continues a pile that the game records itself', () => {
    const rewind = createRewind();
    const { update, look } = pile(rewind);
    const run = (ticks: number) => Array.from({ length: ticks }, () => (update(), rewind.record(), look()));
    const looks = run(50);
    rewind.seek(27);
    rewind.resume();
    expect(run(22)).toEqual(looks.slice(28));
  });
});

it('warns at a seek that a vehicle is not restored', async () => {
  const RAPIER = await load('rapier3d-0.19');
  const { rewind, game, run } = start((rewind) => rapierGame(RAPIER, rewind));
  game.world.createVehicleController(game.crates[0]);
  run(2);
  expect(takeWarnings()).toEqual([]);
  rewind.seek(1);
  expect(takeWarnings()).toEqual([expect.stringContaining("a vehicle's wheels")]);
});

it('finds with a ray what 0.12 had indexed before the adapter was called', async () => {
  const RAPIER = await load('rapier3d-0.12');
  const world = new RAPIER.World({ x: 0, y: 0, z: 0 });
  const wall = world.createCollider(RAPIER.ColliderDesc.ball(1));
  world.step();
  const rewind = createRewind();
  trackRapier(rewind, 'physics', world);
  rewind.loop(() => [world.removeCollider(wall, true), world.step()])();
  rewind.seek(0);
  expect(world.castRay(new RAPIER.Ray({ x: 0, y: 5, z: 0 }, { x: 0, y: -1, z: 0 }), 9, true).collider).toBe(wall);
});

it("takes a root's options, warns of a part that it does not know, and checks nothing with recording off", async () => {
  const RAPIER = await load('rapier3d-0.19');
  const world = Object.assign(new RAPIER.World({ x: 0, y: 0, z: 0 }), { fluids: { raw: {} } });
  const body = world.createRigidBody(RAPIER.RigidBodyDesc.dynamic().setUserData({ hits: 0, sound: 0 }));
  const rewind = createRewind();
  trackRapier(rewind, 'physics', world, { ignore: ['sound'] });
  rewind.loop(() => void Object.assign(body.userData, { hits: 1, sound: 1 }))();
  rewind.seek(0);
  expect(body.userData).toEqual({ hits: 0, sound: 1 });
  trackRapier(createRewind({ enabled: false }), 'physics', {} as never)();
  expect(takeWarnings()).toEqual([expect.stringMatching(/Rapier 0\.12 to 0\.21.*world\.fluids/)]);
});

it('warns of a later Rapier that has the same parts', async () => {
  const RAPIER = await load('@dimforge/rapier2d-compat');
  const world = new RAPIER.World({ x: 0, y: 0, z: 0 });
  trackRapier(createRewind(), 'physics', world);
  expect(takeWarnings()).toEqual([]);

  // The same module, as if it had been built with a later parry.
  const memory = Buffer.from(findMemory(() => world.takeSnapshot())!());
  memory.write('parry2d-0.99', memory.indexOf('parry2d-0.', 1 << 20));
  trackRapier(createRewind(), 'physics', world);
  expect(takeWarnings()).toEqual([expect.stringMatching(/Rapier 0\.12 to 0\.21.*parry 0\.99/)]);
});
