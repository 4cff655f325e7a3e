import type { Rewind } from 'tickback';
import { replacing } from './replacing.js';
import type { Game, GameObject, PhaserNamespace, PostPipeline } from './types.js';

/** Kinds of game object that free a texture or a GPU buffer when destroyed, and could not be drawn again. */
const OWNERS = ['TileSprite', 'RenderTexture', 'Shader', 'Gradient', 'CaptureFrame'];

/** The freeing of what a destroyed object owns. */
interface Disposal {
  /** Whether the object's own fields say that it is in use. */
  looksAlive(): boolean;
  /** Whether the game, as it stands, draws the object. */
  isDrawn(): boolean;
  run(): void;
}

interface Waiting {
  readonly disposal: Disposal;
  /** The first frame in which the object is destroyed. */
  readonly frame: number;
  /** A seek leaves alone what its frame does not hold, so an object that an earlier seek revived still looks alive. */
  isLeftOver: boolean;
}

/** Returns false if the object should free its resources now. */
type Postpone = (owner: object, disposal: Disposal) => boolean;

const postponers = new WeakMap<Game, Postpone>();
const patched = new WeakSet<object>();

/** Keeps what a destroyed object owns until no frame of the history shows that object alive. */
export function disposeLate(rewind: Rewind, game: Game, Phaser: PhaserNamespace): void {
  const waiting = new Map<object, Waiting>();
  let isDisposing = false;

  /** Call it when the game is live at frame `now`. */
  function sweep(first: number, now: number): void {
    for (const [owner, { disposal, frame, isLeftOver }] of waiting) {
      const wasUndone = frame <= now && !isLeftOver && disposal.looksAlive();
      if (frame > first && !wasUndone) continue;
      waiting.delete(owner);
      isDisposing = true;
      try {
        if (!wasUndone) disposal.run();
      } finally {
        isDisposing = false;
      }
    }
  }

  postponers.set(game, (owner, disposal) => {
    if (isDisposing) return false;
    if (!rewind.replaying || !waiting.has(owner))
      waiting.set(owner, { disposal, frame: rewind.history.last + 1, isLeftOver: false });
    return true;
  });
  rewind.frame$.subscribe({
    next({ frame: now, cause }): void {
      if (cause === 'record') return sweep(rewind.history.first, now);
      for (const entry of waiting.values()) entry.isLeftOver = entry.frame <= now && !entry.disposal.isDrawn();
    },
    // At once, where recording is off.
    complete(): void {
      postponers.delete(game);
      if (game.scene.scenes.length > 0) sweep(Infinity, Infinity);
    },
  });
  for (const name of OWNERS) patchOnce(Reflect.get(Phaser.GameObjects, name)?.prototype, postponePreDestroy);
  patchOnce(Phaser.Renderer.WebGL?.Pipelines?.PostFXPipeline?.prototype, postponePipelineDestroy);
}

function patchOnce<Prototype extends object>(
  prototype: Prototype | undefined,
  patch: (prototype: Prototype) => void,
): void {
  if (!prototype || patched.has(prototype)) return;
  patched.add(prototype);
  patch(prototype);
}

function postponePreDestroy(prototype: GameObject): void {
  const { preDestroy } = prototype;
  prototype.preDestroy = function (this: GameObject): void {
    const { scene } = this;
    const disposal: Disposal = {
      looksAlive: () => this.scene !== undefined,
      isDrawn: () => (this.parentContainer ?? this.displayList)?.list?.includes(this) ?? false,
      run: () => replacing(this, { scene }, () => preDestroy.call(this)),
    };
    if (!scene || !postponers.get(scene.sys.game)?.(this, disposal)) preDestroy.call(this);
  };
}

/** In Phaser 3, each post effect of an object or a camera has a pipeline of its own. */
function postponePipelineDestroy(prototype: PostPipeline): void {
  const { destroy } = prototype;
  prototype.destroy = function (this: PostPipeline): PostPipeline {
    const isInUse = (): boolean => this.gameObject?.postPipelines.includes(this) ?? false;
    const disposal: Disposal = { looksAlive: isInUse, isDrawn: isInUse, run: () => destroy.call(this) };
    return this.gameObject && postponers.get(this.game)?.(this, disposal) ? this : destroy.call(this);
  };
}
