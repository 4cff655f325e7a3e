import { createRewind } from 'tickback';
import { trackRapier } from 'tickback/adapters/rapier';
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

// While 0.19 is recorded, each step starts from what a snapshot keeps, so its last bits differ from those of a plain run.
describe.each([
  ['rapier2d-0.12', false],
  ['rapier3d-0.12', false],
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
});

it('warns once that 0.18 does not repeat itself, and shows its frames exactly', async () => {
  const RAPIER = await load('rapier3d-0.18');
  const { rewind, game, run } = start((rewind) => rapierGame(RAPIER, rewind));
  const looks = run(40);
  for (const frame of [31, 1, 40, 14]) {
    rewind.seek(frame);
    expect(game.look()).toEqual(looks[frame - 1]);
  }
  expect(takeWarnings()).toEqual([expect.stringContaining('Rapier 0.15 to 0.18')]);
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
