import { has } from '../shared/checks.js';
import type { Game, PhaserNamespace } from './types.js';

/** The first of the private parts which the adapter relies on that this copy of Phaser lacks. */
export function missingPartOf(game: Game, Phaser: PhaserNamespace): string | undefined {
  const parts = [
    ...['scene.processQueue', 'input.preRender', 'scale.transformX', 'textures.checkKey'].map((path) => `game.${path}`),
    'Phaser.GameObjects.Text.prototype.preDestroy',
    'Phaser.Textures.DynamicTexture',
  ];
  return parts.find((path) => !has({ game, Phaser }, 'function', path));
}
