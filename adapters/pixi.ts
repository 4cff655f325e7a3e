import type { Rewind } from 'tickback';
import { createRefresh, type PixiContainer, withDescendants } from './pixi/refresh.js';
import { isCache, isContainer, isPixis, isResource } from './pixi/rules.js';
import { has, unsupportedVersion, wrongArgument } from './shared/checks.js';

const PRIVATE_COUNTERS = ['_updateFlags', '_didContainerChangeTick', '_didViewChangeTick'];

/** Rewinds a Pixi stage, or any container, with all that is in it. Returns a function that untracks it. */
export function trackPixi(rewind: Rewind, name: string, stage: object): () => void {
  if (!has(stage, 'function', 'addChild', 'getBounds') || !has(stage, 'object', 'position'))
    throw wrongArgument('trackPixi', 'a Container that has not been destroyed, such as app.stage');
  if (!isContainer(stage) || !has(stage, 'number', ...PRIVATE_COUNTERS))
    throw unsupportedVersion('trackPixi', "a Container's render group and change counters", 'pixi.js 8.23');

  const refresh = createRefresh(stage as PixiContainer);
  rewind.track(name, stage, { ignore: isCache, opaque: isResource, claims: isPixis, afterRestore: refresh });
  // A replay makes the writes from between two updates without their setters, so getBounds() would be stale.
  const removeHook = rewind.beforeUpdate(() => {
    if (rewind.replaying) refresh(withDescendants(stage as PixiContainer));
  });
  return (): void => {
    rewind.untrack(name);
    removeHook();
  };
}
