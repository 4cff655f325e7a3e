import fc from 'fast-check';
import { createRewind, readRecording } from 'tickback';
import { plain } from '../recording/file/golden/game.js';
import { differenceBetween, snapshot } from '../support/snapshot.js';
import { applyEdits, createCrowd, EDITS, move, NAMES } from './crowd.js';
import { unreachedNodes } from './unreached.js';

// Few bodies are edited, so that the edits meet.
const aBody = fc.nat(11);
const edits = fc.array(fc.record({ name: fc.constantFrom(...Object.keys(EDITS)), a: aBody, b: aBody }), {
  maxLength: 6,
});
/** What the game does between several scans for outside writes, all in one frame. */
const scans = fc.array(edits, { maxLength: 3 });
const aCommand = fc.oneof(
  {
    weight: 10,
    arbitrary: fc.record({
      type: fc.constant('tick'),
      every: fc.constantFrom(1, 2, 13, 1000),
      edits,
      outside: edits,
      hooked: edits,
      scans,
    }),
  },
  {
    weight: 4,
    arbitrary: fc.record({ type: fc.constantFrom('seek', 'resume', 'pending'), to: fc.nat(), edits, scans }),
  },
  { weight: 2, arbitrary: fc.record({ type: fc.constantFrom('replay', 'undo', 'load'), to: fc.nat() }) },
);
const someLimits = fc.constantFrom({}, { maxFrames: 12 }, { maxBytes: 1_500_000 });

function createGame(limits) {
  const rewind = createRewind({ ...limits, names: NAMES });
  const game = rewind.track('game', createCrowd());
  const tick = rewind.loop((every, list) => (move(game, every), applyEdits(game, list)));
  return { rewind, game, tick };
}

/** An id for each node that stands for an object. */
function idsOf(rewind) {
  const { nodes, dictionary } = rewind.history.source.capture;
  const ids = nodes.values.flatMap((object, handle) =>
    nodes.policies[handle] ? [[object, dictionary.id(handle)]] : [],
  );
  expect(new Map(ids).size).toBe(ids.length);
  return new Map(ids);
}

function play(limits, commands) {
  const { rewind, game, tick } = createGame(limits);
  let hooked = [];
  rewind.afterUpdate(() => applyEdits(game, hooked));
  let model = [snapshot(game)];
  let discarded;
  rewind.record();
  const expectToBe = (expected) => expect(differenceBetween(expected, snapshot(game))).toBeUndefined();
  const seek = (choice) => {
    const { first, last } = rewind.history;
    rewind.seek(first + (choice % (last - first + 1)));
    expectToBe(model[rewind.frame]);
  };
  const resume = () => {
    if (rewind.frame < rewind.history.last) discarded = [...model];
    rewind.resume();
  };

  const scanBetween = (between) => {
    const { capture } = rewind.history.source;
    for (const list of between) {
      capture.scanOutside(false);
      applyEdits(game, list);
    }
  };

  for (const command of commands) {
    if (command.type === 'tick') {
      resume();
      applyEdits(game, command.outside);
      scanBetween(command.scans);
      hooked = command.hooked;
      tick(command.every, command.edits);
      model[rewind.frame] = snapshot(game);
      expect(unreachedNodes(rewind)).toEqual([]);
    } else if (command.type === 'pending') {
      resume();
      applyEdits(game, command.edits);
      scanBetween(command.scans);
      const pending = snapshot(game);
      seek(command.to);
      rewind.seek(rewind.history.last);
      resume();
      expectToBe(pending);
    } else if (command.type === 'replay') {
      seek(command.to);
      expect(rewind.replay({ from: rewind.frame })).toEqual({ ok: true, frames: expect.any(Number) });
      expectToBe(model[rewind.history.last]);
    } else if (command.type === 'undo') {
      if (!rewind.discarded) continue;
      rewind.load(rewind.discarded);
      [model, discarded] = [discarded, model];
      expectToBe(model[rewind.frame]);
    } else if (command.type === 'load') {
      const other = createGame(limits);
      const bytes = rewind.save();
      other.rewind.load(bytes);
      seek(command.to);
      other.rewind.seek(rewind.frame);
      expect(plain(other.game)).toEqual(plain(game));
      expect(readRecording(bytes).get('game.bodies.*.id', rewind.frame)).toEqual(game.bodies.map(({ id }) => id));
    } else {
      seek(command.to);
      applyEdits(game, command.edits);
      if (command.type === 'seek') seek(command.to >> 4);
      else resume();
    }
  }
  for (let choice = rewind.history.last - rewind.history.first; choice >= 0; choice--) seek(choice);
}

test('random edits, seeks, resumes, loads and evictions of a large state agree with a model', () => {
  const commands = fc.array(aCommand, { minLength: 25, maxLength: 45 });
  fc.assert(fc.property(someLimits, commands, play), {
    seed: Number(process.env.TICKBACK_SEED ?? 1),
    numRuns: Number(process.env.TICKBACK_RUNS ?? 8),
    endOnFailure: true,
  });
});

describe('among objects made afresh each tick', () => {
  test.each(Object.keys(EDITS))('an update that %s changes no id, and is restored', (name) => {
    const { rewind, game, tick } = createGame({});
    for (let count = 0; count < 4; count++) tick(1, [{ name: 'uses a plain one', a: 3, b: 0 }]);
    tick(1, [{ name: 'keeps the old one in a list', a: 9, b: 0 }]);
    const [before, ids] = [snapshot(game), idsOf(rewind)];
    const lastId = Math.max(...ids.values());
    tick(1000, [{ name, a: 3, b: 5 }]);
    const after = snapshot(game);
    const isWrong = ([object, id]) => (ids.has(object) ? id !== ids.get(object) : id <= lastId);
    expect([...idsOf(rewind)].filter(isWrong)).toEqual([]);
    const [recorded, live] = [rewind.history.get('game.bodies.*.pos'), game.bodies.map(({ pos }) => pos)];
    expect(recorded.map(Reflect.ownKeys)).toEqual(live.map(Reflect.ownKeys));
    rewind.step(-1);
    expect(differenceBetween(before, snapshot(game))).toBeUndefined();
    rewind.step(1);
    expect(differenceBetween(after, snapshot(game))).toBeUndefined();
  });

  test('the rolling check may find a new key on the holder, or on the old one', () => {
    const { rewind, game, tick } = createGame({});
    for (let count = 0; count < 40; count++) {
      if (count === 4) for (const body of game.bodies) body[Symbol.for('mark')] = 0;
      for (const { pos } of game.bodies) pos[Symbol.for('mark')] = 0;
      tick(1, []);
      expect(unreachedNodes(rewind)).toEqual([]);
      expect(rewind.history.get('game.bodies.*.pos')).toEqual(game.bodies.map(({ pos }) => pos));
    }
  });

  test('one that is named, opaque, claimed or a proxy is treated as such', () => {
    const [named, opaque, claimed] = [1, 2, 3].map((x) => ({ x, y: 0 }));
    const rewind = createRewind({ names: { named } });
    const { bodies } = rewind.track('game', createCrowd(), { opaque: (value) => value === opaque });
    rewind.track('engine', {}, { claims: (value) => value === claimed, ignore: ['y'] });
    const proxied = createRewind().proxy('other', { x: 4, y: 0 });
    const { proxy: revoked, revoke } = Proxy.revocable({ x: 5, y: 0 }, {});
    revoke();
    for (let count = 0; count < 4; count++) rewind.record();
    const given = [named, opaque, claimed, proxied, revoked];
    given.forEach((pos, index) => (bodies[index].pos = pos));
    rewind.record();
    for (const pos of given.slice(0, 4)) pos.y = 7;
    rewind.record();
    rewind.seek(0);
    rewind.seek(4);
    expect(given.map((pos, index) => bodies[index].pos === pos)).toEqual([true, true, true, true, true]);
    expect(given.slice(0, 4).map(({ y }) => y)).toEqual([0, 7, 7, 0]);
    const { nodes } = rewind.history.source.capture;
    expect(nodes.layoutOf(nodes.objects.get(named)).givenName).toBe('named');
  });

  test.each([
    ['a field', (camera, pos) => (camera.target = pos)],
    ['a new object', (camera, pos) => (camera.target = { pos })],
    ['fields just like it', (camera, pos) => (camera.marks[7].at = pos)],
    ['both', (camera, pos) => (camera.target = camera.marks[7].at = pos)],
  ])('one that a later root holds in %s keeps the options of the first', (_, hold) => {
    const { rewind, game } = createGame({});
    const marks = Array.from({ length: 300 }, () => ({ at: { x: 0, y: 0 } }));
    const camera = rewind.track('camera', { marks, target: null }, { ignore: ['z'], compare: false });
    const tick = rewind.loop((index) => (move(game, 1), index && hold(camera, game.bodies[index].pos)));
    const { nodes } = rewind.history.source.capture;
    for (const index of [0, 0, 0, 3, 3, 5]) {
      tick(index);
      expect(nodes.layoutOf(nodes.objects.get(game.bodies[index].pos)).policy.root).toBe('game');
      expect(unreachedNodes(rewind)).toEqual([]);
    }
  });

  test('a key that only a later root ignores is recorded, and replays', () => {
    const { rewind, game } = createGame({});
    const camera = rewind.track('camera', { target: null }, { ignore: ['y'] });
    const tick = rewind.loop(() => (move(game, 1), (camera.target = game.bodies[rewind.now() > 50 ? 3 : 0].pos)));
    for (let count = 0; count < 6; count++) tick();
    expect(rewind.history.series('game.bodies.3.pos.y')).toEqual([3, 4, 5, 6, 7, 8, 9]);
    expect(rewind.replay()).toEqual({ ok: true, frames: 6 });
  });

  test('changes and why see each new object and its numbers', () => {
    const { rewind, tick } = createGame({});
    for (let count = 0; count < 6; count++) tick(1, []);
    expect(rewind.history.series('game.bodies.3.pos.y')).toEqual([3, 4, 5, 6, 7, 8, 9]);
    expect(rewind.history.changes('game.bodies.3.pos.x', { from: 6 })).toMatchObject([{ before: 2.25, after: 2.5 }]);
    for (const path of ['game.bodies.3.pos', 'game.bodies.3.pos.x'])
      expect(rewind.why(path)).toMatchObject({ frame: 6, stack: expect.stringMatching(/^[^\n]*crowd\.ts/) });
    expect(rewind.history.costs()[0].path).toBe('game.bodies.*.pos');
  });
});
