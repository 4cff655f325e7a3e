import type { TrackOptions } from 'tickback';
import { type Fields, ignoring } from '../shared/caches.js';
import { PICTURE } from './texts.js';
import type { Game, PhaserNamespace } from './types.js';

/** Classes, and folders of classes, whose objects hold assets, devices or the GPU's state. */
const RESOURCES = [
  'Game',
  'Cache',
  'Core',
  'Loader',
  'Renderer',
  'Sound',
  'Textures',
  'Plugins.PluginManager',
  'Input.Gamepad',
  'Input.Mouse',
  'Input.Touch',
  'Input.Keyboard.KeyboardManager',
];

export function optionsFor(game: Game, Phaser: PhaserNamespace): TrackOptions {
  const { GameObject, Text, TileSprite } = Phaser.GameObjects;
  const resources = new Set(
    RESOURCES.flatMap((path) =>
      prototypesIn(path.split('.').reduce<unknown>((folder, key) => (folder as Fields | undefined)?.[key], Phaser)),
    ),
  );
  function isResource(value: object): boolean {
    for (let type = Object.getPrototypeOf(value); type; type = Object.getPrototypeOf(type))
      if (resources.has(type)) return true;
    return value === game.device;
  }
  const isCache = ignoring([
    [(owner) => owner instanceof Text, [...PICTURE, '_textureKey']],
    [(owner) => owner instanceof TileSprite, ['dirty', 'currentFrame', 'fillPattern']],
    [(owner) => owner instanceof GameObject, ['fillPathCache', 'culledTiles']],
    [(owner) => owner instanceof Phaser.Cameras.Scene2D.BaseCamera, ['renderList', 'dirty']],
    [(owner) => owner instanceof Phaser.Input.Keyboard.KeyboardPlugin, ['_queue', '_queueIndex']],
    [(owner) => owner === game.scene, ['isProcessing', 'processQueue']],
  ]);
  return {
    // The size of the page is not the game's to rewind, but scenes add and remove listeners there.
    ignore: (owner, key) => (owner === game.scale ? key !== '_events' && key !== '_eventsCount' : isCache(owner, key)),
    opaque: isResource,
    afterRestore(objects): void {
      // The canvas renderer keeps a picture of each.
      for (const object of objects) if (object instanceof TileSprite) Object.assign(object, { dirty: true });
    },
    claims: (value) => value instanceof GameObject || value instanceof Phaser.Scene || isResource(value),
  };
}

function prototypesIn(member: unknown): unknown[] {
  if (typeof member === 'function') return member.prototype ? [member.prototype] : [];
  return typeof member === 'object' && member !== null ? Object.values(member).flatMap(prototypesIn) : [];
}
