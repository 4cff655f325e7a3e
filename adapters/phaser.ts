import { type Rewind, TickbackError, type TrackOptions } from 'tickback';
import { disposeLate } from './phaser/late-disposal.js';
import { findPhaser } from './phaser/namespace.js';
import { optionsFor } from './phaser/rules.js';
import { takeOverSteps } from './phaser/steps.js';
import { manageTexts } from './phaser/texts.js';
import type { Game, PhaserNamespace, Scene } from './phaser/types.js';
import { has, unsupportedVersion, wrongArgument } from './shared/checks.js';

export interface PhaserOptions {
  /** The game's own copy of Phaser, if that is neither the global one nor the package `phaser`. */
  Phaser?: object;
}

interface Takeover {
  readonly rewind: Rewind;
  readonly options: TrackOptions;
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
  const takeover = takeovers.get(game) ?? takeOver(rewind, `${name}Engine`, game, findPhaser(game, options.Phaser));
  takeovers.set(game, takeover);
  if (takeover.rewind !== rewind) {
    const message = 'This Phaser game is already driven by another rewind. Create one rewind, outside the scene.';
    throw new TickbackError('ALREADY_TRACKED', message);
  }
  const named = takeover.scenes.get(name);
  if (named === scene) return;
  if (named) rewind.untrack(name);
  rewind.track(name, scene, takeover.options);
  takeover.scenes.set(name, scene as Scene);
}

function takeOver(rewind: Rewind, name: string, game: Game, Phaser: PhaserNamespace): Takeover {
  const hasInsides =
    has(game, 'function', 'scene.processQueue', 'input.preRender', 'scale.transformXY', 'textures.checkKey') &&
    has(Phaser, 'function', 'GameObjects.Text.prototype.preDestroy');
  if (!hasInsides) throw unsupportedVersion('trackPhaser', 'the insides of its scene and input managers', 'Phaser 4.3');

  const options = optionsFor(game, Phaser);
  const { scene: scenes, input, registry, anims, events, scale } = game;
  const clock = { time: game.loop.time, frame: game.loop.frame };
  const engine = { clock, random: Phaser.Math.RND, registry, scenes, input, anims, events, scale };
  rewind.track(name, engine, options);
  const dropPictures = manageTexts(game, Phaser);
  rewind.frame$.subscribe(({ cause }) => cause === 'restore' && dropPictures());
  disposeLate(rewind, game, Phaser);
  takeOverSteps(rewind, game, Phaser, clock);
  return { rewind, options, scenes: new Map() };
}
