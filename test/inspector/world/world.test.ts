import Matter from 'matter-js';
import { createRewind } from 'tickback';
import { inspectWorld } from '../../../lib/inspector/world/inspect-world.js';
import { createMatch } from '../../../sandbox/arena/match.js';

function worldOf(state, update = () => {}, options = {}) {
  const rewind = createRewind({ tickRate: 15 });
  rewind.track('game', state);
  const tick = rewind.loop(update);
  for (let count = 0; count < 4; count++) tick();
  return inspectWorld({ source: () => rewind.history.source }, options);
}

const placesIn = async (world, frame = 4) =>
  Object.fromEntries(
    (await world.bodies({ frame })).layers.flatMap(({ bodies }) => bodies.map(({ path, at }) => [path, at])),
  );

it('finds whatever has a position, and no other vector', async () => {
  const world = worldOf({
    hero: { pos: { x: 1, y: 2 }, vel: { x: 9, y: 9 }, target: { x: 8, y: 8 } },
    gravity: { x: 0, y: 10 },
    coins: [{ x: 3, y: 4 }],
    ships: new Map([['a', { transform: { position: Float32Array.of(5, 6, 7) } }]]),
    Position: { x: [0, 8], y: [0, 9] },
    Velocity: { x: [1], y: [1] },
    crate: Matter.Bodies.rectangle(10, 20, 4, 4),
  });
  expect(await placesIn(world)).toEqual({
    'game.hero': [1, 2],
    'game.coins.0': [3, 4],
    'game.ships.a': [5, 6, 7],
    'game.Position.x.1': [8, 9],
    'game.crate': [10, 20],
  });
});

it('draws only the live entities of a bitecs world, with their trails', async () => {
  const { arena, rewind, tick } = createMatch(1);
  for (let count = 0; count < 20; count++) tick();
  const world = inspectWorld({ source: () => rewind.history.source });
  expect(Object.keys(await placesIn(world, 0))).toEqual([1, 2, 3, 4, 5, 6].map((row) => `ecs.Position.x.${row}`));
  const { points } = await world.trail({ layer: 'ecs.Position', key: 'ecs.Position.x.2', frame: 20 });
  expect(points.at(-3)).toBeCloseTo(arena.components.Position.x[2], 2);
});

it('follows a trail through a list that is reordered', async () => {
  const state = { orcs: [0, 100].map((x) => ({ pos: { x, y: 0 } })) };
  const world = worldOf(state, () => state.orcs.reverse().forEach(({ pos }) => pos.y++));
  const [{ name, bodies }] = (await world.bodies({ frame: 0 })).layers;
  const { frames, points } = await world.trail({ layer: name, key: bodies[1].key, frame: 2 });
  expect([frames, points]).toEqual([[0, 1, 2, 3, 4], frames.flatMap((frame) => [100, frame, 0])]);
});

it("draws the game's layers from the frame shown, and names what it cannot draw", async () => {
  const state = { x: 0 };
  const layers = {
    walls: [
      {
        type: 'line',
        points: [
          [0, 0],
          [1, 1],
        ],
      },
    ],
    ball: (get) => [{ type: 'sphere', at: [get('game.x'), 0], radius: 1, path: 'game' }],
    lost: () => [{ type: 'point', at: [NaN, 0], path: 'game.x' }],
    misspelt: (get) => get('game.y'),
    odd: () => [{ type: 'cone', at: [0, 0] }],
  };
  const world = worldOf(state, () => void state.x++, { layers });
  expect((await world.scenery({})).layers).toMatchObject([{ name: 'walls', bodies: layers.walls }]);
  expect((await world.bodies({ frame: 2 })).layers).toMatchObject([
    { name: 'ball', bodies: [{ at: [2, 0] }] },
    { bodies: [], problem: expect.stringContaining('game.x has a position') },
    { problem: expect.stringContaining('Frame 2 has no game.y') },
    { problem: expect.stringContaining('"cone"') },
  ]);
  expect((await world.trail({ layer: 'ball', key: 'game', frame: 4 })).points.slice(-6)).toEqual([3, 0, 0, 4, 0, 0]);
});

it('says so when it has found more than it draws, also across layers', async () => {
  const store = () => ({ x: new Uint8Array(12_000).fill(1), y: new Uint8Array(12_000) });
  const { layers } = await worldOf({ ants: store(), bees: store() }).bodies({ frame: 4 });
  expect(layers.map(({ name, bodies, problem }) => [name, bodies.length, problem])).toEqual([
    ['game.ants', 12_000, undefined],
    ['game.bees', 8000, 'Only the first 20000 things with a position are drawn.'],
  ]);
});
