import { basePrototypeOf } from '../parts.js';

class RecordedEffect {}

/**
 * Pixi pools a removed mask's or filter's effect by its `constructor`, and would hand it to another container after a
 * rewind had given it back to the first. Under this class it goes to a pool that nothing draws from.
 */
export function keepOutOfPool(effect: object): void {
  Object.defineProperty(effect, 'constructor', { value: RecordedEffect, configurable: true });
}

interface Filtered {
  filters: object[] | null;
  _filters?: { effect: object | null } | null;
}

const PATCHED = Symbol.for('tickback.pixi.filterPool');

/**
 * 8.0.0 has a private pool for the effects of filters, which goes by no class. So each effect that the `filters` setter
 * puts there is taken out again at once, by a container that is then dropped.
 */
export function drainFilterPool(stage: object): void {
  const prototype = basePrototypeOf(stage);
  const accessor = Object.getOwnPropertyDescriptor(prototype, 'filters');
  // 8.0.1 gave up that pool, and began to copy the list. A minifier keeps these words.
  if (!('isRenderGroupRoot' in stage) || PATCHED in prototype || String(accessor?.set).includes('.slice(')) return;
  const Container = prototype.constructor as new () => Filtered;
  Object.defineProperty(prototype, PATCHED, { value: true });
  Object.defineProperty(prototype, 'filters', {
    set(this: Filtered, filters: unknown) {
      const effect = this._filters?.effect;
      accessor!.set!.call(this, filters);
      if (effect && !this._filters!.effect) new Container().filters = [{}];
    },
  });
}
