import type { EventRecord } from './input/records.js';
import type { Callbacks } from './turns/callbacks.js';

export interface Listener {
  target: EventTarget;
  type: string;
  listener: EventListener;
  /** A handler is the value of a property such as `onkeydown`. */
  phase: 'capture' | 'bubble' | 'handler';
  once: boolean;
  passive: boolean | undefined;
}

export interface Microtask {
  readonly callback: () => void;
}

/** What the browser would hold for the game. It is a root, so it is rewound, and recordings store these names. */
export interface PageState extends Callbacks {
  /** When the frame was made. */
  time: number;
  /** Distinguishes this frame from a discarded frame with the same number. `time` is too coarse for that. */
  branch: number;
  /** Which run of the page made the frame, and the last turn of that run's log which the frame includes. */
  run: number;
  turn: number;
  /** How many steps have run. */
  steps: number;
  /** Where the page's elements stand, in their log of changes. */
  elements: number;
  /** Those that rewritten code has queued, and that have yet to run. */
  microtasks?: Set<Microtask>;
  /** What the frames that a search has made up have written to storage. */
  stored?: Map<string, string | null>;
  listeners: Listener[];
  /** The keys and buttons that the game believes are down, each with the event that said so. */
  held: Map<string, EventRecord>;
}

/** The recorder's table of callbacks becomes the state, so that a restore writes into it. */
export function createState(callbacks: Callbacks): PageState {
  return Object.assign(callbacks, {
    time: 0,
    branch: 0,
    run: 0,
    turn: 0,
    steps: 0,
    elements: 0,
    listeners: [],
    held: new Map(),
  });
}

/** Every function of the game's that the browser may call. */
export function callbacksOf({ timers, animationFrames, listeners }: PageState): object[] {
  const pending = [...animationFrames.values(), ...timers.values()];
  return [...pending.map(({ callback }) => callback), ...listeners.map(({ listener }) => listener)];
}
