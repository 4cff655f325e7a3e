// No object of a game leads to Phaser's namespace. Its script sets a global, but its ES module does not, and a bundler
// drops the namespace object from that. What stays is the cache of webpack, which made the module.
import type { PhaserNamespace } from '../../adapters/phaser/types.js';
import { hasKeys } from '../../adapters/shared/caches.js';
import { isObject } from '../base/check.js';
import { ownValue } from '../capture/classify/class-info.js';

/** The parts of the namespace that the rules use, each with a key that only it has. */
const PARTS = {
  Cache: 'BaseCache',
  Cameras: 'Scene2D',
  Core: 'TimeStep',
  Data: 'DataManager',
  Display: 'Masks',
  Events: 'EventEmitter',
  GameObjects: 'GameObjectFactory',
  Input: 'InputPlugin',
  Loader: 'LoaderPlugin',
  Math: 'RandomDataGenerator',
  Physics: 'Arcade',
  Plugins: 'PluginManager',
  Renderer: 'Snapshot',
  Scenes: 'SceneManager',
  Sound: 'SoundManagerCreator',
  Textures: 'TextureManager',
};
/** Phaser has more modules than this. */
const MIN_MODULES = 500;

export function globalNamespace(): PhaserNamespace | undefined {
  const value = ownValue(globalThis, 'Phaser');
  return isObject(value) && hasKeys(value, 'GameObjects', 'Game') ? (value as PhaserNamespace) : undefined;
}

/** Undefined unless the value is the cache of Phaser's modules. */
export function namespaceIn(cache: unknown): PhaserNamespace | undefined {
  const modules = valuesOf(cache).flatMap((module) => (isFolder(module) ? [ownValue(module, 'exports') ?? []] : []));
  if (modules.length < MIN_MODULES) return undefined;
  const types = modules.filter((each) => typeof each === 'function');
  const Game = types.find(({ prototype }) => isObject(prototype) && 'headlessStep' in prototype);
  if (!Game) return undefined;
  const Scene = types.find((type) => /this\.sys\s*=\s*new /.test(String(type)));
  const folders = modules.filter(isFolder);
  const parts = Object.entries(PARTS).map(([name, key]) => [name, folders.find((each) => Object.hasOwn(each, key))]);
  const constants = folders.find((each) => hasKeys(each, 'VERSION', 'HEADLESS'));
  const VERSION = constants && ownValue(constants, 'VERSION');
  return { ...Object.fromEntries(parts), VERSION, Game, Scene, modules: { ...modules }, cache };
}

/** The namespace, and each plain object in it. */
export function foldersOf(namespace: object): Set<object> {
  const folders = new Set([namespace]);
  for (const folder of folders) for (const value of valuesOf(folder)) if (isFolder(value)) folders.add(value);
  return folders;
}

function isFolder(value: unknown): value is object {
  return isObject(value) && Object.getPrototypeOf(value) === Object.prototype;
}

function valuesOf(folder: unknown): unknown[] {
  return isFolder(folder) ? Object.keys(folder).map((key) => ownValue(folder, key)) : [];
}
