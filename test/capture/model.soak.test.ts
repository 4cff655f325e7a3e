import fc from 'fast-check';
import { createRewind } from 'tickback';
import { differenceBetween, snapshot } from '../support/snapshot.js';
import { anEdit, applyEdit, createGraph, drift } from './tangled-graph.js';
import { unreachedNodes } from './unreached.js';

const WAYS_IN = {
  track: (rewind, graph) => rewind.track('game', graph),
  proxy: (rewind, graph) => rewind.proxy('game', graph),
  trackedOnly: (rewind, graph) => rewind.track('game', graph, { trackedOnly: true }),
  bind: (rewind, graph) => {
    rewind.bind(
      'game',
      () => graph,
      (restored) => expect(restored).toBe(graph),
    );
    return graph;
  },
};

const edits = fc.array(anEdit, { maxLength: 5 });
const aCommand = fc.oneof(
  {
    weight: 12,
    arbitrary: fc.record({ type: fc.constant('tick'), edits, outside: edits, hooked: edits, repeats: fc.nat(3) }),
  },
  { weight: 3, arbitrary: fc.record({ type: fc.constant('seek'), to: fc.nat(), edits }) },
  { weight: 2, arbitrary: fc.record({ type: fc.constant('resume'), to: fc.nat(), edits }) },
  { weight: 1, arbitrary: fc.record({ type: fc.constant('pending'), to: fc.nat(), edits }) },
  { weight: 1, arbitrary: fc.record({ type: fc.constant('replay'), to: fc.nat(), compare: fc.boolean() }) },
);
const someLimits = fc.constantFrom({}, { maxFrames: 5 }, { maxFrames: 40 }, { maxBytes: 400_000 });

/** The model is a snapshot of the live graph for each frame. */
function play(way, usesLoop, limits, commands) {
  const rewind = createRewind(limits);
  const graph = createGraph();
  const game = WAYS_IN[way](rewind, graph);
  const apply = (list) => list.forEach((edit) => applyEdit(game, edit, way === 'trackedOnly'));
  const update = (list) => (apply(list), drift(game, way === 'trackedOnly'));
  const tick = usesLoop ? rewind.loop(update) : (list) => (update(list), rewind.record());
  let hooked = [];
  rewind.afterUpdate(() => apply(hooked));

  const model = [snapshot(graph)];
  rewind.record();
  const expectToBe = (expected) => expect(differenceBetween(expected, snapshot(graph))).toBeUndefined();
  const seek = (choice) => {
    const { first, last } = rewind.history;
    rewind.seek(first + (choice % (last - first + 1)));
    expectToBe(model[rewind.frame]);
  };

  for (const command of commands) {
    if (command.type === 'tick') {
      rewind.resume();
      apply(command.outside);
      for (let repeat = 0; repeat <= command.repeats; repeat++) {
        hooked = repeat === 0 ? command.hooked : [];
        tick(repeat === 0 ? command.edits : []);
        model[rewind.frame] = snapshot(graph);
        expect(unreachedNodes(rewind)).toEqual([]);
      }
    } else if (command.type === 'pending') {
      rewind.resume();
      apply(command.edits);
      const pending = snapshot(graph);
      seek(command.to);
      rewind.seek(rewind.history.last);
      rewind.resume();
      expectToBe(pending);
    } else if (command.type === 'replay') {
      if (!usesLoop) continue;
      seek(command.to);
      const { last } = rewind.history;
      expect(rewind.replay({ from: rewind.frame })).toEqual({ ok: true, frames: expect.any(Number) });
      expectToBe(model[last]);
    } else {
      seek(command.to);
      apply(command.edits);
      if (command.type === 'seek') seek(command.to >> 4);
      else rewind.resume();
    }
    const { first, last, bytes } = rewind.history;
    expect(bytes + (rewind.discarded?.bytes ?? 0)).toBeLessThanOrEqual(limits.maxBytes ?? Infinity);
    expect(last - first).toBeLessThan(limits.maxFrames ?? Infinity);
  }
  for (let choice = rewind.history.last - rewind.history.first; choice >= 0; choice--) seek(choice);
}

describe.each(Object.keys(WAYS_IN))('random edits, seeks, resumes and evictions under %s', (way) => {
  test.each([
    ['record', false],
    ['loop', true],
  ])('agree with a model, with %s', (_, usesLoop) => {
    const commands = fc.array(aCommand, { minLength: 20, maxLength: 60 });
    const property = fc.property(someLimits, commands, (limits, list) => play(way, usesLoop, limits, list));
    fc.assert(property, {
      seed: Number(process.env.TICKBACK_SEED ?? 1),
      numRuns: Number(process.env.TICKBACK_RUNS ?? 25),
      endOnFailure: true,
    });
  });
});
