import { dropScratch } from './solver-scratch.js';

const PATCHED = Symbol.for('tickback.planck.pools');

interface Pool {
  _list: object[];
  release(item: object): void;
  [PATCHED]?: true;
}

/**
 * planck recycles contacts and tree nodes through two pools that all its worlds share. An object that a restore brings
 * back would still be in its pool, or by then in another world, and the next step would never end. So these two pools
 * let go of what they are given. They are not exported, but have the class of the pools that each world owns.
 */
export function stopRecycling(anyPool: object): void {
  const prototype = Object.getPrototypeOf(anyPool) as Pool;
  if (prototype[PATCHED]) return;
  const { release } = prototype;
  prototype[PATCHED] = true;
  prototype.release = function releaseForGood(this: Pool, item: object): void {
    release.call(this, item);
    if ('m_manifold' in item) dropScratch(item);
    if ('m_manifold' in item || 'child1' in item) this._list.length = 0;
  };
}
