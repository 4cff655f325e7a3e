import type { Library } from './library.js';
import { Links } from './links.js';
import { PlainHolders } from './plain-holders.js';
import { StoreReader } from './store-reader.js';
import { StoreWriter } from './store-writer.js';

/** A store with one observable of each form. */
export interface Sample {
  inner: { count: number };
  list: number[];
  map: Map<string, number>;
  set: Set<number>;
}

export const RESTORABLE = 'observables that follow a restore';

/** Changes the sample, restores it, and compares. `view` must read `inner.count` through a cache, as a component does. */
export function restoresSample(library: Library, sample: Sample, view: () => number): boolean {
  function look(): string {
    let seen = '';
    library.untracked(() => (seen = JSON.stringify([view(), sample.list, [...sample.map], [...sample.set]])));
    return seen;
  }
  const [links, holders, types] = [new Links(undefined), new PlainHolders(library), [] as string[]];
  const reader = new StoreReader(library, links, holders, () => false, sample);
  library.untracked(() => reader.read(types));
  const before = look();

  library.batch(() => {
    sample.inner.count++;
    sample.list.push(1);
    sample.map.set('added', 1);
    sample.set.add(1);
  });
  const changed = look();
  const { failure, refused } = new StoreWriter(library, links, holders).write(reader.root, types);
  return !failure && !refused && changed !== before && look() === before;
}
