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

/** What the browser would hold for the game. It is a root, so it is rewound, and recordings store these names. */
export interface PageState extends Callbacks {
  /** When the frame was made. */
  time: number;
  /** Distinguishes this frame from a discarded frame with the same number. `time` is too coarse for that. */
  branch: number;
  /** How many steps have run. */
  steps: number;
  listeners: Listener[];
  /** The keys and buttons that the game believes are down, each with the event that said so. */
  held: Map<string, EventRecord>;
}

/** The game's timers are numbered from here, clear of the browser's own ids. */
const FIRST_ID = 1_000_000;

export function createState(): PageState {
  return {
    time: 0,
    branch: 0,
    steps: 0,
    nextId: FIRST_ID,
    timers: new Map(),
    animationFrames: new Map(),
    listeners: [],
    held: new Map(),
  };
}

/** Every function of the game's that the browser may call. */
export function callbacksOf({ timers, animationFrames, listeners }: PageState): object[] {
  const pending = [...animationFrames.values(), ...timers.values()];
  return [...pending.map(({ callback }) => callback), ...listeners.map(({ listener }) => listener)];
}
