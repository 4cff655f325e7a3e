import type { Rewind } from 'tickback';
import { replacing } from './replacing.js';
import type { Game, PhaserNamespace, Scene } from './types.js';

/** Kinds of game object that free a texture or a GPU buffer when destroyed, and could not be drawn again. */
const OWNERS = ['TileSprite', 'RenderTexture', 'Shader', 'Gradient', 'CaptureFrame'];

interface Owner {
  scene: Scene | undefined;
  isDestroyed: boolean;
  getDisplayList(): Owner[] | null;
  preDestroy(): void;
}

/** Returns false if the object should free its resources now. */
type Postpone = (owner: Owner, dispose: () => void) => boolean;

const postponers = new WeakMap<Game, Postpone>();
const patched = new WeakSet<object>();

/** Keeps what a destroyed object owns until no frame of the history shows that object alive. */
export function disposeLate(rewind: Rewind, game: Game, Phaser: PhaserNamespace): void {
  const waiting = new Map<Owner, { frame: number; dispose(): void }>();
  let isDisposing = false;

  /** Call it when the game is live at frame `now`. */
  function sweep(first: number, now: number): void {
    for (const [owner, { frame, dispose }] of waiting) {
      const wasUndone = frame <= now && !owner.isDestroyed;
      if (frame > first && !wasUndone) continue;
      waiting.delete(owner);
      isDisposing = true;
      try {
        if (!wasUndone) dispose();
      } finally {
        isDisposing = false;
      }
    }
  }

  postponers.set(game, (owner, dispose) => {
    if (isDisposing) return false;
    if (!rewind.replaying || !waiting.has(owner)) waiting.set(owner, { frame: rewind.history.last + 1, dispose });
    return true;
  });
  rewind.frame$.subscribe({
    next({ frame: now, cause }): void {
      if (cause === 'record') return sweep(rewind.history.first, now);
      // A seek leaves alone what its frame does not hold, so one that an earlier seek revived still looks alive.
      for (const [owner, { frame }] of waiting)
        if (frame <= now && !owner.getDisplayList()?.includes(owner)) owner.isDestroyed = true;
    },
    // At once, where recording is off.
    complete(): void {
      postponers.delete(game);
      if (game.scene.scenes.length > 0) sweep(Infinity, Infinity);
    },
  });
  for (const name of OWNERS) patch(Reflect.get(Phaser.GameObjects, name)?.prototype);
}

function patch(prototype: Owner | undefined): void {
  if (!prototype || patched.has(prototype)) return;
  patched.add(prototype);
  const { preDestroy } = prototype;
  prototype.preDestroy = function (this: Owner): void {
    const { scene } = this;
    const dispose = (): void => replacing(this, { scene }, () => preDestroy.call(this));
    if (!scene || !postponers.get(scene.sys.game)?.(this, dispose)) preDestroy.call(this);
  };
}
