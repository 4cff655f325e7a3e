import { setMaxListeners } from 'node:events';
import { createRewind, readRecording } from 'tickback';
import { inspectionOf } from '../../../sandbox/arena/inspection.js';
import { createMatch } from '../../../sandbox/arena/match.js';
import { startGame, xAt } from '../../replay/state-every/game.js';
import { until } from '../../support/until.js';
import { openSocket, orcGame, serve, view } from './support.js';

const ROWS = { from: 0, to: 200 };

/** A query is long when each look at the clock costs this much, however quick the machine is. */
const mockClock = { msALook: 0, ahead: 0 };
jest.mock('../../../lib/base/host.js', () => ({
  ...jest.requireActual('../../../lib/base/host.js'),
  realNow: () => performance.now() + (mockClock.ahead += mockClock.msALook),
}));
afterEach(() => void (mockClock.msALook = 0));

async function served(options?, count?) {
  const server = await serve();
  const game = orcGame(count);
  const unlist = server.add('a', game.rewind, options);
  return { server, unlist, ...game, ...(await view(server.url)) };
}

it('lists matches as they come and go', async () => {
  const { server, overview, unlist, target } = await served({ fields: () => ({ map: 'dust', players: 2 }) });
  expect(overview().matches).toMatchObject([{ name: 'a', frame: 10, state: 'running', tickMs: expect.any(Number) }]);
  expect(Object.fromEntries(overview().matches[0].fields)).toEqual({ map: 'dust', players: '2' });
  expect(() => server.add('a', createRewind())).toThrow('another name');
  expect(() => server.add('b', createRewind(), { world: { layer: {} } })).toThrow('no option "layer"');

  const disposed = orcGame().rewind;
  server.add('disposed', disposed);
  disposed.dispose();
  server.add('off', createRewind({ enabled: false }));
  server.add('new', createRewind(), { fields: () => JSON.parse('{') });
  unlist();
  await expect(target.pauseGame({})).rejects.toMatchObject({ code: 'NO_MATCH' });
  await until(() => overview().matches.length === 3);
  expect(overview().matches.map(({ state }) => state)).toEqual(['stopped', 'off', 'running']);
  expect(overview().matches[2].fields[0][0]).toBe('fields() threw');

  server.add('a', orcGame(5).rewind);
  unlist();
  expect(await target.tables({})).toEqual([{ path: 'game.orcs', size: 5 }]);
});

it("scrubs one viewer's picture, and restores for all", async () => {
  const { server, rewind, run, game, target, status } = await served();
  const other = await view(server.url);
  await target.seek({ frame: 4 });
  run(5);
  await until(() => status().last === 15 && other.status()?.frame === 15);
  expect([status().frame, game.orcs[0].pos.y]).toEqual([4, 15]);
  await target.restoreGame({ frame: 4 });
  await until(() => other.status().game.paused);
  expect([other.status().frame, game.orcs[0].pos.y, rewind.paused]).toEqual([4, 4, true]);
});

it('shows a frame without state of a match that goes on', async () => {
  const server = await serve();
  const { rewind, game, run } = startGame();
  run(45);
  server.add('a', rewind);
  const { target } = await view(server.url);
  const timer = setInterval(() => run(1), 1);
  try {
    await target.seek({ frame: 17 });
    const { frame, rows } = await target.tree({ ...ROWS, open: ['game'] });
    expect([frame, rows.find(({ path }) => path === 'game.x').value.text]).toEqual([17, `${xAt(17)}`]);
    await until(() => game.n > 50);
  } finally {
    clearInterval(timer);
  }
  expect([game.x, rewind.paused]).toEqual([xAt(game.n), false]);
  expect(rewind.replay().ok).toBe(true);
});

it('hands out the recording while the match goes on', async () => {
  const { rewind, target, run } = await served({}, 300);
  run(1500);
  const ticking = setInterval(() => run(1), 1);
  const file = readRecording(await target.save({}).finally(() => clearInterval(ticking)));
  expect([file.lost, file.first]).toEqual([[], 0]);
  expect(file.last).toBeGreaterThanOrEqual(1510);
  expect(file.get('game')).toEqual(rewind.history.get('game', file.last));
});

it.each([0, 1, 2, 50_000])('carries a file with %d numbers to the page and back, byte for byte', async (count) => {
  const { rewind, target, game, run } = await served();
  game.noise = Float64Array.from({ length: count }, () => Math.random());
  run(1);
  const bytes = await target.save({});
  expect(Buffer.compare(bytes, rewind.save())).toBe(0);
  run(5);
  await target.load({ bytes });
  expect([rewind.history.last, game.orcs[0].pos.y]).toEqual([11, 11]);
});

it('sends changes, not the same answer again', async () => {
  const { target, replies, game, rewind } = await served({}, 200);
  const ask = () => target.table({ path: 'game.orcs', ...ROWS });
  const size = () => JSON.stringify(replies.findLast(({ type }) => type === 'result')).length;
  rewind.record();
  await ask();
  const whole = size();
  game.orcs[7].mood = 5;
  rewind.record();
  expect((await ask()).rows[7].cells[1].value.text).toBe('5');
  expect(size()).toBeLessThan(whole / 100);
});

it('skips a slow viewer ahead', async () => {
  const { server, run, status } = await served();
  const slow = await openSocket(server.url);
  slow.send({ type: 'watch', match: 'a' });
  slow.send({ type: 'more' });
  await until(() => slow.replies.length > 0);
  for (let frame = 11; frame <= 15; frame++) {
    run(1);
    await until(() => status()?.frame === frame);
  }
  // A move makes the server look at the match for this viewer, so all that it would send comes before the result.
  slow.send({ type: 'call', id: 1, name: 'live', args: {} });
  await until(() => slow.replies.length > 1);
  expect(slow.replies.map(({ type }) => type)).toEqual(['overview', 'result']);
  slow.send({ type: 'more' });
  await until(() => slow.replies.length === 3);
  expect(slow.replies[2].delta.watched.status.frame).toEqual([15]);
});

it('drops a viewer that stops reading, and its breakpoints with it', async () => {
  const { server, rewind, status } = await served();
  const texts = (letter) => Array.from({ length: 500 }, (_, index) => letter.repeat(1900) + index);
  rewind.track('texts', [texts('a'), texts('b')]);
  rewind.record();
  const stalled = await view(server.url);
  await stalled.target.addBreakpoint({ path: 'texts' });
  await until(() => status().game.breakpoints.length === 1);
  stalled.socket.pause();
  for (let id = 100; id < 140; id++)
    stalled.send({ type: 'call', id, name: 'table', args: { path: `texts.${id % 2}`, from: 0, to: 500 } });
  await until(() => status().game.breakpoints.length === 0);
  stalled.socket.resume();
  await stalled.closed;
  expect(stalled.replies.filter(({ name }) => name === 'table').length).toBeLessThan(40);
});

it('lets the match tick during a long query, which can be cancelled', async () => {
  const { target, run } = await served();
  run(1500);
  mockClock.msALook = 0.1;
  const search = (signal?) => target.find({ condition: 'game.orcs.*.pos.y < 0', direction: 1 }, signal);
  let turns = 0;
  const ticking = setInterval(() => turns++, 0);
  expect(await search().finally(() => clearInterval(ticking))).toBeNull();
  expect(turns).toBeGreaterThan(10);

  const cancel = new AbortController();
  setMaxListeners(100, cancel.signal);
  const searches = Array.from({ length: 70 }, () => search(cancel.signal).catch(({ code }) => code));
  expect(await Promise.race(searches)).toBe('TOO_MANY');
  cancel.abort();
  expect(new Set(await Promise.all(searches))).toEqual(new Set(['CANCELLED', 'TOO_MANY']));
});

it("edits a list with the game's own makers, names and hints", async () => {
  enum Mood {
    Calm,
    Angry = 4,
  }
  const removed = [];
  const orcs = {
    create: () => game.orcs.push({ id: 99, mood: 0, pos: { x: 0, y: 0 } }),
    remove: (row) => removed.push(game.orcs.splice(row, 1)[0].id),
  };
  const options = {
    entities: { 'game.orcs': orcs },
    enums: { 'game.orcs.*.mood': Mood },
    hints: { 'game.orcs.*.id': 'Unique' },
  };
  const { target, game, run, rewind } = await served(options);
  const { rows } = await target.table({ path: 'game.orcs', ...ROWS });
  expect(rows[1].cells.slice(0, 2).map(({ value }) => [value.text, value.hint])).toEqual([
    ['1', 'Unique'],
    ['Calm', 'Calm = 0, Angry = 4'],
  ]);
  await target.remove({ path: `game.orcs[${rows[0].member.anchor}]` });
  run(1);
  await target.set({ path: rows[1].cells[1].anchor, text: 'Angry' });
  await target.insertRow({ path: 'game.orcs' });
  await expect(target.set({ path: 'game.orcs.0.mood', text: 'Sleepy' })).rejects.toThrow();
  run(3);
  expect([removed, game.orcs.map(({ id, mood }) => `${id} ${mood}`)]).toEqual([[0], ['1 4', '2 0', '99 0']]);
  expect(rewind.replay()).toEqual({ ok: true, frames: 14 });
});

it('removes the member that was meant, when the list has moved since the last frame', async () => {
  const remove = (row) => game.orcs.splice(row, 1);
  const { target, game } = await served({ entities: { 'game.orcs': { remove } } });
  const { rows } = await target.table({ path: 'game.orcs', ...ROWS });
  for (const { member } of rows.slice(0, 2)) await target.remove({ path: `game.orcs[${member.anchor}]` });
  expect(game.orcs.map(({ id }) => id)).toEqual([2]);
});

it('makes, moves and removes entities of the arena, which still replays', async () => {
  const server = await serve();
  const { arena, rewind, tick } = createMatch(1);
  const run = (ticks) => Array.from({ length: ticks }, tick);
  server.add('a', rewind, inspectionOf(arena));
  const { target } = await view(server.url);
  const players = async () =>
    (await target.table({ path: 'ecs.Player', ...ROWS })).rows.map(({ label }) => Number(label));
  run(200);
  await target.remove({ path: 'ecs.Player', index: 3 });
  await target.set({ path: 'ecs.Player.team.1', text: 'red' });
  run(100);
  expect([await players(), arena.components.Player.team[1]]).toEqual([[1, 2, 4, 5, 6], 0]);
  await target.insertRow({ path: 'ecs.Player' });
  run(300);
  expect(await players()).toHaveLength(6);
  expect(rewind.replay()).toEqual({ ok: true, frames: 600 });
  const deepest = (name) => Math.max(...rewind.history.plot(`input buffer::${name}`).filter(Boolean));
  expect(deepest('Birch')).toBeGreaterThan(deepest('Ash') * 3);
});

it('says that a port is in use, and frees it on close', async () => {
  const { server, closed } = await served();
  const port = Number(new URL(server.url).port);
  await expect(serve({ port })).rejects.toMatchObject({
    code: 'PORT_IN_USE',
    message: expect.stringContaining(`${port}`),
  });
  await Promise.all([server.close(), server.close(), closed]);
  expect(() => server.add('b', createRewind())).toThrow('after close()');
  expect((await serve({ port })).url).toContain(`:${port}/`);
});
