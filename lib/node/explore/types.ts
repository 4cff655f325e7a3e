import type { InputGenerator } from '../../explore/inputs/bot.js';
import type { CreateGame } from '../game-module.js';

/** A failure, with a recording that has it in its last frame. */
export interface Finding {
  readonly kind: 'throw' | 'nan' | 'condition' | 'hang';
  /** What happens, in a sentence. */
  readonly message: string;
  /** For a throw. */
  readonly stack?: string;
  /** For a NaN or a condition: a condition that holds in the last frame. */
  readonly condition?: string;
  readonly frame: number;
  /** The bytes of a `.tickback` file. */
  readonly recording: Uint8Array;
}

export interface SearchOptions {
  /**
   * The path of a module whose default export sets up a new game and returns its rewind, or that function itself.
   * A module runs in worker processes. A function runs in this one, on one core.
   */
  game: string | URL | CreateGame;
  /** Makes inputs in place of those learnt from the recording. A module exports it under this name. */
  generateInputs?: InputGenerator;
  /** A condition that counts as a failure. */
  until?: string;
  /** The paths whose values make a state new. By default, a position and the values that seldom change. */
  spread?: readonly string[];
  /** How long to go on at most. Default 30. */
  seconds?: number;
  /** After how many seconds an update counts as a hang. Default 2. */
  timeout?: number;
  /** The most that the recording may inflate to. */
  maxBytes?: number;
  /** Ends the work early, with what it has. */
  signal?: AbortSignal;
  /** By default, warnings are printed. */
  onWarning?: (message: string) => void;
}

export interface ExploreOptions extends SearchOptions {
  /** With one worker, the same seed gives the same search. Default 1. */
  seed?: number;
  /** By default, one for each core. */
  workers?: number;
  /** Ends the search after so many distinct failures. */
  maxFailures?: number;
  onProgress?: (soFar: ExploreResult) => void;
  onFinding?: (finding: Finding) => void;
}

export interface ExploreResult {
  /** Each distinct failure once, in the order of their finding. */
  readonly findings: readonly Finding[];
  readonly seconds: number;
  readonly ticks: number;
  /** How many distinct states it has reached. */
  readonly states: number;
  /** The paths that told states apart. */
  readonly spread: readonly string[];
  /** The names of the inputs that it varied. There are none under `generateInputs`. */
  readonly controls: readonly string[];
}

export interface ShrinkOptions extends SearchOptions {
  onProgress?: (soFar: { framesBefore: number; frames: number }) => void;
}

/** A page is loaded afresh for each attempt, which takes far longer than a game's own ticks. */
export const DEFAULT_PAGE_SECONDS = 120;

export interface PageShrinkOptions extends Pick<ShrinkOptions, 'signal' | 'onProgress' | 'onWarning'> {
  /** The game of a page's recording: its folder, an HTML file in that folder, or a URL. */
  page: string;
  /** How long to go on at most. The recording is always run once in full. Default 120. */
  seconds?: number;
  /** How many seconds the page may go without answering. Default 30. */
  timeout?: number;
}

export interface ShrinkResult extends Finding {
  /** The number of updates up to the failure, before and after. */
  readonly framesBefore: number;
  readonly frames: number;
  /** What to do from the first state on, such as `hold right for 40 frames`. */
  readonly steps: readonly string[];
  /** False if it was stopped while there was still something to try. */
  readonly isComplete: boolean;
}
