// A page's frames hold the browser's turns and events, which only the page's adapter can read and make up.
import { shared } from '../base/shared.js';
import type { Given, Internals } from '../rewind/internals.js';
import type { Input } from './inputs/input.js';
import type { InputShape } from './inputs/learn.js';
import type { RecordedInputs } from './inputs/recorded.js';

/** Plays a page for the length of one search. */
export interface PageDriver {
  /** Replaces each frame's turns with what the player held in it, and gives the controls that they used. */
  learn(recorded: RecordedInputs): InputShape;
  /** The first of those frames that the page can be run on from. */
  readonly firstFrame: number;
  /** The frame that follows the live state, with the events that get the controls from `previous` to `input`. */
  frameOf(input: Input, previous: Input | undefined): Given;
  /** Call it between slices. It throws if the game has done something that a made-up run leaves out. */
  check(): void;
  dispose(): void;
}

/** By the rewind that a page is attached to. A function throws if the page cannot be played exactly in place. */
export const pageDrivers = /* @__PURE__ */ shared(
  'page drivers',
  new WeakMap<Internals, (fromHere: boolean) => PageDriver>(),
);
