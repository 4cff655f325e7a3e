// Work is counted, never timed: each test compares a job with one that is ten times as large.
import { createRewind } from 'tickback';
import { Layout } from '../../lib/capture/classify/layout.js';
import { ResolvedFrame } from '../../lib/capture/restore/resolved-frame.js';
import type { History } from '../../lib/recording/recording.js';
import { tableLines } from '../../lib/recording/text/table.js';
import { NodeReader } from '../../lib/store/node-reader.js';
import { ObjectTable } from '../../lib/timeline/object-table.js';
import { snapshot } from '../support/snapshot.js';

afterEach(() => jest.restoreAllMocks());

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

function expectLinear(work: (size: number) => number): void {
  expect(work(400)).toBeLessThanOrEqual(Math.max(work(40), 40) * 15);
}

/** The work of `job` is how often it calls a method. */
function callsOf(owner, method: string, job: (size: number) => void) {
  return (size: number): number => {
    const spy = jest.spyOn(owner, method);
    job(size);
    const { length } = spy.mock.calls;
    spy.mockRestore();
    return length;
  };
}

test.each([
  ['roots', (rewind, size) => times(size, (n) => rewind.track(`npc${n}`, { x: n }))],
  [
    'keys with one ending',
    (rewind, size) =>
      rewind.track(
        'all',
        times(size, (n) => ({ [`n${n}_position_component`]: n })),
      ),
  ],
  [
    'symbol keys',
    (rewind, size) =>
      rewind.track(
        'all',
        times(size, (n) => ({ [Symbol(`tag${n}`)]: n })),
      ),
  ],
  [
    'named objects',
    (rewind, size) => {
      const names = Object.fromEntries(times(size, (n) => [`npc${n}`, { x: n }]));
      rewind.track('all', Object.values(names), { names });
    },
  ],
])('finding the layouts of many %s', (_, add) => {
  expectLinear(
    callsOf(Layout.prototype, 'fits', (size) => {
      const rewind = createRewind();
      add(rewind, size);
      rewind.record();
    }),
  );
});

test('many roots whose afterRestore reads its objects', () => {
  expectLinear(
    callsOf(ResolvedFrame.prototype, 'layoutOf', (size) => {
      const rewind = createRewind();
      const given = [];
      const npcs = times(size, (n) => rewind.track(`npc${n}`, { n }, { afterRestore: (own) => given.push(...own) }));
      rewind.record();
      rewind.seek(0);
      expect(given).toEqual(npcs);
    }),
  );
});

describe('entities that refer to their world share one copy of it', () => {
  test.each([
    ['get', (history) => history.get('world.npcs.*', 0)],
    ['diff', (history) => history.diff(0, 1)],
    ['changes', (history) => history.changes('world.npcs')],
  ])('in the answer of %s', (_, ask) => {
    expectLinear((size) => {
      const rewind = createRewind();
      const world = rewind.track('world', { npcs: [] });
      world.npcs = times(size, (n) => ({ n, world }));
      rewind.record();
      world.npcs.length /= 2;
      rewind.record();
      return snapshot(ask(rewind.history)).size;
    });
  });
});

test('a table of many plots', () => {
  expectLinear(
    callsOf(NodeReader.prototype, 'entry', (size) => {
      const rewind = createRewind();
      rewind.track('game', {});
      const plots = times(size, (n) => `speed${n}`);
      rewind.loop(() => plots.forEach((name, n) => rewind.plot(name, n)))();
      const lines = [...tableLines(rewind.history as History, { paths: [], plots, format: 'csv' })];
      expect(lines.at(-1)!.split(',').slice(2)).toEqual(times(size, String));
    }),
  );
});

test('reading many functions that were removed one a frame', () => {
  expectLinear(
    callsOf(ObjectTable.prototype, 'entriesAt', (size) => {
      const rewind = createRewind();
      const timers = rewind.track(
        'timers',
        times(size, (n) => () => n),
      );
      const all = [...timers];
      for (rewind.record(); timers.pop(); rewind.record());
      expect(rewind.history.get('timers', 0)).toEqual(all);
    }),
  );
});

test('no Map is given many long strings of one length, which V8 would hash alike', () => {
  const maps = times(60, (n) => `${n}`.padStart(17_000, '.'));
  const rewind = createRewind();
  const game = rewind.track('game', { maps: [...maps], again: maps.map((text) => `${text}!`.slice(0, -1)) });
  const set = jest.spyOn(Map.prototype, 'set');
  rewind.record();
  const holders = set.mock.contexts.filter((_, call) => set.mock.calls[call][0]?.length === 17_000);
  set.mockRestore();
  expect(holders).toHaveLength(maps.length);
  expect(Math.max(...holders.map((map) => holders.filter((other) => other === map).length))).toBeLessThan(10);

  game.maps = game.again = [];
  rewind.record();
  game.maps = [...maps].reverse();
  rewind.record();
  expect([0, 2].map((frame) => rewind.history.get('game.maps.59', frame))).toEqual([maps[59], maps[0]]);
});
