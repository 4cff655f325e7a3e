import type { Context } from './context.js';

const HELPERS = /Observable$|^toRemove$|^dirty$/;

/**
 * Tells bitecs's closures from the game's. Its sets and observables are closures over arrays that are recorded anyway,
 * and all of one kind have the same source.
 */
export class OwnFunctions {
  private readonly sources = new Set<string>();
  private readonly seen = new WeakSet<object>();

  has(value: object): boolean {
    return typeof value === 'function' && this.sources.has(Function.prototype.toString.call(value));
  }

  learnFrom({ queries, componentMap, hierarchyData }: Context): void {
    for (const collection of [queries, componentMap, hierarchyData]) {
      const [first] = collection.values();
      if (first && !this.seen.has(first)) this.learn(first);
    }
  }

  private learn(holder: object): void {
    this.seen.add(holder);
    for (const [key, field] of Object.entries(holder)) {
      if (typeof field === 'function' && key !== 'ref') this.sources.add(Function.prototype.toString.call(field));
      else if (HELPERS.test(key)) this.learn(Object(field));
    }
  }
}
