// The model of `stateEvery`: a twin that stores every frame gets the same commands, and the two must always agree.
// node scripts/run.js THIS_FILE SIZE FIRST_SEED RUNS prints a line for each seed that fails.
import assert from 'node:assert/strict';
import { createRewind, readRecording } from 'tickback';
import { internalsOf } from '../../../lib/rewind/internals.js';
import { applyEdits, createCrowd, EDITS, move, NAMES } from '../../capture/crowd.js';
import { applyEdit, createGraph, drift, Orc } from '../../capture/tangled-graph.js';
import { snapshot } from '../../support/snapshot.js';
import { lookOf, randomOf } from '../../timeline/load/model/game.js';

function createGame(way, isLarge, options) {
  const rewind = createRewind({ ...options, seed: 1, names: { ...NAMES, Orc, abs: Math.abs } });
  const isFixed = way === 'trackedOnly';
  const raw = createGraph();
  let state = raw;
  if (way === 'bind')
    rewind.bind(
      'game',
      () => raw,
      () => {},
    );
  else state = way === 'proxy' ? rewind.proxy('game', raw) : rewind.track('game', raw, { trackedOnly: isFixed });
  const crowd = isLarge ? rewind.track('crowd', createCrowd()) : undefined;

  /** One number stands for all the edits. */
  function edit(input) {
    const { below, pick, times } = randomOf(input);
    const number = () => below(1_000_000);
    for (let count = below(5); count > 0; count--) {
      const [route, other] = [times(below(4), number), times(below(3), number)];
      applyEdit(state, { route, action: number(), key: number(), value: number(), other }, isFixed);
    }
    if (crowd)
      applyEdits(
        crowd,
        times(below(4), () => ({ name: pick(Object.keys(EDITS)), a: below(12), b: below(12) })),
      );
  }
  const looped = rewind.loop((input) => {
    edit(input);
    drift(state, isFixed);
    if (crowd) move(crowd, [1, 13, 1000][input % 3]);
    if (input % 3 === 0) rewind.plot('roll', rewind.random());
    // A draw that is not recorded makes its stretch run twice.
    if (input % 23 === 0) Math.random();
    if (input % 5 === 0 && !rewind.replaying) rewind.log('input', { input });
  });
  return {
    rewind,
    edit,
    tick: looped,
    look: () => lookOf(raw, crowd),
    objects: () => [...snapshot(raw, crowd).keys()],
  };
}

function play(seed: number, isLarge: boolean): void {
  const { below, pick, times } = randomOf(seed);
  const way = pick(['track', 'track', 'proxy', 'trackedOnly', 'bind']);
  const limits = pick([{}, {}, { maxFrames: 9 }, { maxFrames: 40 }, { maxBytes: isLarge ? 2_500_000 : 400_000 }]);
  const options = { ...limits, stateEvery: pick([2, 3, 7, 60]) };
  const game = createGame(way, isLarge, options);
  const twin = createGame(way, isLarge, {});
  const both = (action) => [game, twin].forEach(action);
  const { rewind } = game;
  const { history } = rewind;
  const input = () => below(2 ** 30);
  const someFrame = () => history.first + below(history.last - history.first + 1);
  /** By frame: the live objects of the frames that are sure to have been stored with state. */
  let originals = [];

  function expectAgreement() {
    assert.equal(rewind.frame, twin.rewind.frame);
    assert.equal(game.look(), twin.look());
  }
  function seek(frame = someFrame()) {
    both((each) => each.rewind.seek(frame));
    expectAgreement();
    if (originals[frame]) assert.ok(game.objects().every((object, index) => object === originals[frame][index]));
  }
  function resume() {
    originals = originals.slice(0, rewind.frame + 1);
    both((each) => each.rewind.resume());
  }
  function tick(count) {
    resume();
    for (const each of times(count, input)) {
      both(({ tick }) => tick(each));
      if (rewind.frame % options.stateEvery === 0 && !limits.maxFrames) originals[rewind.frame] = game.objects();
    }
    expectAgreement();
  }
  function edit() {
    const edits = input();
    both((each) => internalsOf(each.rewind, 'edit').edit(() => each.edit(edits)));
  }
  /** Changes follow objects by id, so these agree only if a fill's ids fit those of the stored states around it. */
  function expectSameFrames(recording, from, to) {
    const changesIn = (each) => each.diff(from, to).map(({ path }) => path.replace(/#\d+/g, '#'));
    assert.deepEqual(changesIn(recording), changesIn(twin.rewind.history));
    assert.deepEqual(recording.logs({ from, to }), twin.rewind.history.logs({ from, to }));
    assert.deepEqual(recording.plot('roll', { from, to }), twin.rewind.history.plot('roll', { from, to }));
  }

  const commands = {
    tick: () => tick(1 + below(12)),
    tickMore: () => tick(1 + below(isLarge ? 4 : 30)),
    seek: () => seek(),
    step: () => (
      seek(),
      seek(Math.min(history.last, rewind.frame + 1)),
      seek(Math.max(history.first, rewind.frame - 2))
    ),
    resume: () => (seek(), below(2) && edit(), tick(1)),
    edit: () => (resume(), edit(), tick(1)),
    read: () => (resume(), assert.equal(lookOf(history.get('game')), lookOf(twin.rewind.history.get('game')))),
    hook() {
      const edits = input();
      const removers = [game, twin].map((each) => each.rewind.afterUpdate(() => each.edit(edits)));
      tick(1);
      for (const remove of removers) remove();
    },
    replay() {
      const [from, to] = [someFrame(), someFrame()].sort((a, b) => a - b);
      assert.deepEqual(rewind.replay({ from, to }), { ok: true, frames: to - from });
      twin.rewind.seek(to);
      expectAgreement();
    },
    fill() {
      const from = someFrame();
      const to = Math.min(history.last, from + (limits.maxBytes ? 1 : 1 + below(4)));
      rewind.fill({ from, to });
      expectAgreement();
      // A fill may be a live game's first reason to store a state, which can evict.
      if (from < history.first) return;
      expectSameFrames(history, from, Math.min(to, from + 1));
      expectSameFrames(readRecording(rewind.save()), from, Math.min(to, from + 1));
    },
    why() {
      const frame = someFrame();
      const [write, expected] = [game, twin].map((each) => each.rewind.why('game.list', frame));
      if (expected?.frame > history.first)
        assert.deepEqual([write?.frame, write?.reason], [expected.frame, expected.reason]);
      expectAgreement();
    },
    load() {
      const other = createGame(way, isLarge, options);
      other.rewind.load(rewind.save());
      for (const frame of times(2, someFrame)) {
        seek(frame);
        other.rewind.seek(frame);
        assert.equal(other.look(), game.look());
      }
      const next = input();
      resume();
      other.rewind.resume();
      for (const each of [game, twin, other]) each.tick(next);
      assert.equal(other.look(), twin.look());
    },
  };

  tick(1);
  for (let count = isLarge ? 15 : 40; count > 0; count--) {
    const name = pick(Object.keys(commands));
    if (process.env.TICKBACK_VERBOSE) console.log(name, way, options, [history.first, rewind.frame, history.last]);
    commands[name]();
    assert.ok(history.last - history.first < (limits.maxFrames ?? Infinity));
    if (name.startsWith('tick')) assert.ok(history.bytes <= (limits.maxBytes ?? Infinity));
  }
  rewind.pause();
  for (let frame = history.last; frame >= history.first; frame--) seek(frame);
}

const [size, firstSeed, runs] = process.argv.slice(2);
// A load may doubt what looks alike. Nothing else deserves a warning.
console.warn = (message) => assert.match(message, /may not be exact/);
let passed = 0;
for (let seed = Number(firstSeed); seed < Number(firstSeed) + Number(runs); seed++) {
  try {
    play(seed, size === 'large');
    passed++;
  } catch (error) {
    console.log(`Seed ${seed}: ${(error as Error).stack}`);
    process.exitCode = 1;
  }
}
console.log(`${passed} of ${runs} passed`);
