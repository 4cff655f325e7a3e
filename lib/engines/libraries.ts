// The libraries that are recorded whole need few rules. These hold in every game, since no class gives matter-js away.
import { hasKeys } from '../../adapters/shared/caches.js';
import type { Engine } from './engine.js';

export function libraries(): Engine {
  /** Vue keeps a promise that has settled, to queue its work on, and its compiler, which has only a cache. */
  const vues = new WeakSet<object>();
  return {
    recognizes: () => false,
    sample: () => true,
    search(values, packageName): void {
      if (!/^@?vue\b/.test(packageName ?? '')) return;
      for (const value of values) if (value instanceof Promise || typeof value === 'function') vues.add(value);
    },
    // matter-js and planck time their steps by the wall clock, which no replay could repeat.
    ignore: (owner, key) =>
      (key === 'lastElapsed' && hasKeys(owner, 'lastDelta', 'timeScale')) ||
      ((key === 'toiTime' || key === 'toiMaxTime') && 'gjkCalls' in owner),
    harmless: (value) => vues.has(value),
  };
}
