// What a game may do that Pixi's adapter cannot rewind.
import type { Fields } from '../shared/caches.js';
import { isFilter } from './v8/filters.js';

export { noteSettings } from './v8/filters.js';

/** Says what a restore has left as it was in this object, if that shows. */
export function describeUnrestored(value: Fields): string | undefined {
  if (value._isConnectedToTicker === true)
    return 'An AnimatedSprite plays on the shared ticker, even in a pause. Set its autoUpdate to false, and call its update() in yours.';
  const texture = Object.hasOwn(value, '_texture') ? (value._texture as Fields | null) : null;
  if (texture?.destroyed === true)
    return 'A restored object has a texture that was destroyed since, and cannot be drawn. Leave texture: true out of destroy().';
  if (isFilter(value) && (value.glProgram as Fields | null)?.vertex === null)
    return 'A restored filter has a program that was destroyed since, and cannot be drawn. Leave true out of its destroy().';
  const style = Object.hasOwn(value, '_style') ? (value._style as Fields | null) : null;
  // Pixi goes on showing the picture that it made before the style was destroyed, and no state holds that picture.
  if (style?._fill === null && style._originalFill === null && style._originalStroke === null)
    return 'A restored text has a destroyed style, and may look other than it did. Leave true and style: true out of destroy() for a text whose style is shared.';
  return undefined;
}
