import type { Subscription } from 'rxjs';
import type { Parts } from '../../rewind/internals.js';
import { nearestFrame, type Playhead, spanWithin, startOfPlay } from '../playhead.js';
import type { Span } from '../types.js';

/** A playhead that is the game's own: each move restores the live objects. */
export function gamePlayhead({ timeline, recorder }: Parts): Playhead & { dispose(): void } {
  let loop: Span | undefined;
  /** Held only while a loop plays, so that otherwise a tick has no listener. */
  let looping: Subscription | undefined;
  const bounds = (): Span =>
    spanWithin(recorder.branch, loop) ?? { from: recorder.history.first, to: recorder.history.last };

  function stopLooping(): void {
    looping?.unsubscribe();
    looping = undefined;
  }

  function play(speed: number): void {
    stopLooping();
    const start = startOfPlay(timeline.frame, speed, bounds());
    if (start !== timeline.frame) timeline.seek(start);
    timeline.play(speed);
    if (!loop) return;
    looping = timeline.events.subscribe(({ frame, cause }) => {
      const { from, to } = bounds();
      const isAtEnd = frame === (speed > 0 ? recorder.history.last : recorder.history.first);
      if (cause === 'record' || (timeline.speed === 0 && !isAtEnd)) stopLooping();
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
      frame: timeline.frame,
      mode: !timeline.paused ? 'live' : timeline.speed === 0 ? 'paused' : 'playing',
      speed: timeline.speed,
      loop: spanWithin(recorder.branch, loop),
    }),
    moves: {
      seek: stopping(({ frame }) => timeline.seek(nearestFrame(recorder.branch, frame))),
      step: stopping(({ frames }) => {
        // Stepping on from a diverged replay would keep it as the history, which only "continue" may do.
        if (timeline.shownBranch !== recorder.branch) timeline.seek(timeline.frame);
        timeline.step(frames);
      }),
      play: ({ speed }) => play(speed),
      pause: stopping(() => timeline.pause()),
      loop({ span }): void {
        loop = spanWithin(recorder.branch, span);
        if (timeline.speed !== 0) play(timeline.speed);
      },
      live: stopping(() => {
        const { last } = recorder.history;
        loop = undefined;
        if (timeline.frame !== last || timeline.shownBranch !== recorder.branch) timeline.seek(last);
        timeline.resume();
      }),
    },
    dispose: stopLooping,
  };
}
