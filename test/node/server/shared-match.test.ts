import { deflateSync } from 'fflate';
import { createRewind, readRecording } from 'tickback';
import { inspectRecording } from '../../../lib/inspector/inspect-recording.js';
import { inspectWorldOf } from '../../../lib/inspector/world/inspect-world.js';
import { EndedMatches } from '../../../lib/node/server/ended-matches.js';
import { saveRecording } from '../../../lib/recording/file/save.js';
import { copyOfHistory } from '../../../lib/recording/recording.js';
import { until } from '../../support/until.js';
import { orcGame, serve, view } from './support.js';

const LOOKS = {
  enums: { 'game.orcs.*.mood': ['calm', 'angry'] },
  world: {
    axes: 'z-up',
    layers: {
      walls: [{ type: 'box', at: [0, 10], size: [40, 1] }],
      orcs: (get) =>
        get('game.orcs').map(({ id, pos }, index) => ({
          ...{ type: 'sphere', at: [pos.x, pos.y], radius: 1 },
          ...{ color: 'red', label: `orc ${id}`, path: `game.orcs.${index}` },
        })),
    },
  },
};

async function served(options?) {
  const server = await serve();
  const game = orcGame();
  const unlist = server.add('a', game.rewind, options);
  return { server, unlist, ...game, ...(await view(server.url)) };
}

it.each<[string, object, unknown[]]>([
  ['an object', { '76561198012345679': {}, '007': {}, 7: {}, '-1': {} }, [7, '76561198012345679', '007', '-1']],
  [
    'a Map',
    new Map(['76561198012345679', '007', '7', 7].map((key) => [key, {}])),
    ['76561198012345679', '007', '7', 7],
  ],
])('hands the key of %s to entities.remove unharmed', async (_, players, keys) => {
  const [server, rewind, removed] = [await serve(), createRewind(), []];
  rewind.track('game', { players });
  rewind.record();
  server.add('a', rewind, { entities: { 'game.players': { remove: (row) => removed.push(row) } } });
  const { target } = await view(server.url);
  const { rows } = await target.table({ path: 'game.players', from: 0, to: 9 });
  for (const { member } of rows) await target.remove({ path: member.path });
  expect(removed).toEqual(keys);
});

it('filters by the name of an enum, and says which names there are', async () => {
  const { target, game, run } = await served(LOOKS);
  game.orcs[1].mood = 1;
  run(1);
  const labels = async (filter) =>
    (await target.table({ path: 'game.orcs', from: 0, to: 9, filter })).rows.map(({ label }) => label).join();
  const filters = ['ANG', 'mood == angry', '"angry" != mood and id > 0', 'mood == 1', 'mood == id'];
  expect(await Promise.all(filters.map(labels))).toEqual(['1', '1', '2', '1', '0,1']);
  await expect(labels('mood == "cross"')).rejects.toThrow('Use one of calm, angry');
});

describe('a replay', () => {
  it.each([
    ['matches', () => undefined, true],
    ['diverges', (rewind) => rewind.beforeUpdate(() => rewind.replaying && JSON.parse('{')), false],
  ])('that %s leaves the match running where it was', async (_, prepare, ok) => {
    const { target, rewind, game, run } = await served();
    prepare(rewind);
    game.orcs[0].mood = 5;
    expect(await target.replay({ from: 2, to: 6 })).toMatchObject({ ok });
    expect([rewind.paused, rewind.frame, rewind.discarded]).toEqual([false, 10, undefined]);
    run(1);
    expect(rewind.history.get('game.orcs.0')).toEqual({ id: 0, mood: 5, pos: { x: 0, y: 11 } });
  });

  it('that tries a fix leaves the match running too', async () => {
    const { target, rewind, game } = await served();
    await target.tryFix({ from: 2, to: 6 });
    expect([rewind.paused, rewind.frame, game.orcs[0].pos.y]).toEqual([false, 10, 10]);
  });

  it('leaves a paused match at its frame, with its edits', async () => {
    const { target, rewind, game } = await served();
    await target.restoreGame({ frame: 8 });
    await target.set({ path: 'game.orcs.0.mood', text: '3' });
    await target.replay({ to: 4 });
    expect([rewind.paused, rewind.frame, game.orcs[0]]).toMatchObject([true, 8, { mood: 3, pos: { y: 8 } }]);
  });

  it('is not cut short by another viewer, and puts the match back if its own viewer leaves', async () => {
    const { server, target, socket, rewind, game, run } = await served();
    run(30_000);
    const other = await view(server.url);
    const replay = target.replay({ to: 30_010 }).catch((error) => error);
    await until(() => rewind.frame < 30_010);
    await expect(other.target.resumeGame({})).rejects.toMatchObject({ code: 'BUSY' });
    socket.terminate();
    expect(await replay).toMatchObject({ code: 'DISCONNECTED' });
    await until(() => !rewind.paused);
    expect([rewind.frame, game.orcs[0].pos.y, rewind.discarded]).toEqual([30_010, 30_010, undefined]);
  });
});

it('tells a paused viewer only if its own frame was replaced, and then holds still', async () => {
  const { server, target, status, run } = await served();
  const [early, late] = [await view(server.url), await view(server.url)];
  await Promise.all([early.target.seek({ frame: 4 }), late.target.seek({ frame: 9 }), target.seek({ frame: 4 })]);
  await target.restoreGame({ frame: 4 });
  await target.resumeGame({});
  await until(() => late.status().displaced);
  run(3);
  await until(() => [status(), early.status(), late.status()].every(({ last }) => last === 7));
  expect(late.status()).toMatchObject({ frame: 4, displaced: { from: 9, cause: 'replaced' } });
  expect([early.status().frame, early.status().displaced, status().mode]).toEqual([4, undefined, 'live']);
  await late.target.step({ frames: 1 });
  await until(() => !late.status().displaced);
});

describe('an ended match', () => {
  it.each(['before', 'after'])('stays with a viewer in its past, if it is disposed of %s its removal', async (when) => {
    const { server, unlist, rewind, target, status, overview } = await served(LOOKS);
    await target.seek({ frame: 4 });
    if (when === 'before') rewind.dispose();
    unlist();
    rewind.dispose();
    await until(() => overview().matches[0]?.state === 'ended' && overview().watched.isEnded);
    expect(status()).toMatchObject({ frame: 4, last: 10 });
    await expect(target.pauseGame({})).rejects.toMatchObject({ code: 'NO_MATCH' });

    server.add('a', orcGame(5).rewind);
    const { layers } = await inspectWorldOf(readRecording(await target.save({}))).bodies({ frame: 4 });
    expect(layers[0].bodies.map(({ label }) => label)).toEqual(['orc 0', 'orc 1', 'orc 2']);
    expect(await (await view(server.url)).target.tables({})).toEqual([{ path: 'game.orcs', size: 5 }]);
  });

  it('goes when newer ones need its room, or ten minutes after it was last looked at', () => {
    jest.useFakeTimers();
    jest.isolateModules(() => {
      const ended: EndedMatches = new (jest.requireActual('../../../lib/node/server/ended-matches.js').EndedMatches)();
      const [a, b, c] = [100, 100, 100].map((size) => ({ info: () => ({ bytes: size * 2 ** 20 }) }));
      [a, b, c].forEach((match) => ended.add(match));
      jest.advanceTimersByTime(9 * 60_000);
      expect([ended.renew(a), ended.renew(c), ended.all]).toEqual([false, true, [b, c]]);
      jest.advanceTimersByTime(2 * 60_000);
      expect(ended.all).toEqual([c]);
    });
    jest.useRealTimers();
  });
});

describe('a downloaded match', () => {
  it("has the server's shapes for every frame, its axes and its names, and keeps them when saved again", async () => {
    const { target, game, run } = await served(LOOKS);
    run(500);
    game.orcs.shift();
    run(500);
    const file = readRecording(await inspectRecording(readRecording(await target.save({}))).save({}));
    const world = inspectWorldOf(file);
    expect(await world.scenery({})).toEqual(await target.scenery({}));
    for (const frame of [0, 510, 511, 1010])
      expect(await world.bodies({ frame })).toEqual(await target.bodies({ frame }));
    const asked = { layer: 'orcs', key: (await world.bodies({ frame: 600 })).layers[0].bodies[0].key, frame: 600 };
    expect(await world.trail(asked)).toEqual(await target.trail(asked));
    const { rows } = await inspectRecording(file).table({ path: 'game.orcs', from: 0, to: 1 });
    expect(rows[0].cells[1].value.text).toBe('calm');
  });

  it.each([
    ['{', '', "The file's layers cannot be read"],
    ['{"scenery":[],"moving":["a"]}', '[[{"name":"a","bodies":[{"type":"cone"}]}]]', 'type is "cone"'],
    ['{"scenery":[],"moving":["a"]}', '', 'no shapes for this frame'],
  ])('says what is wrong with the layers %s %s, and its frames still open', async (head, frames, problem) => {
    const records = [head, frames].filter(Boolean).map((text, count) => ({
      ...{ first: 10, count, size: text.length },
      deflated: deflateSync(new TextEncoder().encode(text)),
    }));
    const file = readRecording(saveRecording(copyOfHistory(orcGame().rewind.history, records)));
    const world = inspectWorldOf(file);
    const layers = [...(await world.scenery({})).layers, ...(await world.bodies({ frame: 10 })).layers];
    expect([layers[0].problem, file.get('game.orcs.0.pos.y')]).toEqual([expect.stringContaining(problem), 10]);
  });
});
