import { createRewind, type Rewind, type RewindOptions } from 'tickback';

/** Each makes `state` the root "game", and returns what the game is to write through. */
export const WAYS_IN = {
  track: (rewind, state, options?) => rewind.track('game', state, options),
  proxy: (rewind, state, options?) => rewind.proxy('game', state, options),
  bind: (rewind, state) => {
    rewind.bind(
      'game',
      () => state,
      () => undefined,
    );
    return state;
  },
};

export const WAYS = Object.keys(WAYS_IN);

/** Above 2,000 objects, a restore takes its quicker path. */
export function addBallast(rewind: Rewind): void {
  rewind.track(
    'ballast',
    Array.from({ length: 2100 }, (_, id) => ({ id })),
  );
}

export const SIZES = ['small', 'large'];
export const WAYS_AND_SIZES = WAYS.flatMap((way) => SIZES.map((size) => [way, size]));

/** A game with its frame 0 stored. `frame(write)` runs `write` as the update of one more frame. */
export function start<T>(way: string, state: T, options: RewindOptions & { size?: string } = {}) {
  const { size, ...rewindOptions } = options;
  const rewind = createRewind(rewindOptions);
  const game: T = WAYS_IN[way](rewind, state);
  if (size === 'large') addBallast(rewind);
  const tick = rewind.loop((write?: () => unknown) => write?.());
  rewind.record();
  const idle = (ticks: number) => {
    for (let count = 0; count < ticks; count++) tick();
  };
  return { rewind, history: rewind.history, game, frame: tick, idle };
}
