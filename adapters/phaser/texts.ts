import type { Game, PhaserNamespace, Text } from './types.js';

/** The fields that hold a Text's picture. */
export const PICTURE = ['canvas', 'context', 'texture', 'frame'];

/** Shared with other copies of tickback, as a served page has one beside the game's own. Two patches would undo each other. */
const SHARED = Symbol.for('tickback.phaser.texts');
const { managed, withoutPicture, patched } = ((globalThis as { [SHARED]?: Texts })[SHARED] ??= {
  managed: new WeakSet(),
  withoutPicture: new WeakSet(),
  patched: new WeakSet(),
});

interface Texts {
  readonly managed: WeakSet<Game>;
  readonly withoutPicture: WeakSet<Text>;
  readonly patched: WeakSet<object>;
}

/**
 * A Text is drawn once, onto a canvas that no restore can reach, and destroying it gives that canvas to the next.
 * So a Text that is destroyed or restored loses its picture, and draws a new one when that is next asked for.
 * Returns a function that drops the pictures of all the game's texts.
 */
export function manageTexts(game: Game, Phaser: PhaserNamespace): () => void {
  const { Text } = Phaser.GameObjects;
  managed.add(game);
  if (!patched.has(Text)) redrawAfterDestroy(Phaser);
  patched.add(Text);

  return (): void => {
    for (const { parent } of Phaser.Display.Canvas.CanvasPool.pool)
      if (parent instanceof Text && gameOf(parent) === game) Text.prototype.preDestroy.call(parent);
  };
}

/** Asked of its texture, since a Text that a restore has destroyed has no scene. */
function gameOf(text: Text): Game | undefined {
  return text.texture?.manager?.game;
}

function redrawAfterDestroy(Phaser: PhaserNamespace): void {
  const { prototype } = Phaser.GameObjects.Text;
  const { preDestroy } = prototype;
  prototype.preDestroy = function (this: Text): void {
    if (withoutPicture.has(this)) return;
    const game = gameOf(this);
    preDestroy.call(this);
    if (!game || !managed.has(game)) return;
    withoutPicture.add(this);
    for (const key of PICTURE) {
      const get = (): unknown => Reflect.get(redraw(this, game, Phaser), key);
      Object.defineProperty(this, key, { get, configurable: true });
    }
  };
}

function redraw(text: Text, game: Game, Phaser: PhaserNamespace): Text {
  withoutPicture.delete(text);
  const canvas = Phaser.Display.Canvas.CanvasPool.create(text);
  const texture = game.textures.addCanvas('', canvas, true);
  const picture = { canvas, context: texture.context, texture, frame: texture.get() };
  for (const [key, value] of Object.entries(picture)) Object.defineProperty(text, key, { value, writable: true });
  const { source } = picture.frame;
  source.resolution = text.style.resolution;
  // As Text's constructor does. This one is set to repeat, which WebGL 1 allows only for a size that is a power of two.
  if (game.renderer?.gl) game.renderer.deleteTexture(source.glTexture);
  source.glTexture = null;
  canvas.dir = picture.context.direction = text.style.rtl ? 'rtl' : 'ltr';
  // Drawing measures the text anew, which must not change what was restored.
  const { width, height, _displayOriginX, _displayOriginY } = text;
  text.updateText();
  return Object.assign(text, { width, height, _displayOriginX, _displayOriginY });
}
