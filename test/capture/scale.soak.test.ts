import { expectRefusal } from '../base/refusals.js';
import { start, WAYS } from './ways-in.js';

/** What the frame that `write` makes adds to the history, beyond what a frame with no change adds. */
function costOf({ history, frame }, write) {
  const bytesOf = (action) => {
    const before = history.bytes;
    frame(action);
    return history.bytes - before;
  };
  bytesOf(() => undefined);
  return bytesOf(write);
}

describe.each(WAYS)('under %s', (way) => {
  test('a linked list of 200,000 nodes is recorded, restored and read', () => {
    const tail = { n: 0, next: null };
    let head = tail;
    for (let n = 1; n < 200_000; n++) head = { n, next: head };
    const state = { head, tail };
    const { rewind, history, game, frame } = start(way, state);
    frame(() => (game.tail.n = -1));
    frame(() => (game.head = null));
    rewind.seek(0);
    expect([state.head === head, tail.n]).toEqual([true, 0]);
    let length = 0;
    for (let link = history.get('game.head', 0); link; link = link['next']) length++;
    expect(length).toBe(200_000);
    const [change] = history.changes('game.head', { to: 1 });
    expect(history.get(change.path, 1)).toBe(-1);
  });

  const entities = () => Array.from({ length: 10_000 }, (_, id) => ({ id }));
  test.each<[string, () => unknown, (collection) => unknown]>([
    ['an array', entities, (list) => list.shift()],
    ['a Set', () => new Set(entities()), (set) => set.delete(set.values().next().value)],
    ['a Map', () => new Map(entities().entries()), (map) => map.delete(0)],
    ['a lookup table', () => ({ ...entities() }), (table) => delete table[0]],
  ])('removing the first of 10,000 entities from %s is one small change', (_, create, remove) => {
    const run = start(way, { entities: create() });
    // The history grows in steps of a kilobyte or so.
    expect(costOf(run, () => remove(run.game.entities))).toBeLessThan(2000);
    expect(run.history.diff(1, 2)).toMatchObject([{ before: { id: 0 }, after: undefined }]);
  });

  test('a sparse array costs by its members', () => {
    const list = [];
    list[4_000_000_000] = 'far';
    const { history, idle } = start(way, { list });
    idle(100);
    expect(history.get('game.list.4000000000')).toBe('far');
    expect(history.bytes).toBeLessThan(100_000);
  });

  test('a 50 MB buffer that never changes does not crowd out the history', () => {
    const state = { tiles: new Uint8Array(50e6).fill(7), n: 0 };
    const { rewind, history, game, frame } = start(way, state, { outsideWrites: false });
    for (let tick = 0; tick < 40; tick++) frame(() => game.n++);
    rewind.seek(20);
    rewind.resume();
    frame(() => game.n++);
    expect([history.first, history.last, rewind.discarded.last]).toEqual([0, 21, 40]);
    expect(history.bytes).toBeLessThan(state.tiles.length * 1.1);
  });

  test('a buffer past the budget is named by its path', () => {
    const state = { level: { tiles: new Uint8Array(50e6) } };
    const error = expectRefusal(() => start(way, state, { maxBytes: 2 ** 24 }), 'STATE_TOO_LARGE', 'maxBytes');
    expect(error.path).toBe('game.level.tiles');
  });
});

test('a graph with no end is refused', () => {
  const endless = () => new Proxy({ next: null }, { getOwnPropertyDescriptor: describeNext, get: endless });
  const describeNext = (target, key) =>
    key === 'next' ? { ...Object.getOwnPropertyDescriptor(target, key), value: endless() } : undefined;
  expectRefusal(() => start('track', endless(), { maxBytes: 2 ** 20 }), 'STATE_TOO_LARGE');
});
