import RAPIER_2D from '@dimforge/rapier2d-compat';
import RAPIER_3D from '@dimforge/rapier3d-compat';
import { createRewind } from 'tickback';
import { trackRapier } from 'tickback/adapters/rapier';
import { type Rapier, rapierGame } from './games/rapier.js';
import { itRewindsExactly } from './rewinds-exactly.js';
import { start } from './scenario.js';
import { useWarnings } from './warnings.js';

useWarnings();

describe.each([
  ['2d', RAPIER_2D as unknown as Rapier],
  ['3d', RAPIER_3D],
])('Rapier %s', (dimension, RAPIER) => {
  const setup = (rewind) => rapierGame(RAPIER, rewind);
  beforeAll(() => RAPIER.init());

  itRewindsExactly(setup);

  it('keeps a row for each body, to read and graph', () => {
    const { rewind, game, tick } = start(setup);
    const body = game.crates[1];
    const heights = [body.translation().y];
    for (let frame = 1; frame <= 30; frame++) {
      tick();
      heights.push(body.isValid() ? body.translation().y : undefined);
    }
    expect(heights[30]).toBeUndefined();
    expect(rewind.history.series('physics.bodies.1.y')).toEqual(heights);
    expect(Object.keys(rewind.history.get('physics.bodies.0')).join(' ')).toBe(
      dimension === '2d'
        ? 'x y angle vx vy spin sleeping userData'
        : 'x y z qx qy qz qw vx vy vz wx wy wz sleeping userData',
    );
  });

  it('replays an impulse and a spawn that came between two ticks', () => {
    const { rewind, game, run } = start(setup);
    run(5);
    game.crates[3].applyImpulse({ x: 3, y: 3, z: 0 }, true);
    game.crates.push(game.drop(5, 5));
    run(40);
    expect(rewind.replay()).toEqual({ ok: true, frames: 45 });
  });

  it('brings back a world that was freed', () => {
    const { rewind, game, run } = start(setup);
    const looks = run(20);
    game.world.free();
    rewind.record();
    for (const frame of [15, 21, 5]) rewind.seek(frame);
    rewind.resume();
    expect(run(15)).toEqual(looks.slice(5));
  });

  it('brings back a character controller that was removed', () => {
    const { rewind, game, run } = start(setup);
    const controller = game.world.createCharacterController(0.25);
    run(3);
    game.world.removeCharacterController(controller);
    run(3);
    rewind.seek(2);
    controller.computeColliderMovement(game.crates[11].collider(0), { x: 0, y: 0.5, z: 0 });
    expect([controller.offset(), controller.computedMovement().y]).toEqual([0.25, 0.5]);
  });

  it('frees both of its names', () => {
    const { rewind, game } = start(setup);
    game.untrack();
    expect(() => trackRapier(rewind, 'physics', game.world)).not.toThrow();
  });

  it('adds nothing if its second name is taken', () => {
    const rewind = createRewind();
    rewind.track('physicsSnapshot', {});
    expect(() => trackRapier(rewind, 'physics', new RAPIER.World({ x: 0, y: 0, z: 0 }))).toThrow('already a root');
    expect(() => rewind.track('physics', {})).not.toThrow();
  });

  it('refuses what is no world, and a world with other insides', () => {
    expect(() => trackRapier(createRewind(), 'physics', RAPIER as never)).toThrow('a Rapier World');
    const world = new RAPIER.World({ x: 0, y: 0, z: 0 });
    delete world.islands.raw;
    expect(() => trackRapier(createRewind(), 'physics', world)).toThrow(/world\.islands\.raw.*Rapier 0\.12 to 0\.21/);
  });
});
