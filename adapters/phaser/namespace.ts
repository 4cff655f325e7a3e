import { TickbackError } from 'tickback';
import type { Game, PhaserNamespace } from './types.js';

let imported: unknown;

// No object of a game leads to Phaser.Math.RND, and Phaser's ES module sets no global. A static import would throw in
// Node, and fail in a page that has Phaser from a script tag. This one is done long before a game has booted.
if (typeof document === 'object' && !('Phaser' in globalThis)) {
  import('phaser').then(
    (module) => (imported = 'default' in module ? module.default : module),
    () => undefined,
  );
}

/** The copy of Phaser that made this game. */
export function findPhaser(game: Game, given: object | undefined): PhaserNamespace | undefined {
  const copies = [given, Reflect.get(globalThis, 'Phaser'), imported] as (Partial<PhaserNamespace> | undefined)[];
  const found = copies.find((copy) => typeof copy?.Game === 'function' && game instanceof copy.Game);
  return found as PhaserNamespace | undefined;
}

export function phaserNotFound(): TickbackError {
  const message =
    'trackPhaser cannot find the copy of Phaser that made this game. Pass it: trackPhaser(rewind, name, this, { Phaser }).';
  return new TickbackError('ENGINE_NOT_FOUND', message);
}
