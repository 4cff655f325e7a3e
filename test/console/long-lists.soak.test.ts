import { createRewind } from 'tickback';
import { createConsole } from 'tickback/console';
import { inspectRewind } from '../../lib/inspector/live/inspect-rewind.js';
import { unreachedNodes } from '../capture/unreached.js';
import { differenceBetween, snapshot } from '../support/snapshot.js';
import { newFolder } from './game.js';

const COUNT = 2500;

/** The viewer gives up its turn wherever it can, and `send` runs `between` each time. */
function begin(way = 'track') {
  const rewind = createRewind({ outsideWrites: false });
  const units = Array.from({ length: COUNT }, (_, id) => ({ id, hp: 0, on: true, pos: { x: id, y: 0 } }));
  const state = { time: 0, units };
  const game = rewind[way]('game', state);
  const tick = rewind.loop(() => {
    for (const unit of game.units) unit.hp++;
    return ++game.time;
  });
  for (let frame = 0; frame < 3; frame++) tick();
  const shell = createConsole(rewind, { folder: newFolder() });
  let onTurn = () => {};
  const viewer = inspectRewind(rewind, { sliceMs: 0, nextTurn: async () => onTurn() });
  function send(line, between = () => {}) {
    onTurn = between;
    return viewer.runLine({ line });
  }
  return { rewind, state, game, tick, shell, viewer, send };
}

const hpOf = ({ units }) => [...new Set(units.map(({ hp }) => hp))];

describe.each(['track', 'proxy'])('under %s', (way) => {
  test.each([
    ['game.units.*.pos = {"x": 1}', { pos: { x: 1 } }],
    ['game.units.*.hp += game.units.*.id', { hp: COUNT + 3 }],
    ['toggle game.units.*.on', { on: false }],
    ['cpin game.units.*.hp', { hp: 3 }],
  ])('%s reaches every member', async (line, last) => {
    const { game, tick, send } = begin(way);
    expect(await send(line)).toMatchObject({ ok: true });
    tick();
    expect(game.units.at(-1)).toMatchObject(last);
  });

  test.each([
    'game.units.*.pos.x',
    'game.units.*.hp * game.units.*.id',
    'game.units.*.pos = {"x": 1}',
    'game.units.*.hp += game.units.*.id',
    'toggle game.units.*.on',
    'cpin game.units.*.hp',
    'pin game.units.*.pos {"y": 2}',
    'game.units.*.pos /= 2',
    'game.units.*.missing',
  ])("a viewer's %s leaves the game live, and ends as the game's own console does", async (line) => {
    const [viewed, direct] = [begin(way), begin(way)];
    const answer = await viewed.send(line, () => expect(viewed.rewind.paused).toBe(false));
    expect(answer).toEqual(direct.shell.run(line));
    expect([viewed.rewind.paused, viewed.tick(), direct.tick()]).toEqual([false, 4, 4]);
    expect(JSON.stringify(viewed.state)).toBe(JSON.stringify(direct.state));
    expect(viewed.rewind.replay().ok).toBe(true);
  });

  test('a save is of one moment, though the game ticks whenever it can', async () => {
    const { game, send, shell, tick } = begin(way);
    await send('save game all', tick);
    tick();
    shell.run('load game all');
    expect(hpOf(game)).toEqual([game.time]);
  });

  test('a load that replaces every member is recorded, and is kept by a seek', async () => {
    const { rewind, state, shell, send, tick } = begin(way);
    shell.run('save game.units all');
    tick();
    const before = snapshot(state);
    await send('load game.units all');
    rewind.seek(1);
    rewind.seek(4);
    rewind.resume();
    tick();
    const after = snapshot(state);
    expect([hpOf(state), unreachedNodes(rewind)]).toEqual([[4], []]);
    rewind.seek(4);
    expect(differenceBetween(before, snapshot(state))).toBeUndefined();
    expect(rewind.replay()).toMatchObject({ ok: true });
    expect(differenceBetween(after, snapshot(state))).toBeUndefined();
  });
});

test('a state that cannot be scanned can be edited and read, and the next tick says what is wrong', async () => {
  const { rewind, game, tick, send } = begin();
  rewind.bind(
    'x',
    () => game.units[0].pos.x,
    () => {},
  );
  expect(await send('game.units.0.pos = null')).toMatchObject({ ok: true });
  expect(await send('game.units.*.hp')).toMatchObject({ ok: true });
  expect(tick).toThrow(expect.objectContaining({ code: 'BINDING_FAILED' }));
});

test("a loaded member takes its own model's functions, though the game ticks whenever it can", async () => {
  const { rewind, game, shell, send } = begin();
  for (const unit of game.units) unit.who = () => unit.id;
  shell.run('save game.units all');
  await send('load game.units all', () => rewind.record());
  expect(game.units.filter(({ id, who }) => who() === id).length).toBe(COUNT);
});

test("every member can be set from a viewer's settings", async () => {
  const { viewer, game } = begin();
  await viewer.runLine({ line: 'game.units.*.hp = panel.height', panel: { height: 40 } });
  expect(hpOf(game)).toEqual([40]);
});

test('a large edit in a pause is shown, and recorded when the game continues', async () => {
  const { rewind, game, tick, shell, viewer, send } = begin();
  shell.run('save game.units all');
  rewind.seek(1);
  await send('load game.units all');
  const { rows } = await viewer.tree({ tops: [`game.units.${COUNT - 1}.hp`], open: [], from: 0, to: 1 });
  expect(rows).toMatchObject([{ value: { text: '3' } }]);
  await viewer.resumeGame({});
  expect([tick(), hpOf(game)]).toEqual([2, [4]]);
  expect(rewind.replay().ok).toBe(true);
});

test('a wrong case is mended from the first members, unless a later one has the name as it was typed', () => {
  const { game, shell } = begin();
  expect(shell.run('game.units.*.HP').text).toMatch(/^game.units.0.hp = 3\n/);
  game.units.at(-1).HP = 8;
  expect(shell.run('game.units.*.HP').text).toBe(`game.units.${COUNT - 1}.HP = 8`);
});
