import { hasKeys } from '../../shared/caches.js';
import { isOneOf } from '../../shared/classes.js';
import { partsOf } from '../parts.js';
import type { Container, PixiRules } from '../types.js';
import { AbandonedTexts } from './abandoned-texts.js';
import { clearBeforeBlur } from './filters.js';
import { adoptPipeListeners, hidePipeListeners } from './pipe-listeners.js';
import { drainFilterPool, keepOutOfPool } from './pools.js';
import { createRefresh } from './refresh.js';
import { isCache, isContainer, isPixis, isPooledEffect, isResource } from './rules.js';
import { keepStyles } from './text-styles.js';

const HARMLESS_CLASSES = [
  ['_updateIsSimple', 'emit'], // Container, as hidePipeListeners leaves it
  ['beginPath', 'setTransform', 'onUpdate'], // GraphicsContext
  ['addParticle', 'removeParticles'], // ParticleContainer
  ['copyFrom', 'copyTo', 'equals', 'shared'], // Point
];

/** A text style wraps its shadow in a proxy, only to hear of changes. */
const isDropShadow = (value: object): boolean => hasKeys(value, 'angle', 'blur', 'color', 'distance');

export function isPixi8(stage: object): boolean {
  return isContainer(stage) && '_updateFlags' in stage && ('_didViewChangeTick' in stage || '_didChangeId' in stage);
}

export function rulesForPixi8(stage: Container): PixiRules {
  // A container has had an origin since 8.11, by when the pipes had stopped listening.
  const hasPipeListeners = !('_origin' in stage);
  if (hasPipeListeners) hidePipeListeners(stage);
  drainFilterPool(stage);
  const abandoned = new AbandonedTexts();
  const refresh = createRefresh(stage);
  return {
    isCache,
    isPixis,
    // Tickback asks this of each object before it first reads it.
    isResource(value): boolean {
      if (isPooledEffect(value)) keepOutOfPool(value);
      clearBeforeBlur(value);
      if (hasPipeListeners && isContainer(value)) {
        adoptPipeListeners(value);
        abandoned.note(value);
        keepStyles(value);
      }
      return isResource(value);
    },
    isHarmless: (holder) => isOneOf(holder, HARMLESS_CLASSES) || isDropShadow(holder),
    refresh(objects): void {
      const restored = [...objects];
      if (hasPipeListeners) abandoned.freeAllBut(new Set(restored));
      refresh(restored);
    },
    standInForRender(containers): void {
      const contexts = partsOf(containers, '_context');
      refresh([...containers, ...contexts, ...partsOf(containers, '_style')]);
      // Early versions do not tell of a change to a context that is dirty already. The restore that ends a replay sets it again.
      for (const context of contexts) Object.assign(context, { dirty: false });
    },
  };
}
