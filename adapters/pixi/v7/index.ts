import { isOneOf } from '../../shared/classes.js';
import { partsOf } from '../parts.js';
import type { Container, PixiRules } from '../types.js';
import { createRefresh } from './refresh.js';
import { isCache, isDisplayObject, isPixis, isResource } from './rules.js';

const HARMLESS_CLASSES = [
  ['addAttribute', 'interleave'], // Geometry
  ['drawHole', 'buildDrawCalls'], // GraphicsGeometry
  ['_populateBatches', '_renderDirect'], // Graphics
  ['updateText', 'validate', 'maxLineHeight'], // BitmapText
  ['drawLetterSpacing', 'updateTexture'], // Text
  ['update', 'add', 'from', 'uboFrom'], // UniformGroup
];

/** From 7.1, which has `defaultSortableChildren`. */
export function isPixi7(stage: object): boolean {
  return isDisplayObject(stage) && 'defaultSortableChildren' in stage.constructor;
}

export function rulesForPixi7(stage: Container): PixiRules {
  const refresh = createRefresh(stage);
  return {
    isCache,
    isPixis,
    isResource,
    isHarmless: (holder) => isOneOf(holder, HARMLESS_CLASSES),
    refresh,
    standInForRender: (containers) =>
      refresh([...containers, ...partsOf(containers, 'transform'), ...partsOf(containers, '_geometry')]),
  };
}
