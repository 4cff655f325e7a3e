import type { Rewind, TrackOptions } from 'tickback';

/** What a game needs of Vue, valtio or MobX. */
export interface Kit {
  track(rewind: Rewind, name: string, state: object, options?: TrackOptions): () => void;
  observable<T extends object>(value: T): T;
  map(): Map<unknown, unknown>;
  set(): Set<unknown>;
  /** Makes an instance observable, from inside its constructor. Returns what the game is to hold. */
  instance<T extends object>(value: T): T;
  /** An object that the library must leave as it is. */
  plain<T extends object>(value: T): T;
  /** A value that is worked out again only when the library says that its inputs have changed. */
  view<State extends object, T>(state: State, render: (state: State) => T): () => T;
  /** Calls `effect` after each change to what `read` reads: at once, or else in the library's own time. */
  subscribe(state: object, read: () => unknown, effect: () => void, atOnce: boolean): void;
}

export class Orc {
  hp = 10;
  target: object | null = null;

  constructor(public id: number) {}

  get isHurt() {
    return this.hp < 10;
  }

  hit(damage: number) {
    this.hp -= damage;
  }
}

/** All that can be read, with the order of keys, and with a number in place of an object that was met before. */
export function describeState(value: unknown, met = new Map<unknown, number>()): unknown {
  if (typeof value !== 'object' || value === null) return Object.is(value, -0) ? '-0' : `${value}`;
  if (met.has(value)) return `#${met.get(value)}`;
  met.set(value, met.size);
  const tag = Object.prototype.toString.call(value).slice(8, -1);
  const inner = (each: unknown) => describeState(each, met);
  if (tag === 'Date') return Number(value);
  if (tag === 'Map') return [tag, ...[...(value as Map<unknown, unknown>)].map((entry) => entry.map(inner))];
  if (tag === 'Set' || Array.isArray(value)) return [tag, ...Array.from(value as unknown[], inner)];
  const fields = Object.keys(value).map((key) => [key, inner(value[key])]);
  return value instanceof Orc ? ['Orc', value.isHurt, ...fields] : fields;
}

/** A game that makes a few changes of every kind in each tick. Which ones depends on the seed and the tick alone. */
export function storeGame(kit: Kit, rewind: Rewind, seed = 1) {
  const state = kit.observable({
    ticks: 0,
    made: 1,
    value: 0 as unknown,
    selected: null as Orc | null,
    orcs: [kit.instance(new Orc(0))],
    byName: {} as Record<string, unknown>,
    bag: kit.map(),
    seen: kit.set(),
    grid: [[0, 0], [0]],
    saved: new Date(0),
  });
  const untrack = kit.track(rewind, 'game', state, { names: { Orc } });
  const view = kit.view(state, ({ orcs, byName, bag, seen, selected, grid }) =>
    JSON.stringify([
      orcs.map(({ id, isHurt }) => [id, isHurt]),
      Object.keys(byName),
      [...bag.values()].length,
      seen.size,
      selected?.hp,
      grid,
    ]),
  );

  function change(salt: number, count: number) {
    let random = seed * 7919 + state.ticks * 104729 + salt;
    const below = (limit: number) => (random = (random * 48271) % 2147483647) % limit;
    const pick = <T>(list: T[]) => list[below(list.length)];
    const key = () => pick(['a', 'b', 'c', '2', '10', 'toString']);
    const orc = () => pick(state.orcs);
    const value = () =>
      pick<() => unknown>([
        () => below(5),
        () => NaN,
        () => undefined,
        orc,
        () => ({ gold: below(9) }),
        () => [below(9)],
      ])();
    const changes = [
      () =>
        state.orcs.length < 8 && state.orcs.splice(below(state.orcs.length), 0, kit.instance(new Orc(state.made++))),
      () => state.orcs.length < 8 && state.orcs.push(kit.instance(new Orc(state.made++))),
      () => state.orcs.length > 1 && state.orcs.splice(below(state.orcs.length), 1),
      () => (state.orcs = state.orcs.filter(({ hp }, index) => index === 0 || hp > 6)),
      () => (state.orcs = state.orcs.slice().reverse()),
      () => orc().hit(1),
      () => (orc().target = pick([orc(), null])),
      () => (state.selected = orc()),
      () => state.selected?.hit(2),
      () => (state.value = value()),
      () => (state.byName[key()] = value()),
      () => delete state.byName[key()],
      () => state.bag.set(pick([key(), below(3)]), value()),
      () => state.bag.delete(key()),
      () => below(4) === 0 && (state.bag = kit.map()),
      () => state.seen.add(pick([key(), orc()])),
      () => state.seen.delete(pick([...state.seen, 0])),
      () => pick(state.grid).push(below(9)),
      () => (pick(state.grid).length = 1),
      () => state.saved.setTime(below(1000)),
    ];
    for (let done = 0; done < count; done++) pick(changes)();
  }

  return {
    state,
    untrack,
    /** As a key handler would. */
    changeBetweenTicks: () => state.ticks % 3 === 0 && change(1, 2),
    update() {
      state.ticks++;
      change(2, 4);
    },
    look: () => ({ state: describeState(state), view: view() }),
  };
}
