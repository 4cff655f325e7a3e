import { listWhatIsDrawn } from '../../adapters/phaser/cameras.js';
import { harmlessIn } from '../../adapters/phaser/harmless.js';
import { disposeLate } from '../../adapters/phaser/late-disposal.js';
import { functionsOf } from '../../adapters/phaser/names.js';
import { warnOfPaintedTextures } from '../../adapters/phaser/painted-textures.js';
import { projectPhaser } from '../../adapters/phaser/projection.js';
import { matterModulesOf, optionsFor } from '../../adapters/phaser/rules.js';
import { manageTexts } from '../../adapters/phaser/texts.js';
import { allowRepeatedKeys, isGeneratedKey } from '../../adapters/phaser/texture-keys.js';
import type { Game, PhaserNamespace, Scene } from '../../adapters/phaser/types.js';
import { missingPartOf } from '../../adapters/phaser/version.js';
import { PHASER_VERSIONS } from '../../adapters/shared/ranges.js';
import { isObject } from '../base/check.js';
import { rewrittenCode } from '../base/rewritten.js';
import { ownValue } from '../capture/classify/class-info.js';
import type { TrackOptions } from '../capture/classify/policy.js';
import type { Rewind } from '../rewind/api.js';
import type { Engine, Host } from './engine.js';
import { foldersOf, globalNamespace, namespaceIn } from './phaser-namespace.js';

export function phaser({ rewind, worlds, versions, isPage }: Host): Engine {
  let isRefused = false;
  let Phaser: PhaserNamespace | undefined;
  /** Phaser's own functions and namespaces. What they keep is scratch space, and pools of canvases. */
  let own: Set<object> | undefined;
  let isHarmless: ((value: object) => boolean) | undefined;
  let rules: TrackOptions | undefined;
  return {
    names: /^[pP]haser$/,
    recognizes: () => false,
    search(values): void {
      for (const value of values) Phaser ??= namespaceIn(value);
    },
    sample(addRoot): boolean {
      Phaser ??= globalNamespace();
      if (!Phaser || rules || isRefused) return Phaser !== undefined;
      if (!own) {
        const functions = functionsOf(Phaser);
        own = new Set([...functions.keys(), ...foldersOf(Phaser)]);
        for (const module of matterModulesOf(Phaser)) own.delete(module);
        isHarmless = harmlessIn(Phaser, functions);
      }
      const game = gameOf(Phaser);
      if (!game) return true;
      const found = { version: Phaser.VERSION, missing: missingPartOf(game, Phaser) };
      isRefused = !versions.check(PHASER_VERSIONS, () => found);
      if (isRefused) return true;
      rules = isPage() ? takeOver(rewind, game, Phaser) : optionsFor(game, Phaser);
      const scenes: unknown = Reflect.get(game.scene, 'keys');
      const running = (): Scene[] => Object.values(scenes as Record<string, Scene>);
      worlds.add(game, () => ({ project: (target) => projectPhaser(target, game, running), drawn: () => true }));
      if (isPage()) addRoot('phaser', { scenes, game, random: Phaser.Math.RND, matter: matterModulesOf(Phaser) });
      return true;
    },
    claims: (value) => own!.has(value) || (rules?.claims!(value) ?? false),
    ignore: (owner, key) => typeof rules?.ignore === 'function' && rules.ignore(owner, key),
    opaque: (value) => own!.has(value) || (rules?.opaque!(value) ?? false),
    harmless: (value) => isHarmless!(value),
    afterRestore: (objects) => rules?.afterRestore!(objects),
  };
}

/** The page runs Phaser's loop and feeds it its events, so these are recorded as they are, unlike under `trackPhaser`. */
function takeOver(rewind: Rewind, game: Game, Phaser: PhaserNamespace): TrackOptions {
  const options = optionsFor(game, Phaser);
  const loop = new Set<unknown>([game, game.loop, Reflect.get(game.input, 'keyboard')]);
  const dropPictures = manageTexts(game, Phaser);
  const checkPixels = warnOfPaintedTextures(rewind, game, Phaser);
  allowRepeatedKeys(game);
  disposeLate(rewind, game, Phaser);
  for (const event of ['addtexture', 'removetexture'])
    game.textures.on(event, (key) => isGeneratedKey(key) || rewrittenCode()!.advance(`Phaser's texture "${key}"`));
  return {
    ...options,
    opaque: (value) => !loop.has(value) && options.opaque!(value),
    afterRestore(objects): void {
      const gameObjects = [...objects].filter((object) => object instanceof Phaser.GameObjects.GameObject);
      // Each root's hook is called, and one of the roots has all of these.
      if (gameObjects.length === 0) return;
      dropPictures();
      gameObjects.forEach(checkPixels);
      options.afterRestore!(gameObjects);
      listWhatIsDrawn(game, Phaser);
    },
  };
}

/** A game that is made with no variable to hold it is known to the pool, as its texture manager has taken a canvas. */
function gameOf(Phaser: PhaserNamespace): Game | undefined {
  const holders = Phaser.Display.Canvas.CanvasPool.pool.map(
    ({ parent }) => isObject(parent) && ownValue(parent, 'game'),
  );
  return holders.find((game) => game instanceof Phaser.Game) as Game | undefined;
}
