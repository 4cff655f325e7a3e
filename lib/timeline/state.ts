// The states of time, and the moves between them. Only the Timeline holds a state.
import type { Branch } from './branch.js';

/**
 * What the live objects hold while the game is not live:
 * - `present`: what they held when the game was paused.
 * - A number: that frame of the history, restored.
 * - A branch: the end of a replay, until a seek drops it or a resume keeps it.
 */
export type Shown = 'present' | number | Branch;

export type State =
  | { readonly name: 'live'; readonly pausesAfterFrame: boolean }
  | { readonly name: 'paused'; readonly shown: Shown }
  /** `speed` is in frames a tick. `fraction` is the part of a frame that earlier ticks have left over. */
  | { readonly name: 'playing'; readonly shown: Shown; readonly speed: number; fraction: number }
  | { readonly name: 'disposed' };

export type Move =
  | { readonly name: 'resume' | 'pause' | 'pause after frame' | 'dispose' }
  | { readonly name: 'play'; readonly speed: number }
  | { readonly name: 'show'; readonly shown: Shown };

export const LIVE: State = { name: 'live', pausesAfterFrame: false };

export function shownIn(state: State): Shown {
  return state.name === 'paused' || state.name === 'playing' ? state.shown : 'present';
}

export function stateAfter(state: State, move: Move): State {
  if (state.name === 'disposed') return state;
  switch (move.name) {
    case 'resume':
      return LIVE;
    case 'pause':
      return { name: 'paused', shown: shownIn(state) };
    case 'pause after frame':
      return { name: 'live', pausesAfterFrame: true };
    case 'play':
      return { name: 'playing', shown: shownIn(state), speed: move.speed, fraction: 0 };
    case 'show':
      return state.name === 'playing' ? { ...state, shown: move.shown } : { name: 'paused', shown: move.shown };
    case 'dispose':
      return { name: 'disposed' };
  }
}
