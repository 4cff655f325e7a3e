import { createRewind, readRecording } from 'tickback';
import { createRewind as createOff } from 'tickback/off';
import { inspectWorld } from '../../lib/inspector/world/inspect-world.js';
import { collectWarnings } from '../base/refusals.js';

const warnings = collectWarnings();

function play(draw, frames = 3, options = {}, state = {}) {
  const rewind = createRewind(options);
  const game = rewind.track('game', { time: 0, ...state });
  const tick = rewind.loop(() => draw(rewind, ++game.time));
  for (let count = 0; count < frames; count++) tick();
  return { rewind, tick };
}

async function drawnIn(history, frame) {
  const { layers } = await inspectWorld({ source: () => history.source }).bodies({ frame });
  return Object.fromEntries(layers.filter(({ isDebug }) => isDebug).map(({ name, bodies }) => [name, bodies]));
}

const dot = (x) => ({ type: 'point', at: [x, 0] }) as const;

test('every kind of shape is stored with its frame, and read from a file', async () => {
  const { rewind } = play((rewind, time) => {
    rewind.draw('a', { type: 'ray', from: { x: time, y: 1 }, to: Float32Array.of(2, 3, 4), color: 'red' });
    rewind.draw('b', [
      { type: 'box', at: [1, 2], size: { x: 3, y: 4 }, angle: 0.5, path: 'game' },
      { type: 'sphere', at: [1, 2, 3], radius: time },
    ]);
    rewind.draw('a', () => ({ type: 'line', points: [[0, 0], { x: 1, y: time }] }));
    rewind.draw('a', { type: 'label', at: [5, 6], label: `tick ${time}` });
  });
  expect(await drawnIn(readRecording(rewind.save()), 2)).toEqual({
    a: [
      { type: 'ray', from: [2, 1], to: [2, 3, 4], color: 'red' },
      {
        type: 'line',
        points: [
          [0, 0],
          [1, 2],
        ],
      },
      { type: 'label', at: [5, 6], label: 'tick 2' },
    ],
    b: [
      { type: 'box', at: [1, 2], size: [3, 4], angle: 0.5, path: 'game' },
      { type: 'sphere', at: [1, 2, 3], radius: 2 },
    ],
  });
});

test.each([0, 30_000])('a frame has only what was drawn in it, among %i objects', async (size) => {
  const counts = [0, 0, 3, 1, 0, 2];
  const draw = (rewind, time) =>
    Array.from({ length: counts[time] }, (_, index) => rewind.draw('a', dot(time + index)));
  const { rewind } = play(draw, 5, {}, { crowd: Array.from({ length: size }, (_, id) => ({ id })) });
  const drawn = await Promise.all(counts.map((_, frame) => drawnIn(rewind.history, frame)));
  expect(drawn).toEqual([{}, {}, { a: [2, 3, 4].map(dot) }, { a: [dot(3)] }, {}, { a: [5, 6].map(dot) }]);
});

test('shapes change no replay, are not drawn twice by one, and go on after a resume and a load', async () => {
  const draw = (rewind, time) => rewind.draw('a', dot(time));
  const { rewind, tick } = play(draw);
  expect(rewind.replay()).toMatchObject({ ok: true, exact: true });
  rewind.why('game.time');
  rewind.seek(1);
  rewind.draw('a', dot(99));
  rewind.resume();
  tick();
  expect(await drawnIn(rewind.history, 2)).toEqual({ a: [dot(2)] });

  const fresh = play(() => undefined, 0);
  fresh.rewind.load(rewind.save());
  fresh.rewind.resume();
  fresh.tick();
  expect([await drawnIn(fresh.rewind.history, 2), await drawnIn(fresh.rewind.history, 3)]).toEqual([
    { a: [dot(2)] },
    {},
  ]);
  expect(warnings).toEqual([]);
});

test('nothing is computed for a layer that is off, or a rewind that is', async () => {
  const compute = jest.fn(() => dot(1));
  const { rewind } = play((rewind) => {
    rewind.enableLayers('ai.', false);
    rewind.draw('ai.sight', compute);
    rewind.draw('hits', dot(1));
  });
  for (const off of [createOff(), createRewind({ enabled: false })]) {
    off.draw('a', compute);
    off.enableLayers('a', true);
    off.setProjection((point) => point)();
  }
  expect([compute.mock.calls, Object.keys(await drawnIn(rewind.history, 3))]).toEqual([[], ['hits']]);
});

test.each<[unknown, string]>([
  [{ type: 'cone' }, 'type is "cone". Use point, sphere, box, line, ray or label'],
  [undefined, 'type is undefined'],
  [{ type: 'point', at: { x: '1', y: 2 } }, "A shape's at is"],
  [{ type: 'sphere', at: [0, 0] }, 'radius is undefined'],
  [{ type: 'line', points: 3 }, 'points is 3'],
])('%j is refused, and the frame keeps its other shapes', async (shape, message) => {
  const { rewind } = play((rewind, time) => {
    rewind.draw('a', dot(time));
    expect(() => rewind.draw('a', shape)).toThrow(message);
  });
  expect(await drawnIn(rewind.history, 3)).toEqual({ a: [dot(3)] });
});

test('a shape at NaN is named, and a layer keeps 20,000', async () => {
  const { rewind } = play((rewind) => {
    rewind.draw('lost', dot(NaN));
    rewind.draw(
      'many',
      Array.from({ length: 20_001 }, () => dot(0)),
    );
  }, 1);
  const { layers } = await inspectWorld({ source: () => rewind.history.source }).bodies({ frame: 1 });
  expect(layers.map(({ bodies, problem }) => [bodies.length, problem])).toEqual([
    [0, expect.stringContaining('not a finite number')],
    [20_000, undefined],
  ]);
  expect([warnings, rewind.history.find('NaN')]).toEqual([[expect.stringContaining('first 20000 shapes')], undefined]);
});
