import { type Rewind, TickbackError, type TrackOptions } from 'tickback';
import { adoptTextureCamera } from './phaser/cameras.js';
import { harmlessIn } from './phaser/harmless.js';
import { disposeLate } from './phaser/late-disposal.js';
import { functionsOf, namesOf } from './phaser/names.js';
import { findPhaser, phaserNotFound } from './phaser/namespace.js';
import { warnOfPaintedTextures } from './phaser/painted-textures.js';
import { projectPhaser } from './phaser/projection.js';
import { matterModulesOf, optionsFor } from './phaser/rules.js';
import { takeOverSteps } from './phaser/steps.js';
import { manageTexts } from './phaser/texts.js';
import { allowRepeatedKeys } from './phaser/texture-keys.js';
import type { Game, PhaserNamespace, Scene } from './phaser/types.js';
import { missingPartOf } from './phaser/version.js';
import { has, wrongArgument } from './shared/checks.js';
import { mergeOptions, type RootOptions } from './shared/options.js';
import { PHASER_VERSIONS } from './shared/ranges.js';
import { checkVersion, isRecording } from './shared/versions.js';

/** A root's options hold for the whole game, since its scenes share their objects. */
export interface PhaserOptions extends RootOptions {
  /** The game's own copy of Phaser, if that is neither the global one nor the package `phaser`. */
  Phaser?: object;
}

interface Takeover {
  readonly rewind: Rewind;
  /** The adapter's own, with those of every call so far. */
  options: TrackOptions;
  readonly scenes: Map<string, Scene>;
}

const takeovers = new WeakMap<Game, Takeover>();

/**
 * Call it in a scene's `create`. From then on each step of the game is a frame, in this scene and in any other, so it
 * takes the place of `rewind.loop`. `NAME.player.x` is the scene's `this.player.x`. A restart may call it again.
 */
export function trackPhaser(rewind: Rewind, name: string, scene: object, options: PhaserOptions = {}): void {
  if (!has(scene, 'object', 'sys.game.scene'))
    throw wrongArgument('trackPhaser', 'a Scene that has started: `this` in its create()');
  const { game } = (scene as Scene).sys;
  const { Phaser: given, ...rootOptions } = mergeOptions<PhaserOptions>('trackPhaser', {}, options);
  if (!takeovers.has(game)) {
    const Phaser = findPhaser(game, given);
    if (!Phaser && isRecording(rewind)) throw phaserNotFound();
    if (!Phaser) return;
    const missing = missingPartOf(game, Phaser);
    checkVersion(rewind, PHASER_VERSIONS, { version: Phaser.VERSION, missing });
    if (missing) return;
    takeovers.set(game, takeOver(rewind, `${name}Engine`, game, Phaser, rootOptions));
  }
  addScene(takeovers.get(game)!, rewind, name, scene as Scene, rootOptions);
}

function addScene(takeover: Takeover, rewind: Rewind, name: string, scene: Scene, options: RootOptions): void {
  if (takeover.rewind !== rewind) {
    const message = 'This Phaser game is already driven by another rewind. Create one rewind, outside the scene.';
    throw new TickbackError('ALREADY_TRACKED', message);
  }
  const named = takeover.scenes.get(name);
  if (named === scene) return;
  const isFirst = takeover.scenes.size === 0;
  if (options.compare !== undefined && options.compare !== (takeover.options.compare ?? true)) {
    const message = 'The option compare holds for the whole Phaser game. Give it to the first call of trackPhaser.';
    throw new TickbackError('BAD_OPTION', message);
  }
  if (named) rewind.untrack(name);
  // The engine's root claims every scene, so this one only gives it a name.
  rewind.track(name, scene, { ...options, claims: undefined, afterRestore: undefined });
  if (!isFirst) takeover.options = mergeOptions('trackPhaser', takeover.options, options);
  takeover.scenes.set(name, scene);
}

function takeOver(rewind: Rewind, name: string, game: Game, Phaser: PhaserNamespace, given: RootOptions): Takeover {
  const functions = functionsOf(Phaser);
  const own = {
    ...optionsFor(game, Phaser),
    names: namesOf(name, game, functions),
    harmless: harmlessIn(Phaser, functions),
  };
  const takeover: Takeover = { rewind, options: mergeOptions('trackPhaser', own, given), scenes: new Map() };
  const { scene: scenes, input, registry, anims, events, scale } = game;
  const clock = { time: game.loop.time, frame: game.loop.frame };
  const matter = matterModulesOf(Phaser);
  const textureCamera = adoptTextureCamera(game, Phaser);
  const engine = {
    clock,
    random: Phaser.Math.RND,
    registry,
    scenes,
    input,
    anims,
    events,
    scale,
    matter,
    textureCamera,
  };
  const redraw = isRecording(rewind) ? manageGraphics(rewind, game, Phaser) : undefined;
  rewind.track(name, engine, {
    ...takeover.options,
    // A later call may add to these.
    ignore: (owner, key) => (takeover.options.ignore as (owner: object, key: PropertyKey) => boolean)(owner, key),
    opaque: (value) => takeover.options.opaque!(value),
    claims: (value) => takeover.options.claims!(value),
    afterRestore(objects) {
      redraw?.(objects);
      takeover.options.afterRestore!(objects);
    },
  });
  allowRepeatedKeys(game);
  takeOverSteps(rewind, game, Phaser, clock);
  projectPhaser(rewind, game, () => takeover.scenes.values());
  return takeover;
}

/** Patches the classes that own pixels, which no restore reaches. Returns what to call after each restore. */
function manageGraphics(rewind: Rewind, game: Game, Phaser: PhaserNamespace): TrackOptions['afterRestore'] {
  const dropPictures = manageTexts(game, Phaser);
  const checkPixels = warnOfPaintedTextures(rewind, game, Phaser);
  disposeLate(rewind, game, Phaser);
  return (objects): void => {
    dropPictures();
    for (const object of objects) if (object instanceof Phaser.GameObjects.GameObject) checkPixels(object);
  };
}
