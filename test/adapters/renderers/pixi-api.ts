// The calls that Pixi 7 and Pixi 8 spell differently.
import type * as Pixi from 'pixi.js';
import { SIZE } from './scenario.js';

declare const PIXI;

export const isPixi7 = () => PIXI.VERSION.startsWith('7');

export async function createApp(): Promise<Pixi.Application> {
  const options = { ...SIZE, autoStart: false, preference: 'webgl', background: '#123' };
  if (isPixi7()) return new PIXI.Application(options);
  const app = new PIXI.Application();
  await app.init(options);
  return app;
}

export function paintBox(pen, color: number, ...box: number[]): Pixi.Graphics {
  if (!isPixi7())
    return pen
      .rect(...box)
      .fill(color)
      .stroke({ color: 0xffffff, width: 1 });
  return pen
    .lineStyle(1, 0xffffff)
    .beginFill(color)
    .drawRect(...box)
    .endFill();
}

export function textureOf(app: Pixi.Application, color: number, width: number): Pixi.Texture {
  const texture = app.renderer.generateTexture(paintBox(new PIXI.Graphics(), color, 0, 0, width, 12));
  // The first TilingSprite to be drawn would set this, which changes the edges of other sprites for good.
  if (isPixi7()) Reflect.get(texture, 'baseTexture').wrapMode = PIXI.WRAP_MODES.REPEAT;
  else texture.source.style.addressMode = 'repeat';
  return texture;
}

/** One that shares the shapes of another. */
export const createGraphics = (other): Pixi.Graphics => new PIXI.Graphics(isPixi7() ? other.geometry : other.context);

export const createText = (text: string, style: object): Pixi.Text =>
  isPixi7() ? new PIXI.Text(text, style) : new PIXI.Text({ text, style });

export function createBitmapText(text: string): Pixi.BitmapText {
  if (!isPixi7()) return new PIXI.BitmapText({ text, style: { fontFamily: 'monospace', fontSize: 14, fill: 'white' } });
  if (!PIXI.BitmapFont.available.digits) PIXI.BitmapFont.from('digits', { fontSize: 14, fill: 'white' });
  return new PIXI.BitmapText(text, { fontName: 'digits' });
}

export const createTilingSprite = (texture: Pixi.Texture): Pixi.TilingSprite =>
  isPixi7() ? new PIXI.TilingSprite(texture, 60, 8) : new PIXI.TilingSprite({ texture, width: 60, height: 8 });

export const createNineSlice = (texture: Pixi.Texture): Pixi.NineSliceSprite =>
  isPixi7()
    ? new PIXI.NineSlicePlane(texture, 3, 3, 3, 3)
    : new PIXI.NineSliceSprite({ texture, leftWidth: 3, topHeight: 3, rightWidth: 3, bottomHeight: 3 });

export const createPlane = (texture: Pixi.Texture): Pixi.Mesh =>
  isPixi7() ? new PIXI.SimplePlane(texture, 2, 2) : new PIXI.MeshPlane({ texture, verticesX: 2, verticesY: 2 });

export const createWalker = (textures: Pixi.Texture[]): Pixi.AnimatedSprite =>
  Object.assign(new PIXI.AnimatedSprite(textures, false), { animationSpeed: 0.3 });

/** In 8.0, a blur with several passes reads leftover pixels unless it is recorded, so no plain run could be its measure. */
export const createBlur = (): Pixi.BlurFilter =>
  Object.assign(new PIXI.BlurFilter(), PIXI.VERSION.startsWith('8.0.') && { quality: 1 });
