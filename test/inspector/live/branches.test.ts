import { createRewind, readRecording } from 'tickback';
import { inspectRewind } from '../../../lib/inspector/live/inspect-rewind.js';
import { internalsOf } from '../../../lib/rewind/internals.js';

function start(options) {
  const rewind = createRewind(options);
  const game = rewind.track('game', { time: 0, shots: [] });
  const tick = rewind.loop((speed) => {
    if (++game.time % 2 === 0) game.shots.push({ x: 0 });
    if (game.shots.length > 3) game.shots.shift();
    for (const shot of game.shots) shot.x += speed;
  });
  const run = (ticks, speed = 1) => Array.from({ length: ticks }, () => tick(speed));
  return { rewind, game, run, inspector: inspectRewind(rewind, 'test') };
}

test.each([1, 8])(
  'two runs part where their values do, though each spawned its own objects (stateEvery: %i)',
  async (stateEvery) => {
    const { rewind, run, inspector } = start({ stateEvery });
    run(40);
    rewind.seek(10);
    rewind.resume();
    run(15);
    expect(await inspector.partsAt({ branch: 1 })).toBe(null);
    run(5, 2);
    expect(await inspector.partsAt({ branch: 1 })).toBe(26);
    const { rows } = await inspector.diff({ branch: 1, before: 26, after: 26, from: 0, to: 9 });
    expect(rows.map(({ path, before, after }) => `${path} ${before.text} ${after.text}`).sort()).toEqual([
      'game.shots.0.x 5 6',
      'game.shots.1.x 3 4',
      'game.shots.2.x 1 2',
    ]);
    inspector.dispose();
  },
);

test('a recording, whose ids mean other objects, is compared by its values', async () => {
  const other = start();
  other.game.shots = [{ x: 9 }, { x: 8 }];
  other.rewind.track('gone', { a: {}, b: {} });
  other.run(1);
  other.game.shots.length = other.game.time = 0;
  other.rewind.untrack('gone');
  other.run(20);
  const { rewind, game, run, inspector } = start();
  run(1);
  game.time = 0;
  run(10);
  run(10, 2);
  const { id } = internalsOf(rewind, 'test').branches.add(readRecording(other.rewind.save()));
  const totalAt = async (frame) =>
    (await inspector.diff({ branch: id, before: frame, after: frame, from: 0, to: 9 })).total;
  expect([await totalAt(11), await totalAt(12)]).toEqual([0, 3]);
  inspector.dispose();
});

test('Find takes the root that has a short path by its exact name', async () => {
  const { rewind, run, inspector } = start();
  rewind.track('files', { Time: 0 });
  run(4);
  expect((await inspector.find({ condition: 'time > 1', direction: 1 })).frame).toBe(2);
  inspector.dispose();
});
