import * as bitecs from 'bitecs';
import { createRewind, readRecording } from 'tickback';
import { trackBitecs } from 'tickback/adapters/bitecs';
import { createConsole } from 'tickback/console';
import { inspectRecording } from '../../../lib/inspector/inspect-recording.js';
import { inspectRewind } from '../../../lib/inspector/live/inspect-rewind.js';
import { inspectWorld } from '../../../lib/inspector/world/inspect-world.js';
import { collectWarnings } from '../../base/refusals.js';

const warnings = collectWarnings();

/** One shot at a time. Every third tick it is removed, and the next takes its id within the same tick. */
function shots(versions = false) {
  const Position = { x: new Float32Array(8), y: new Float32Array(8) };
  const components = { Position, Shot: { power: new Uint8Array(8) }, Armour: { plates: new Uint8Array(8) }, Hot: {} };
  const world = bitecs.createWorld(bitecs.createEntityIndex(versions ? bitecs.withVersioning() : undefined));
  const rewind = createRewind();
  const clock = rewind.track('clock', { time: 0, shot: 0 });
  trackBitecs(rewind, 'ecs', world, components);
  const tick = rewind.loop(() => {
    if (clock.time++ % 3 === 0) {
      bitecs.removeEntity(world, clock.shot);
      clock.shot = bitecs.addEntity(world, Position, components.Shot, components.Hot);
      [Position.x[1], Position.y[1], components.Shot.power[1]] = [0, clock.time, clock.time];
    }
    Position.x[1]++;
  });
  const run = (ticks) => Array.from({ length: ticks }, () => tick());
  return { rewind, run, Position };
}

const framesOf = async (world, layer, key, frame) => (await world.trail({ layer, key, frame })).frames;

describe.each([false, true])('an ECS id that is reused, with versions: %s', (versions) => {
  it('gives each entity a trail, a graph and a selection of its own, from a file too', async () => {
    const { rewind, run } = shots(versions);
    run(9);
    const file = readRecording(rewind.save());
    const inspector = inspectRecording(file);
    const { anchor } = await inspector.locate({ path: 'ecs.Shot.power.1', frame: 5 });
    expect(anchor).toMatch(/^ecs\.Shot\.power\[#\d+\]$/);
    expect(await inspector.locate({ path: anchor, frame: 7 })).toBeNull();
    const { series } = await inspector.graphs({ series: [{ path: anchor }], from: 0, to: 9, buckets: 10 });
    expect(series[0][0].max).toEqual([null, null, null, null, 4, 4, 4, null, null, null]);

    const layers = { shots: (get) => [{ type: 'point', at: [get('ecs.Position.x.1'), 0], path: 'ecs.Position.x.1' }] };
    for (const world of [{}, { layers }].map((options) => inspectWorld({ source: () => file.source }, options))) {
      const [{ name, bodies }] = (await world.bodies({ frame: 5 })).layers;
      expect(await framesOf(world, name, bodies[0].key, 5)).toEqual([4, 5, 6]);
    }
    expect(await framesOf(inspectWorld({ source: () => file.source }), '', anchor, 8)).toEqual([4, 5, 6]);
  });

  it.each(['cpin ecs.Position.y.1 50', 'cpin ecs.Position.y.1'])('drops %s with its entity', (line) => {
    const { rewind, run, Position } = shots(versions);
    run(1);
    createConsole(rewind).run(line);
    run(2);
    expect(warnings).toEqual([]);
    run(1);
    expect([Position.y[1], warnings]).toEqual([4, [expect.stringContaining('ecs.Position.y.1 is gone')]]);
  });
});

it('edits an ECS entity through its anchor only while it lives, and shows all its components', async () => {
  const { rewind, run, Position } = shots();
  run(2);
  const inspector = inspectRewind(rewind);
  const { anchor } = await inspector.locate({ path: 'ecs.Position.y.1' });
  const { row, components } = await inspector.entity({ path: anchor });
  const fields = components.map(({ name, fields }) => [
    name,
    ...fields.map(({ label, value }) => `${label} ${value.text}`),
  ]);
  expect([row, fields]).toEqual([1, [['Position', 'x 2', 'y 1'], ['Shot', 'power 1'], ['Hot']]]);
  expect(await inspector.table({ path: 'ecs.Shot', from: 0, to: 9, selected: anchor })).toMatchObject({ selected: 0 });
  expect(await inspector.why({ path: anchor })).toMatchObject({ frame: 1 });
  await inspector.set({ path: anchor, text: '7' });
  expect(Position.y[1]).toBe(7);
  run(2);
  await expect(inspector.set({ path: anchor, text: '7' })).rejects.toMatchObject({ code: 'PATH_NOT_FOUND' });
  expect(await inspector.entity({ path: 'clock.time' })).toBeNull();
});

function orcs(update = (game) => game.orcs.forEach((orc) => orc.pos.y++)) {
  const rewind = createRewind();
  const make = (x) => ({ pos: { x, y: 0 } });
  const game = rewind.track('game', { orcs: [0, 10, 20].map(make), byId: new Map([[1, make(5)]]), camera: 0 });
  const tick = rewind.loop(() => update(game));
  const run = (ticks) => Array.from({ length: ticks }, () => tick());
  run(2);
  return { rewind, game, run, make, commands: createConsole(rewind) };
}

it("follows a layer's shape when its index goes to another, and a newborn from its first frame", async () => {
  const { rewind, game, run, make } = orcs();
  game.orcs.shift();
  game.orcs.push(make(30));
  game.byId.set(1, make(6));
  run(2);
  const shapesOf = (get) =>
    get('game.orcs').map(({ pos }, at) => ({ type: 'point', at: [pos.x, pos.y], path: `game.orcs[${at}]` }));
  const world = inspectWorld({ source: () => rewind.history.source }, { layers: { orcs: shapesOf } });
  const [{ bodies }] = (await world.bodies({ frame: 4 })).layers;
  const { points } = await world.trail({ layer: 'orcs', key: bodies[0].key, frame: 4 });
  expect(points).toEqual([0, 1, 2, 3, 4].flatMap((y) => [10, y, 0]));
  const inspector = inspectRewind(rewind);
  expect((await inspector.locate({ path: 'game.orcs.2', frame: 3 })).anchor).toBe(bodies[2].key);
  const { anchor } = await inspector.locate({ path: 'game.byId[1].pos' });
  expect(await inspector.locate({ path: anchor, frame: 2 })).toBeNull();
});

it("ends the trail of a row in a game's own store where the row was unused", async () => {
  const rewind = createRewind();
  const { Position } = rewind.track('game', { Position: { x: [0], y: [0] }, Health: { now: [7] } });
  const tick = rewind.loop((x: number) => (Position.x[0] = x));
  [1, 2, 0, 5, 6, 0, 9].forEach((x) => tick(x));
  const world = inspectWorld({ source: () => rewind.history.source });
  expect(await framesOf(world, '', 'game.Health.now.0', 4)).toEqual([4, 5]);
  const { components } = await inspectRewind(rewind).entity({ path: 'game.Health.now.0' });
  expect(components.map(({ name }) => name)).toEqual(['Position', 'Health']);
});

describe('a pin', () => {
  it.each(['cpin orcs.1.pos.y 2', 'cpin orcs[1].pos', 'pin orcs.1.pos.y 1 + 1'])(
    '%s follows its orc, and goes with it',
    (line) => {
      const { game, run, commands } = orcs();
      commands.run(line);
      game.orcs.shift();
      run(2);
      expect([game.orcs.map(({ pos }) => pos.y), warnings]).toEqual([[2, 4], []]);
      game.orcs.unshift(game.orcs.pop(), { pos: { x: 0, y: 0 } });
      game.orcs.pop();
      run(2);
      expect([game.orcs.map(({ pos }) => pos.y), warnings]).toEqual([[6, 2], [expect.stringContaining('was dropped')]]);
    },
  );

  it('is dropped when its orc is destroyed before the next update', () => {
    const { game, run, commands } = orcs();
    commands.run('cpin orcs.0.pos.y 300');
    commands.run('destroy orcs.0');
    run(1);
    expect([game.orcs[0].pos.y, warnings]).toEqual([3, [expect.stringContaining('game.orcs.0 is gone')]]);
  });

  it('goes on reading the same orc, and keeps a frozen list on its members', () => {
    const { game, run, commands } = orcs();
    commands.run('rpin camera orcs.1.pos.x');
    commands.run('cpin orcs');
    game.orcs.shift();
    run(1);
    expect([game.camera, game.orcs.map(({ pos }) => pos.x)]).toEqual([10, [10, 20]]);
  });

  it('holds the index in a game that makes its objects anew in each update', () => {
    const { game, run, commands } = orcs(
      (game) => (game.orcs = game.orcs.map(({ pos }) => ({ pos: { ...pos, y: pos.y + 1 } }))),
    );
    commands.run('cpin orcs.1.pos.y 0');
    run(3);
    expect([game.orcs.map(({ pos }) => pos.y), warnings]).toEqual([[5, 0, 5], []]);
  });
});
