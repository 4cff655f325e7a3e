import type { Rewind } from 'tickback';
import { isRecording } from '../shared/versions.js';
import type { Game } from './types.js';

/**
 * A throw would end Phaser's loop, and with it all drawing. The result runs a part of a step, and if that throws it
 * pauses the game there and reports the error as uncaught.
 */
export function createCrashGuard(rewind: Rewind, game: Game): (action: () => void) => void {
  let lastError: string | undefined;
  return (action): void => {
    const wasPaused = rewind.paused;
    try {
      action();
    } catch (error) {
      if (!isRecording(rewind)) throw error;
      game.scene.isProcessing = false;
      // A paused frame that cannot be drawn throws each time that Phaser tries.
      if (!wasPaused || String(error) !== lastError) reportError(error);
      lastError = String(error);
      if (!rewind.paused) rewind.pause();
    }
  };
}
