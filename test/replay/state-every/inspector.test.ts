import { readRecording } from 'tickback';
import { inspectRecording } from '../../../lib/inspector/inspect-recording.js';
import { inspectRewind } from '../../../lib/inspector/live/inspect-rewind.js';
import { ALL, overJson, whole } from '../../inspector/fixture.js';
import { collectWarnings } from '../../base/refusals.js';
import { startGame, xAt } from './game.js';

collectWarnings();

function start(options = {}, also = (game) => void (game.flash = game.n === 23 ? 9 : 0)) {
  const started = startGame({}, also);
  started.run(45);
  return { ...started, inspector: overJson(inspectRewind(started.rewind, options)) };
}

async function shownX(inspector) {
  const { frame, rows } = await inspector.tree({ ...ALL, open: ['game'] });
  return [frame, Number(rows.find(({ path }) => path === 'game.x').value.text)];
}

const graphOf = (inspector, more = {}) =>
  whole(() => inspector.graphs({ from: 0, to: 45, buckets: 100, series: [{ path: 'game.flash' }], ...more }));

test.each(['game', 'picture'])('a viewer that moves the %s reaches, searches and explains any frame', async (moves) => {
  const { inspector, rewind } = start({ moves });
  await inspector.seek({ frame: 17 });
  expect(await shownX(inspector)).toEqual([17, xAt(17)]);
  expect(await inspector.find({ condition: 'game.flash == 9', direction: 1 })).toMatchObject({ frame: 23 });
  expect(await inspector.why({ path: 'game.flash', frame: 45 })).toMatchObject({
    frame: 24,
    stack: expect.any(String),
  });
  expect([rewind.frame, rewind.paused]).toEqual(moves === 'game' ? [17, true] : [45, false]);
});

test('the status says that a frame was run again, and where that was checked', async () => {
  const { inspector } = start();
  const rerunOf = async (frame) => (await inspector.seek({ frame }), (await inspector.status()).rerun);
  expect([await rerunOf(17), await rerunOf(20)]).toEqual([{ checkedAt: 20 }, undefined]);
});

test('watching a running game runs no frame again', async () => {
  const { inspector, run, counts } = start({ moves: 'picture' });
  for (let round = 0; round < 10; round++) {
    const { frame } = await inspector.status();
    run(3);
    const { rows } = await inspector.tree({ ...ALL, open: ['game'], frame });
    expect(rows.find(({ path }) => path === 'game.n').value.text).toBe(`${frame}`);
    await whole(() => inspector.events({ ...ALL, kinds: ['input'] }));
    await graphOf(inspector);
  }
  expect(counts.reruns).toBe(0);
});

test('a match goes on unharmed while a viewer fills in a stretch', async () => {
  const busy = ({ n }, { replaying }) => {
    for (const end = performance.now() + (replaying && n < 20 ? 4 : 0); performance.now() < end;);
  };
  const { rewind, game, run } = startGame({}, busy);
  run(45);
  const inspector = inspectRewind(rewind, { moves: 'picture', sliceMs: 0, nextTurn: async () => void run(1) });
  await inspector.seek({ frame: 17 });
  expect(await shownX(inspector)).toEqual([17, xAt(17)]);
  expect(game.n).toBeGreaterThan(48);
  expect([game.x, rewind.replay().ok]).toEqual([xAt(game.n), true]);
});

test('a graph says how many frames it lacks, and gains them as they are filled in', async () => {
  const { inspector, rewind } = start();
  rewind.pause();
  const sparse = await graphOf(inspector);
  expect([sparse.unread, sparse.series[0][0].max.slice(19, 24)]).toEqual([40, [null, 0, null, null, null]]);
  rewind.seek(25);
  expect((await graphOf(inspector)).series[0][0].max.slice(19, 24)).toEqual([null, 0, 0, 0, 9]);
  const filled = await graphOf(inspector, { fillsTo: 45 });
  expect([filled.unread, filled.series[0][0].max.includes(null)]).toEqual([undefined, false]);
});

test.each(['a file', 'a read-only viewer'])('%s moves only between frames with state, and says so', async (kind) => {
  const { rewind, counts, inspector: readOnly } = start({ readOnly: true });
  const file = inspectRecording(readRecording(rewind.save()));
  const inspector = kind === 'a file' ? overJson(file) : readOnly;
  await inspector.seek({ frame: 17 });
  expect(await shownX(inspector)).toEqual([10, xAt(10)]);
  await inspector.step({ frames: 1 });
  expect(await inspector.status()).toMatchObject({ frame: 20, withoutState: 40 });
  await expect(inspector.tree({ ...ALL, open: [], frame: 17 })).rejects.toMatchObject({ code: 'NO_STATE' });
  await expect(inspector.find({ condition: 'game.flash == 9', direction: 1 })).rejects.toMatchObject({
    code: 'NO_STATE',
  });
  expect([(await graphOf(inspector, { fillsTo: 45 })).unread, counts.reruns]).toEqual([40, 0]);
});

test('a stretch that takes another course is refused, and marked on the timeline', async () => {
  let calls = 0;
  const { inspector } = start({}, (game) => void (game.flash = ++calls));
  await expect(inspector.seek({ frame: 17 })).rejects.toMatchObject({ code: 'DIVERGED' });
  const { frame, game } = await inspector.status();
  expect([frame, game.marks]).toEqual([
    45,
    [{ frame: 20, kind: 'divergence', text: expect.stringContaining('game.flash') }],
  ]);
});

test('a fix can be tried from a frame without state', async () => {
  const { inspector, rewind, game } = start();
  rewind.loop((input: number) => void (game.n++, (game.x += input), (game.flash = game.n >= 30 ? 1 : 0)));
  const tried = await inspector.tryFix({ from: 15, to: 35, condition: 'game.flash == 1' });
  expect(tried).toMatchObject({
    from: 10,
    now: { holdsAt: 30 },
    parting: { frame: 30 },
    unchecked: [{ cause: 'no state' }],
  });
});
