import { createRewind } from 'tickback';
import { createConsole } from 'tickback/console';
import { inspectRewind } from '../../lib/inspector/live/inspect-rewind.js';
import { partsOf } from '../../lib/rewind/internals.js';
import { unreachedNodes } from '../capture/unreached.js';
import { newFolder } from '../console/game.js';
import { differenceBetween, snapshot } from '../support/snapshot.js';

const COUNT = 2500;

/** Each step of a line gets a turn of its own, and `send` runs `between` after each that the game waits in. */
function begin(way = 'track', { count = COUNT, ...options } = {}) {
  const rewind = createRewind({ outsideWrites: false });
  const units = Array.from({ length: count }, (_, id) => ({ id, hp: 0, on: true, pos: { x: id, y: 0 } }));
  const state = { time: 0, units };
  const game = rewind[way]('game', state);
  const tick = rewind.loop(() => {
    for (const unit of game.units) unit.hp++;
    return ++game.time;
  });
  for (let frame = 0; frame < 3; frame++) tick();
  const shell = createConsole(rewind, { folder: newFolder() });
  const { timeline, recorder } = partsOf(rewind, 'a test');
  let onTurn = () => {};
  const viewer = inspectRewind(rewind, { sliceMs: 0, nextTurn: async () => onTurn(), ...options });
  async function send(line, between = () => {}, signal?) {
    let waits = 0;
    onTurn = () => timeline.waitsFor && between(waits++);
    return { ...(await viewer.runLine({ line }, signal)), waits };
  }
  const isPartDone = () => !recorder.branch.capture.isSettled;
  return { rewind, state, game, tick, shell, viewer, send, isPartDone, eachTurn: (action) => (onTurn = action) };
}

const hpOf = ({ units }) => [...new Set(units.map(({ hp }) => hp))];

describe.each(['track', 'proxy'])('under %s', (way) => {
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
  ])('%s runs in steps while the game waits, and ends as it does in one piece', async (line) => {
    const [sliced, whole] = [begin(way), begin(way)];
    const { waits, ...answer } = await sliced.send(line, () => {
      expect([sliced.rewind.paused, sliced.tick()]).toEqual([true, undefined]);
    });
    expect(waits).toBeGreaterThan(5);
    expect(answer).toEqual(whole.shell.run(line));
    expect([sliced.rewind.paused, sliced.tick(), whole.tick()]).toEqual([false, 4, 4]);
    expect(JSON.stringify(sliced.state)).toBe(JSON.stringify(whole.state));
    expect(sliced.rewind.replay().ok).toBe(true);
  });

  test('a save is of one moment, though a handler writes to every member meanwhile', async () => {
    const { game, send, shell } = begin(way);
    const heal = () => game.units.forEach((unit) => (unit.hp += 10));
    const { waits } = await send('save game all', heal);
    heal();
    shell.run('load game all');
    expect([waits, hpOf(game)]).toEqual([2, [23]]);
  });

  test('an edit of every member takes in what a handler did meanwhile', async () => {
    const { game, send } = begin(way);
    const spawn = () => game.units.unshift({ id: -1, hp: 50 }, game.units.pop());
    await send('game.units.*.hp *= 2', (wait) => wait === 2 && spawn());
    expect([game.units.length, hpOf(game)]).toEqual([COUNT + 1, [100, 6]]);
  });

  test('a member that was wrong only for a while does not refuse the line', async () => {
    const { game, send } = begin(way);
    const last = game.units.at(-1);
    last.hp = null;
    const answer = await send('game.units.*.hp *= 2', (wait) => wait === 20 && (last.hp = 3));
    expect([answer.ok, hpOf(game)]).toEqual([true, [6]]);
  });

  test('an edit misses no member, though a handler takes one out and puts it back meanwhile', async () => {
    const { game, send } = begin(way);
    let taken;
    await send('game.units.*.hp *= 2', (wait) => {
      if (wait === 2) taken = game.units.shift();
      if (wait === 25) game.units.unshift(taken);
    });
    expect([taken.id, hpOf(game)]).toEqual([0, [6]]);
  });

  test.each([1, 30, 50])('a freeze holds the frame that a seek in wait %d has gone to', async (at) => {
    const { rewind, game, send } = begin(way);
    await send('cpin game.units.*.hp', (wait) => wait === at && rewind.seek(1));
    expect([rewind.frame, hpOf(game)]).toEqual([1, [1]]);
  });

  describe('a load that replaces every member', () => {
    async function load(whilePartDone) {
      const begun = begin(way);
      const { state, shell, send, tick, isPartDone } = begun;
      shell.run('save game.units all');
      tick();
      const before = snapshot(state);
      let parts = 0;
      await send('load game.units all', () => isPartDone() && whilePartDone(begun, parts++));
      return { ...begun, before, parts };
    }

    function expectWhole({ rewind, state, tick, before }) {
      tick();
      const after = snapshot(state);
      expect([hpOf(state), unreachedNodes(rewind)]).toEqual([[4], []]);
      rewind.seek(4);
      expect(differenceBetween(before, snapshot(state))).toBeUndefined();
      expect(rewind.replay()).toMatchObject({ ok: true });
      expect(differenceBetween(after, snapshot(state))).toBeUndefined();
    }

    test('is recorded in parts, with what a handler writes between them', async () => {
      const loaded = await load(({ game }, part) => {
        game.units[part].pos = game.units.at(-1 - part).pos;
        game.units.pop();
      });
      expect([loaded.parts > 5, loaded.isPartDone()]).toEqual([true, false]);
      expectWhole(loaded);
    });

    test.each([0, 6])('is kept by a seek after part %d', async (last) => {
      const loaded = await load(({ rewind }, part) => part === last && rewind.seek(1));
      expect([loaded.parts, loaded.rewind.frame, hpOf(loaded.state)]).toEqual([last + 1, 1, [1]]);
      loaded.rewind.seek(4);
      loaded.rewind.resume();
      expectWhole(loaded);
    });

    test('can be read from the moment that it is made', async () => {
      const seen = [];
      const loaded = await load(({ rewind }) => {
        const { view } = partsOf(rewind, 'a test').timeline;
        seen.push(view.copy(view.resolve([{ type: 'name', name: 'game' }])[0].value).units.at(-1));
      });
      expect(seen).toEqual([{ id: COUNT - 1, hp: 3, on: true, pos: { x: COUNT - 1, y: 0 } }]);
      expectWhole(loaded);
    });

    test('is finished by a tick, if the game is told to go on', async () => {
      const loaded = await load(({ rewind }) => rewind.resume());
      expect([loaded.parts, loaded.isPartDone(), loaded.rewind.paused]).toEqual([1, true, false]);
      expectWhole(loaded);
    });
  });
});

test('the panel shows a waiting game as live', async () => {
  const { viewer, send } = begin();
  const modes = new Set();
  await send('game.units.*.hp', () => viewer.status$.subscribe(({ mode }) => modes.add(mode)).unsubscribe());
  expect([...modes]).toEqual(['live']);
});

test.each([
  ['a seek', ({ rewind }) => rewind.seek(1), [true, [2]]],
  ['a pause', ({ rewind }) => rewind.pause(), [true, [6]]],
  ['another edit', ({ shell }) => shell.run('game.units.*.hp = 20'), [false, [40]]],
])('after %s between its steps, a line acts on the game as it is then', async (_, interrupt, expected) => {
  const begun = begin();
  await begun.send('game.units.*.hp *= 2', (wait) => wait === 3 && interrupt(begun));
  expect([begun.rewind.paused, hpOf(begun.game)]).toEqual(expected);
});

test('a cancelled line changes nothing, and lets the game go on', async () => {
  const { game, tick, send } = begin();
  const controller = new AbortController();
  const sent = send('game.units.*.hp = 9', (wait) => wait === 3 && controller.abort(), controller.signal);
  await expect(sent).rejects.toMatchObject({ code: 'CANCELLED' });
  expect([hpOf(game), tick()]).toEqual([[3], 4]);
});

test('playback waits for a print, and a seek still drops an edit that was made in the pause', async () => {
  const { rewind, game, tick, send, shell } = begin();
  rewind.pause();
  shell.run('game.time = 77');
  await send('game.units.*.hp');
  rewind.seek(3);
  rewind.resume();
  expect(game.time).toBe(3);

  rewind.play(-1);
  const { text, waits } = await send('game.units.*.hp', tick);
  expect([waits > 5, text.split('\n')[0], rewind.frame]).toEqual([true, 'game.units.0.hp = 3', 3]);
  tick();
  expect(rewind.frame).toBe(2);
});

test.each([{ immutable: true }, { copy: true }])(
  'an edit in a pause keeps what a store bound with %o gains meanwhile',
  async (options) => {
    const { rewind, tick, send } = begin('track', { count: 0 });
    let store = { chat: [], units: Array.from({ length: COUNT }, () => ({ hp: 1 })) };
    rewind.bind(
      'store',
      () => store,
      (next) => (store = next),
      options,
    );
    tick();
    rewind.pause();
    await send('store.units.*.hp = 9', (wait) => wait === 3 && (store = { ...store, chat: ['hi'] }));
    expect([store.chat, hpOf(store)]).toEqual([['hi'], [9]]);
  },
);

test("a print leaves a handler's writes to the update that it has begun", async () => {
  const { rewind, game, send } = begin();
  const tick = rewind.loop((clicks) => rewind.replaying && (game.time += clicks));
  rewind.beginUpdate();
  game.time++;
  expect((await send('game.units.*.hp')).waits).toBeGreaterThan(5);
  tick(1);
  expect(rewind.replay({ from: 3 })).toMatchObject({ ok: true });
});

test('a game that begins an update waits no longer', async () => {
  const { rewind, send } = begin();
  const answer = await send('game.units.*.hp', (wait) => wait === 2 && rewind.beginUpdate());
  expect(answer).toMatchObject({ ok: true, waits: 3 });
});

test('a waiting game makes no logs, as a paused one makes none', async () => {
  const { rewind, send } = begin();
  const frame = () => (rewind.log('drawn'), rewind.record());
  await send('game.units.*.hp', frame);
  frame();
  expect([rewind.frame, rewind.history.get('$logs.length', 4)]).toEqual([4, 1]);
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

test("a loaded member takes its own model's functions, though the game shifts the list meanwhile", async () => {
  const { rewind, game, shell, viewer, eachTurn } = begin();
  for (const unit of game.units) unit.who = () => unit.id;
  shell.run('save game.units all');
  const [first] = game.units;
  const tick = rewind.loop(() => game.units[0] === first && game.units.shift());
  let turns = 0;
  eachTurn(() => ++turns === 100 && tick());
  await viewer.runLine({ line: 'load game.units all' });
  expect([rewind.frame, game.units.filter(({ id, who }) => who() === id).length]).toEqual([4, COUNT]);
});

test('a short list is read with no wait', async () => {
  expect(await begin('track', { count: 200 }).send('game.units.*.hp')).toMatchObject({ ok: true, waits: 0 });
});

test("a viewer's settings can be read after the first step", async () => {
  const { viewer, game } = begin();
  await viewer.runLine({ line: 'game.units.*.hp = panel.height', panel: { height: 40 } });
  expect(hpOf(game)).toEqual([40]);
});

test("a server's match never waits", async () => {
  const { send } = begin('track', { moves: 'picture' });
  for (const line of ['game.units.*.hp += 1', 'save game all', 'load game all'])
    expect(await send(line)).toMatchObject({ ok: true, waits: 0 });
});

test('a large edit in a pause is shown, and recorded in parts when the game continues', async () => {
  const { rewind, game, tick, shell, viewer, send, isPartDone, eachTurn } = begin();
  shell.run('save game.units all');
  rewind.seek(1);
  await send('load game.units all');
  const { rows } = await viewer.tree({ tops: [`game.units.${COUNT - 1}.hp`], open: [], from: 0, to: 1 });
  expect(rows).toMatchObject([{ value: { text: '3' } }]);
  let parts = 0;
  eachTurn(() => (parts += Number(isPartDone())));
  await viewer.resumeGame({});
  expect([parts > 5, isPartDone(), tick(), hpOf(game)]).toEqual([true, false, 2, [4]]);
  expect(rewind.replay().ok).toBe(true);
});

test('a wrong case is mended from the first members, unless a later one has the name as it was typed', () => {
  const { game, shell } = begin();
  expect(shell.run('game.units.*.HP').text).toMatch(/^game.units.0.hp = 3\n/);
  game.units.at(-1).HP = 8;
  expect(shell.run('game.units.*.HP').text).toBe(`game.units.${COUNT - 1}.HP = 8`);
});
