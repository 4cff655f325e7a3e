import type { Subscription } from 'rxjs';
import { nearestFrame, type Playhead, spanWithin, startOfPlay } from '../playhead.js';
import type { Span } from '../types.js';
import type { Game } from './game.js';

/** A playhead that is the game's own: each move restores the live objects. */
export function gamePlayhead(game: Game): Playhead & { dispose(): void } {
  const { rewind } = game;
  const { history, status } = game.internals;
  let loop: Span | undefined;
  /** Held only while a loop plays, so that otherwise a tick has no listener. */
  let looping: Subscription | undefined;
  const bounds = (): Span => spanWithin(history.source, loop) ?? { from: history.first, to: history.last };

  function stopLooping(): void {
    looping?.unsubscribe();
    looping = undefined;
  }

  function play(speed: number): void {
    stopLooping();
    const start = startOfPlay(rewind.frame, speed, bounds());
    if (start !== rewind.frame) rewind.seek(start);
    rewind.play(speed);
    if (!loop) return;
    looping = rewind.frame$.subscribe(({ frame, cause }) => {
      const { from, to } = bounds();
      const isAtEnd = frame === (speed > 0 ? history.last : history.first);
      if (cause === 'record' || (status().speed === 0 && !isAtEnd)) stopLooping();
      // No tick is announced beyond an end of the history, so there the loop starts over on arrival.
      else if (frame < from || frame > to || isAtEnd) play(speed);
    });
  }

  /** Any other move ends a loop's playback. */
  function stopping<Args>(move: (args: Args) => void): (args: Args) => void {
    return (args) => {
      stopLooping();
      move(args);
    };
  }

  return {
    position: () => ({
      frame: game.frameWithState,
      mode: !rewind.paused ? 'live' : status().speed === 0 ? 'paused' : 'playing',
      speed: status().speed,
      loop: spanWithin(history.source, loop),
    }),
    moves: {
      seek: stopping(({ frame }) => rewind.seek(nearestFrame(history.source, frame))),
      step: stopping(({ frames }) => {
        // Stepping on from a diverged replay would keep it as the history, which only "continue" may do.
        if (status().showsReplay) rewind.seek(rewind.frame);
        rewind.step(frames);
      }),
      play: ({ speed }) => play(speed),
      pause: stopping(() => rewind.pause()),
      loop({ span }): void {
        loop = spanWithin(history.source, span);
        if (status().speed !== 0) play(status().speed);
      },
      live: stopping(() => {
        const { last } = history;
        loop = undefined;
        if (rewind.frame !== last || status().showsReplay) rewind.seek(last);
        rewind.resume();
      }),
    },
    dispose: stopLooping,
  };
}
