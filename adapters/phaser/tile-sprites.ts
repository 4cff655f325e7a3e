// A TileSprite keeps a picture of its tile: in Phaser 3 always, and in Phaser 4 under the canvas renderer.
import type { Game, PhaserNamespace, TileSprite } from './types.js';

/** Has a restored TileSprite draw its tile again. */
export function refreshTileSprite(sprite: TileSprite, game: Game): void {
  sprite.dirty = true;
  const hasPicture = sprite.fillCanvas && (sprite.potWidth !== undefined || !game.renderer?.gl);
  if (!sprite.scene || !hasPicture) return;
  // Drawing at a new size moves the origin, which must stay as it was restored.
  const { _displayOriginX, _displayOriginY } = sprite;
  sprite.updateTileTexture();
  Object.assign(sprite, { _displayOriginX, _displayOriginY, dirty: true });
}

/** Phaser 3 moves the origin of a resized TileSprite when it is next drawn. This does so as a part of the step. */
export function settleTileSprites(game: Game, Phaser: PhaserNamespace): void {
  for (const { parent } of Phaser.Display.Canvas.CanvasPool.pool) {
    if (!(parent instanceof Phaser.GameObjects.TileSprite) || parent.scene?.sys.game !== game) continue;
    const { canvas, width, height, potWidth } = parent;
    if (potWidth !== undefined && (canvas.width !== width || canvas.height !== height)) parent.updateCanvas();
  }
}
