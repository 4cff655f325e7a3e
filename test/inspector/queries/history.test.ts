import { readRecording } from 'tickback';
import { inspectRecording } from '../../../lib/inspector/inspect-recording.js';
import { METHODS } from '../../../lib/inspector/methods.js';
import { seededRandom } from '../../../sandbox/seeded-random.js';
import { until } from '../../support/until.js';
import { ALL, inspected, overJson, whole } from '../fixture.js';

const counter = (options) =>
  inspected(
    { time: 0, phase: 0 },
    (game) => {
      game.phase = Math.floor(++game.time / 1000) % 2;
    },
    options,
  );
const graph = (inspector, key, args) =>
  whole(() => inspector.graphs({ series: [key], from: 0, to: 9999, buckets: 10_000, ...args }));

describe('graphs', () => {
  test('a spike and a NaN of one frame stay in their buckets', async () => {
    const { inspector, run } = inspected({ time: 0, y: 1 }, (game) => {
      game.y = { 1234: 90, 3210: NaN }[++game.time] ?? 1;
    });
    run(4999);
    const { bucketSize, series } = await graph(inspector, { path: 'game.y' }, { to: 4999, buckets: 5 });
    expect(bucketSize).toBe(1000);
    expect(series[0][0]).toMatchObject({ min: [1, 1, 1, 1, 1], max: [1, 90, 1, 1, 1], broken: [3] });
    expect([series[0][0].peak[1], series[0][0].peak[3]]).toEqual([1234, 3210]);
  });

  test("a vector's parts and a plot's scopes are lines, and states are lanes", async () => {
    const { inspector, run } = inspected({ mood: 'calm' }, (game, rewind) => {
      game.mood = game.mood === 'calm' ? 'cross' : 'calm';
      rewind.plot('vel::before', { x: 1, y: 2 });
      rewind.plot('vel::after', { x: 3, y: 4 });
    });
    run(2);
    const [lines] = (await graph(inspector, { plot: 'vel' })).series;
    expect(lines.map(({ name, now }) => `${name} ${now}`)).toEqual([
      'before.x 1',
      'before.y 2',
      'after.x 3',
      'after.y 4',
    ]);
    const [[lane]] = (await graph(inspector, { path: 'game.mood' })).series;
    expect(lane.min.map((label) => lane.labels[label])).toEqual(['calm', 'cross', 'calm']);
    expect((await whole(() => inspector.plotNames({}))).names).toEqual(['frameTime', 'updateTime', 'vel']);
  });

  test('an anchor follows its entity through reordering, and ends with it', async () => {
    const { inspector, game, run } = inspected({ list: [{ hp: 1 }, { hp: 2 }] }, ({ list }) => list.reverse());
    run(2);
    const { anchor } = await inspector.locate({ path: 'game.list.0.hp' });
    game.list.shift();
    run(1);
    expect((await graph(inspector, { path: anchor })).series[0][0].min).toEqual([1, 1, 1, null]);
  });

  test('after a resume they show the new run, and the old one on request', async () => {
    const { inspector, game, rewind, run } = counter();
    run(3000);
    await graph(inspector, { path: 'game.time' });
    rewind.seek(2500);
    rewind.resume();
    game.time = 0;
    run(2);
    const tail = async (args) =>
      (await graph(inspector, { path: 'game.time' }, { from: 2500, ...args })).series[0][0].min;
    expect(await tail({})).toEqual([2500, 1, 2]);
    expect(await tail({ to: 2502, branch: 1 })).toEqual([2500, 2501, 2502]);
  });

  test('keep up with a history that is being evicted as it is read', async () => {
    const { inspector, rewind, run } = counter({ options: { maxFrames: 200 }, sliceMs: 0 });
    run(300);
    const ticking = setInterval(() => rewind.frame < 900 && run(20), 0);
    await Promise.all([
      graph(inspector, { path: 'game.time' }),
      inspector.find({ condition: 'game.time < 0', direction: 1 }),
    ]);
    clearInterval(ticking);
    expect((await graph(inspector, { path: 'game.time' })).series[0][0].min).toEqual(
      rewind.history.series('game.time'),
    );
  });
});

describe('searches', () => {
  test('find stops where a condition becomes true, either way and across chunks', async () => {
    const { inspector, run } = counter();
    run(5500);
    const find = async (direction, frame) =>
      (await inspector.find({ condition: 'game.phase == 1', direction, frame }))?.frame;
    expect([await find(1), await find(1, 1000), await find(-1), await find(-1, 3000), await find(1, 5000)]).toEqual([
      ...[1000, 3000, 5000, 1000, undefined],
    ]);
    expect(await inspector.findChange({ path: 'game.phase', direction: -1, frame: 2049 })).toEqual({
      frame: 2000,
      path: 'game.phase',
    });
    await expect(inspector.find({ condition: 'game.phaze > 1', direction: 1 })).rejects.toThrow(
      'Did you mean game.phase?',
    );
  });

  test('find names the member or the NaN that it found', async () => {
    const { inspector, run } = inspected(
      { list: [{ hp: 9 }, { hp: 2 }] },
      ({ list }) => (list[1].hp = list[1].hp - 1 || NaN),
    );
    run(4);
    const find = (condition) => inspector.find({ condition, direction: 1 });
    expect(await find('game.list.*.hp < 2')).toEqual({ frame: 1, path: 'game.list.1.hp' });
    expect(await find('any number became NaN')).toEqual({
      frame: 2,
      path: 'game.list.1.hp',
      isNaN: true,
      isAnyNaN: true,
    });
  });

  test('a long one lets other work run, and can be cancelled', async () => {
    const { inspector, run } = counter({ sliceMs: 0 });
    run(5000);
    const cancel = new AbortController();
    setTimeout(() => cancel.abort(), 0);
    const search = inspector.find({ condition: 'game.time < 0', direction: 1 }, cancel.signal);
    await expect(search).rejects.toMatchObject({ code: 'CANCELLED' });
  });

  test('events list logs, errors and changes of input, but not a dt that always changes', async () => {
    const { inspector, run } = inspected({}, (_, rewind, _dt, { jump }) => {
      if (jump) rewind.log('jumped', { height: 3 });
      if (rewind.frame === 39) throw new RangeError('too far');
    });
    for (let tick = 1; tick < 40; tick++) run(1, tick / 1000, { jump: tick === 20 });
    expect(() => run(1, 0, { jump: false })).toThrow('too far');
    const list = async (args) =>
      (await whole(() => inspector.events({ kinds: ['log', 'input', 'crash'], ...ALL, ...args }))).rows;
    expect((await list({})).map(({ frame, text }) => `${frame} ${text}`)).toEqual([
      ...['2 $args.0', '20 $args.1.jump', '20 jumped', '21 $args.1.jump', '40 RangeError: too far'],
    ]);
    expect(await list({ filter: 'HEIGHT' })).toEqual([
      { frame: 20, kind: 'log', text: 'jumped', detail: '{height: 3}' },
    ]);
    const { marks } = await inspector.marks({ from: 0, to: 40, buckets: 10 });
    expect(marks.map(({ kind }) => kind)).toEqual(['log', 'crash']);
  });
});

describe('viewers', () => {
  test('a picture is scrubbed while the game plays on, and a restore is seen by all', async () => {
    const { inspector, game, run } = counter({ moves: 'picture' });
    run(10);
    await inspector.seek({ frame: 4 });
    run(10);
    expect(game.time).toBe(20);
    expect((await inspector.tree({ tops: ['game.time'], open: [], ...ALL })).rows[0].value.text).toBe('4');
    await inspector.live({});
    await inspector.restoreGame({ frame: 7 });
    expect(await inspector.status()).toMatchObject({ mode: 'live', frame: 7, game: { frame: 7, paused: true } });
    await inspector.resumeGame({});
    run(1);
    expect(await inspector.status()).toMatchObject({ frame: 8, last: 8, game: { discarded: { from: 0, to: 20 } } });
  });

  test('a read-only one refuses every command, and neither a seek nor a why touches the game', async () => {
    const update = jest.fn((game) => game.time++);
    const { inspector, rewind, run } = inspected({ time: 0 }, update, { readOnly: true });
    run(5);
    for (const [name, { kind }] of Object.entries(METHODS))
      if (kind === 'command') await expect(inspector[name]({})).rejects.toMatchObject({ code: 'READ_ONLY' });
    await inspector.seek({ frame: 2 });
    expect(await inspector.why({ path: 'game.time' })).toMatchObject({ frame: 2, after: { text: '2' } });
    expect([rewind.paused, update.mock.calls.length]).toEqual([false, 5]);
  });

  test('a saved file answers as its game does, and plays by the clock to its end', async () => {
    const random = seededRandom(1);
    const noise = Uint32Array.from({ length: 200_000 }, () => random() * 2 ** 32);
    const { inspector, run } = inspected({ time: 0, noise }, (game) => game.time++);
    run(30);
    const file = overJson(inspectRecording(readRecording(await inspector.save({}))));
    const args = { before: 3, after: 9, ...ALL };
    expect(await file.diff(args)).toEqual(await inspector.diff(args));
    expect((await file.diff(args)).rows).toMatchObject([
      { path: 'game.time', before: { text: '3' }, after: { text: '9' } },
    ]);
    await file.play({ speed: -8 });
    await until(async () => (await file.status()).mode !== 'playing');
    expect(await file.status()).toMatchObject({ moves: 'file', mode: 'paused', frame: 0 });
  });

  test('a loop keeps playback in its range, and leaves no listener behind', async () => {
    const { inspector, rewind, run } = counter();
    run(20);
    const played = () => Array.from({ length: 6 }, () => (run(1), rewind.frame));
    await inspector.loop({ span: { from: 5, to: 8 } });
    await inspector.play({ speed: 1 });
    expect(played()).toEqual([6, 7, 8, 5, 6, 7]);
    await inspector.loop({ span: { from: 17, to: 20 } });
    expect(played()).toEqual([18, 19, 17, 18, 19, 17]);
    await inspector.live({});
    expect(rewind.frame$.source.observed).toBe(false);
  });

  test('a breakpoint on a change pauses at each one, until its viewer is gone', async () => {
    const { inspector, game, run } = counter();
    run(3);
    await inspector.addBreakpoint({ path: 'game.time' });
    for (const time of [4, 5]) {
      await inspector.live({});
      run(9);
      expect(game.time).toBe(time);
    }
    expect((await inspector.status()).game.marks.map(({ frame }) => frame)).toEqual([4, 5]);
    await inspector.live({});
    inspector.dispose();
    run(9);
    expect(game.time).toBe(14);
  });
});
