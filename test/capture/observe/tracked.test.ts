import { createRewind, tracked } from 'tickback';
import { expectRefusal } from '../../base/refusals.js';
import { AWKWARD_VALUES } from '../stories.js';

class Hero {
  @tracked accessor hp: unknown = 3;
}

const FORMS = {
  'tracked()': () => {
    const hp = tracked<unknown>(3);
    return { owner: { hp }, read: () => hp.value, write: (value) => (hp.value = value) };
  },
  '@tracked': () => {
    const owner = new Hero();
    return { owner, read: () => owner.hp, write: (value) => (owner.hp = value) };
  },
};
const ROOTS = {
  track: (rewind, owner) => rewind.track('hero', owner),
  trackedOnly: (rewind, owner) => rewind.track('hero', owner, { trackedOnly: true }),
  proxy: (rewind, owner) => rewind.proxy('hero', owner),
};

describe.each(Object.keys(FORMS).flatMap((form) => Object.keys(ROOTS).map((way) => [form, way])))(
  '%s under %s',
  (form, way) => {
    function begin(rewind = createRewind(), field = FORMS[form]()) {
      ROOTS[way](rewind, field.owner);
      rewind.record();
      return { rewind, ...field, store: (value) => (field.write(value), rewind.record()) };
    }

    test('restores every kind of value', () => {
      const { rewind, read, store } = begin();
      const values = [...AWKWARD_VALUES, {}, [], Symbol('x'), 1];
      values.forEach(store);
      values.forEach((value, index) => {
        rewind.seek(index + 1);
        expect(read()).toBe(value);
      });
    });

    test('is transparent in a path', () => {
      const { rewind, store } = begin();
      store(4);
      expect(rewind.history.changes('hero')).toEqual([{ frame: 1, path: 'hero.hp', before: 3, after: 4 }]);
      expect(rewind.history.get('hero')).toEqual({ hp: 4 });
    });

    test('a write that is taken back within the tick is no change', () => {
      const { rewind, write, store } = begin();
      write(9);
      store(3);
      expect(rewind.history.diff(0, 1)).toEqual([]);
    });

    test('still reports its writes after a resume from the past', () => {
      const { rewind, store } = begin();
      [4, 5].forEach(store);
      rewind.seek(1);
      rewind.resume();
      [5, 6].forEach(store);
      expect(rewind.history.series('hero.hp')).toEqual([3, 4, 5, 6]);
    });

    test('reports to two rewinds, and to the second when the first is disposed', () => {
      const field = FORMS[form]();
      const [first, second] = [begin(createRewind(), field), begin(createRewind(), field)];
      first.store(4);
      second.rewind.record();
      expect(first.rewind.history.series('hero.hp')).toEqual([3, 4]);
      first.rewind.dispose();
      second.store(5);
      expect(second.rewind.history.series('hero.hp')).toEqual([3, 4, 5]);
    });
  },
);

test('a Tracked works with no rewind, in arithmetic and in JSON', () => {
  const hp = tracked(3);
  hp.value++;
  expect([+hp, JSON.stringify({ hp })]).toEqual([4, '{"hp":4}']);
});

test('a Tracked can be a root', () => {
  const rewind = createRewind();
  const score = rewind.track('score', tracked(0));
  rewind.record();
  score.value = 5;
  rewind.record();
  rewind.seek(0);
  expect([score.value, rewind.history.series('score')]).toEqual([0, [0, 5]]);
});

test('@tracked on a plain field says what to write', () => {
  const decorate = tracked as (value: unknown, context: unknown) => unknown;
  expectRefusal(() => decorate(undefined, { kind: 'field', name: 'hp' }), 'BAD_DECORATOR', 'accessor');
});

test('trackedOnly records Tracked fields and members, and takes plain fields as constant', () => {
  const rewind = createRewind();
  const state = { name: 'old', heroes: [new Hero()], seen: new Set(), byId: new Map() };
  rewind.track('game', state, { trackedOnly: true });
  rewind.record();
  state.name = 'new';
  state.heroes[0].hp = 0;
  state.heroes.push(new Hero());
  state.seen.add(1);
  state.byId.set(1, 2);
  rewind.record();
  expect(rewind.history.get('game.name')).toBe('old');
  rewind.seek(0);
  expect([state.name, state.heroes.map(({ hp }) => hp), state.seen.size, state.byId.size]).toEqual(['new', [3], 0, 0]);
});
