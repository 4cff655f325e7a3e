import type { TrackOptions } from 'tickback';
import { type Fields, ignoring } from '../shared/caches.js';
import { PastEvent } from './past-event.js';
import { PICTURE } from './texts.js';
import { refreshTileSprite } from './tile-sprites.js';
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

/** The size of the page is not the game's to rewind, but scenes add and remove listeners on the ScaleManager. */
const SCALE_STATE = ['_events', '_eventsCount'];
/** The settings of a post effect in Phaser 3, which only its pipeline may hold. */
const PIPELINE_STATE = ['controller', 'active'];
/** What Matter keeps on its modules and not in a world: the next id, the random seed, and the next collision filters. */
const MATTER_STATE = ['_nextId', '_seed', '_nextCollidingGroupId', '_nextNonCollidingGroupId', '_nextCategory'];
/** All else of the camera of `generateTexture` is set anew at each use. */
const TEXTURE_CAMERA_STATE = ['_customViewport'];

/** The modules that have some of MATTER_STATE. A custom build of Phaser may have none. */
export function matterModulesOf(Phaser: PhaserNamespace): object[] {
  const Matter = Phaser.Physics?.Matter?.Matter;
  return Matter ? [Matter.Common, Matter.Body] : [];
}

export function optionsFor(game: Game, Phaser: PhaserNamespace): TrackOptions {
  const { GameObject, Graphics, Text, TileSprite } = Phaser.GameObjects;
  const PostFXPipeline = Phaser.Renderer.WebGL?.Pipelines?.PostFXPipeline;
  const isPostPipeline = (value: object): boolean => PostFXPipeline !== undefined && value instanceof PostFXPipeline;
  const matterModules = matterModulesOf(Phaser);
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

  /** For an object that is mostly not the game's state, the keys that are. */
  function stateKeysOf(owner: object): readonly PropertyKey[] | undefined {
    if (owner === game.scale) return SCALE_STATE;
    if (owner === Graphics?.TargetCamera) return TEXTURE_CAMERA_STATE;
    if (matterModules.includes(owner)) return MATTER_STATE;
    return isPostPipeline(owner) ? PIPELINE_STATE : undefined;
  }

  const isCache = ignoring([
    [(owner) => owner instanceof Text, [...PICTURE, '_textureKey', 'dirty']],
    [(owner) => owner instanceof TileSprite, ['dirty', 'currentFrame', 'fillPattern']],
    [(owner) => owner instanceof GameObject, ['fillPathCache', 'culledTiles']],
    [(owner) => owner instanceof Phaser.Cameras.Scene2D.BaseCamera, ['renderList', 'dirty']],
    [(owner) => owner instanceof Phaser.Input.Keyboard.KeyboardPlugin, ['_queue', '_queueIndex']],
    [(owner) => owner === game.scene, ['isProcessing', 'processQueue']],
    // A file that referred to an element could not be loaded.
    [(owner) => owner instanceof Phaser.Input.Pointer, ['target', 'downElement', 'upElement']],
    [(owner) => owner instanceof PastEvent, ['target']],
  ]);
  return {
    ignore(owner, key): boolean {
      const stateKeys = stateKeysOf(owner);
      return stateKeys ? !stateKeys.includes(key) : isCache(owner, key);
    },
    opaque: (value) => isResource(value) && !isPostPipeline(value),
    afterRestore(objects): void {
      for (const object of objects) if (object instanceof TileSprite) refreshTileSprite(object, game);
    },
    claims: (value) =>
      [GameObject, Phaser.Scene, Phaser.Input.Pointer, PastEvent].some((kind) => value instanceof kind) ||
      isResource(value),
  };
}

function prototypesIn(member: unknown): unknown[] {
  if (typeof member === 'function') return member.prototype ? [member.prototype] : [];
  return typeof member === 'object' && member !== null ? Object.values(member).flatMap(prototypesIn) : [];
}
