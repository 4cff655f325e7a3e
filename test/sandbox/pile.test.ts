import { createRewind } from 'tickback';
import { createPoker } from '../../sandbox/pile/bot.js';
import { createPile } from '../../sandbox/pile/simulation.js';

test('a poked pile restores, and runs on bit for bit with the same body ids', () => {
  const rewind = createRewind({ seed: 1 });
  const { scene, tick } = createPile(rewind);
  const bodies = () =>
    scene.engine.world.bodies.map(({ id, position, velocity, angle }) => ({
      id,
      ...position,
      angle,
      velocity: { ...velocity },
    }));
  const pokes = Array.from({ length: 600 }, createPoker(2));
  const frames = [bodies(), ...pokes.map((poked) => (tick(poked), bodies()))];

  const [idsBefore, idsAfter] = [frames[50], frames[600]].map((frame) => frame.map(({ id }) => id));
  expect(idsAfter).not.toEqual(expect.arrayContaining(idsBefore));
  expect(idsBefore).not.toEqual(expect.arrayContaining(idsAfter));

  for (const frame of [0, 599, 300, 50]) {
    rewind.seek(frame);
    expect(bodies()).toEqual(frames[frame]);
  }
  rewind.resume();
  for (let frame = 51; frame <= 600; frame++) {
    tick(pokes[frame - 1]);
    expect(bodies()).toEqual(frames[frame]);
  }
});
