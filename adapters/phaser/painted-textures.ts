import type { Rewind } from 'tickback';
import { warnOnce } from '../shared/versions.js';
import type { DynamicTexture, Game, GameObject, PhaserNamespace } from './types.js';

/** The methods through which all painting goes: `render` in Phaser 4, and the others in Phaser 3. */
const PAINTERS = ['render', 'fill', 'clear', 'endDraw'];
const WARNING =
  'The pixels of a RenderTexture or a DynamicTexture are not rewound, and one was painted after this frame. Paint it from your state in an afterRestore.';

const listeners = new WeakMap<Game, (texture: DynamicTexture) => void>();
const patched = new WeakSet<object>();

/** Returns a function to call with each restored object. It warns if the object's texture was painted in a later frame. */
export function warnOfPaintedTextures(
  rewind: Rewind,
  game: Game,
  Phaser: PhaserNamespace,
): (object: GameObject) => void {
  const lastPainted = new WeakMap<object, number>();
  listeners.set(game, (texture) => rewind.paused || lastPainted.set(texture, rewind.history.last + 1));
  const { prototype } = Phaser.Textures.DynamicTexture;
  if (!patched.has(prototype)) PAINTERS.forEach((method) => reportCalls(prototype, method));
  patched.add(prototype);

  return (object): void => {
    // Reading a Text's texture would draw it.
    const texture = Object.getOwnPropertyDescriptor(object, 'texture')?.value as object;
    if (rewind.frame < (lastPainted.get(texture) ?? -1)) warnOnce(rewind, WARNING);
  };
}

function reportCalls(prototype: object, method: string): void {
  const paint = Reflect.get(prototype, method) as ((...args: unknown[]) => unknown) | undefined;
  if (!paint) return;
  Reflect.set(prototype, method, function (this: DynamicTexture, ...args: unknown[]): unknown {
    if (this.manager) listeners.get(this.manager.game)?.(this);
    return paint.apply(this, args);
  });
}
