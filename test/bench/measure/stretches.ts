// Runs in Node and in a page.
import type { Rewind } from 'tickback';
import { median } from './statistics.js';

export const STATE_EVERY = 60;

/** Times are in µs. */
export interface StretchFigures {
  /** A frame's share of a whole stretch, so that the frame which stores state is counted in. */
  update: number;
  recording: number;
  bytes: number;
  /** A seek to a stretch that has not been visited. */
  seek: number;
}

interface Game {
  update(): void;
  /** It is not timed. */
  draw?(): void;
}

const SEEKS = 5;

function timed(action: () => void): number {
  const start = performance.now();
  action();
  return (performance.now() - start) * 1000;
}

/** Recording is each tick less its `updateTime`. A seek throws unless its stretch runs again to the stored state. */
export function measureStretches(rewind: Rewind, game: Game, stretches: number): StretchFigures {
  const { history } = rewind;
  function playStretch(): { update: number; recording: number } {
    let total = 0;
    for (let count = 0; count < STATE_EVERY; count++) {
      total += timed(game.update);
      game.draw?.();
    }
    const updates = history.plot('updateTime', { from: history.last - STATE_EVERY + 1 }) as number[];
    const update = updates.reduce((sum, ms) => sum + ms * 1000, 0);
    return { update: update / STATE_EVERY, recording: (total - update) / STATE_EVERY };
  }
  for (let warmUp = 0; warmUp < 3; warmUp++) playStretch();
  const before = history.bytes;
  const played = Array.from({ length: stretches }, playStretch);
  const bytes = (history.bytes - before) / (stretches * STATE_EVERY);
  rewind.pause();
  const seeks = Array.from({ length: Math.min(SEEKS, stretches) }, (_, back) =>
    timed(() => rewind.seek(history.last - back * STATE_EVERY - STATE_EVERY / 2)),
  );
  return {
    update: median(played.map(({ update }) => update)),
    recording: median(played.map(({ recording }) => recording)),
    bytes,
    seek: median(seeks),
  };
}
