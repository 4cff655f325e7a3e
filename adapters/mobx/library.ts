import * as mobx from 'mobx';
import { ARRAY, boxOf, type Container, MAP, SET } from '../stores/containers.js';
import type { Library, ObservableType } from '../stores/library.js';
import { depthOf } from './enhancers.js';
import { decoratorGetters } from './members.js';
import { OBSERVABLE_OBJECT } from './objects.js';

/** A type of collection or box, as it is by default and with `deep: false`. */
interface Variants {
  readonly test: (value: object) => boolean;
  readonly deep: ObservableType;
  readonly shallow: ObservableType;
}

function variants(
  container: Container,
  test: Variants['test'],
  make: (options: { deep: boolean }) => object,
): Variants {
  const typeFor = (deep: boolean): ObservableType => ({
    ...container,
    name: `${deep ? 'observable' : 'shallow'} ${container.form}`,
    create: () => make({ deep }),
  });
  return { test, deep: typeFor(true), shallow: typeFor(false) };
}

const BOX = boxOf<mobx.IObservableValue<unknown>>(
  (box) => box.get(),
  (box, value) => box.set(value),
);

/** An observable array has no holes, and hands out its members fastest all at once. */
const LIST: Container = { ...ARRAY, read: (array) => ({ keys: [], values: (array as unknown[]).slice() }) };

const CONTAINERS = [
  variants(
    LIST,
    (value) => mobx.isObservableArray(value),
    (options) => mobx.observable.array([], options),
  ),
  variants(
    MAP,
    (value) => mobx.isObservableMap(value),
    (options) => mobx.observable.map([], options),
  ),
  variants(
    SET,
    (value) => mobx.isObservableSet(value),
    (options) => mobx.observable.set([], options),
  ),
  variants(
    BOX,
    (value) => mobx.isBoxedObservable(value),
    (options) => mobx.observable.box(undefined, options),
  ),
];

/** MobX's tests say yes to its own prototypes, which a scan reaches if MobX is rewritten. */
function isObservable(value: object): boolean {
  return mobx.isObservable(value) && (mobx.isObservableObject(value) || !Object.hasOwn(value, 'constructor'));
}

function typeOf(value: object): ObservableType | undefined {
  if (!isObservable(value)) return undefined;
  if (mobx.isObservableObject(value)) return OBSERVABLE_OBJECT;
  const found = CONTAINERS.find(({ test }) => test(value));
  return found && (depthOf(mobx._getAdministration(value)) === 'deep' ? found.deep : found.shallow);
}

export const MOBX: Library = {
  adapter: 'trackMobx',
  expected: 'an observable, or an object that holds some',
  types: [OBSERVABLE_OBJECT, ...CONTAINERS.flatMap(({ deep, shallow }) => [deep, shallow])],
  defaultTypes: [OBSERVABLE_OBJECT, ...CONTAINERS.map(({ deep }) => deep)],
  typeOf,
  // A computed value, a reaction or a bare atom.
  isDerived: (value) => isObservable(value) && !typeOf(value),
  isHarmless: (value) => decoratorGetters.has(value),
  untracked(read): void {
    const wasAllowed = mobx._allowStateReadsStart(true);
    try {
      mobx.untracked(read);
    } finally {
      mobx._allowStateReadsEnd(wasAllowed);
    }
  },
  batch: (write) => mobx.runInAction(write),
  listen(observable, _, heard): () => void {
    function listener(): void {
      heard(listener);
    }
    return mobx.observe(observable, listener);
  },
};
