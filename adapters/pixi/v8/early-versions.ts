// The first releases of Pixi 8 keep state where the adapter cannot reach it. A bundled Pixi does not tell its version, so
// each is told by the source of one method, in words that a minifier keeps.
import { hasKeys } from '../../shared/caches.js';

const WARNING =
  'pixi.js 8.0.0 to 8.0.2 may not be restored exactly: they destroy a shared style along with a Text, and 8.0.0 reuses the objects that hold filters. Update to 8.0.3 or later.';

/** Returns a warning for a container from a release in which it cannot be rewound. */
export function describeEarlyVersion(value: object): string | undefined {
  // Later releases have no isRenderGroupRoot.
  if (!hasKeys(value, 'isRenderGroupRoot', 'addChild')) return undefined;
  return poolsFilterEffects(value) || destroysSharedStyle(value) ? WARNING : undefined;
}

/** The release that gave up the private pool, 8.0.1, also began to copy the list of filters. */
function poolsFilterEffects(container: object): boolean {
  const { set } = Object.getOwnPropertyDescriptor(basePrototypeWith(container, 'filters'), 'filters')!;
  return !String(set).includes('.slice(');
}

/** From 8.0.3, a text's `destroy` asks its options whether to destroy the style. */
function destroysSharedStyle(container: object): boolean {
  if (!('_didTextUpdate' in container)) return false;
  return !/\.style\b/.test(String(Reflect.get(basePrototypeWith(container, 'style'), 'destroy')));
}

/** The prototype that first declares the key: Pixi's own, whatever a game's subclass overrides. */
function basePrototypeWith(value: object, key: string): object {
  const parent = Object.getPrototypeOf(value) as object;
  return key in parent ? basePrototypeWith(parent, key) : value;
}
