/** How many frames the figures cover. */
const WINDOW = 240;
/** How often an automatic spacing is chosen again. The first frames all have state, and show what that costs. */
const CHOOSE_EVERY = 60;
/** A slow game does not wait that many frames. */
const CHOOSE_EVERY_MS = 1000;
/** Fewer say too little, since a game's first scans are its slowest. */
const MIN_FRAMES = 15;
/** The share of a frame that recording may take. The rest of a tenth is left for the panel and the rewritten code. */
const SHARE = 0.06;
/** State gets this share even if the rest of recording leaves none, since a wide spacing makes seeks slow. */
const LEAST_SHARE = 0.02;
/** State in every frame is worth this share in any case, since no frame can then be lost. */
const DENSE_SHARE = 0.04;
/** Each divides the last, so that frames with state are easy to tell. */
const STEPS = [1, 2, 3, 4, 6, 10, 15, 20, 30, 60, 120];
/** A shorter spacing must fit with this much to spare, or the choice would waver. */
const MARGIN = 0.7;
/** After a write between two updates, an automatic spacing stays at 1 for this many frames, as while a game loads. */
const QUIET_FRAMES = 120;
/** A slow frame counts as several of those, but one stall must not end the wait. */
const MAX_FRAME_WEIGHT = 4;
/** Each such write that may have cost a stretch makes that wait so many times longer. */
const BACK_OFF = 4;

/** Why every frame gets its state, though fewer were asked for or would be cheaper. */
export type DenseCause = 'outside writes' | 'divergence' | 'hidden state' | 'hooks' | 'breakpoint';

/** What recording has cost of late. */
export interface RecordingCost {
  /** State is stored for one frame in this many. */
  stateEvery: number;
  isAutomatic: boolean;
  /** Milliseconds a frame, and their share of the time between two frames. */
  ms: number;
  share: number;
  cause?: DenseCause;
}

/** Says which frames store their state. It measures what recording costs, and with `'auto'` chooses by that. */
export class Spacing {
  every: number;
  readonly isAutomatic: boolean;
  /** Milliseconds, by the count of frames modulo `WINDOW`. */
  private readonly costs = new Float32Array(WINDOW);
  /** What tools have spent besides, as on pictures. It comes in bursts, and no spacing changes it. */
  private readonly overheads = new Float32Array(WINDOW);
  private overhead = 0;
  private readonly frameTimes = new Float32Array(WINDOW);
  private readonly haveState = new Uint8Array(WINDOW);
  private count = 0;
  /** The count when `every` last changed. */
  private since = 0;
  private msSinceChoice = 0;
  /** How much longer every frame gets its state, in frames at the full rate. */
  private denseFor = 0;
  private quietFrames = QUIET_FRAMES;
  private cause: DenseCause | undefined;
  private hasHiddenState = false;
  private readonly most: number;
  /** The spacing that was asked for. An automatic one starts at 1. */
  private readonly asked: number;

  constructor(
    stateEvery: number | 'auto',
    maxFrames: number,
    private readonly tickRate: number,
  ) {
    // The history must have two stored states to run a stretch between.
    this.most = Math.max(1, Math.floor(maxFrames / 2));
    this.isAutomatic = stateEvery === 'auto';
    this.every = this.asked = stateEvery === 'auto' ? 1 : Math.min(stateEvery, this.most);
  }

  /** Whether any frame can come to lack its state. */
  get maySkip(): boolean {
    return this.isAutomatic || this.asked > 1;
  }

  /** Whether frames are being stored without state, or would be if the game had no hidden state. */
  get wouldSkip(): boolean {
    return this.every > 1 || this.hasHiddenState;
  }

  get cost(): RecordingCost {
    const length = Math.min(this.count, WINDOW);
    const ms = this.mean(this.costs) + this.mean(this.overheads);
    const share = ms / (median(this.frameTimes.slice(0, length)) || 1000 / this.tickRate);
    const cause = this.hasHiddenState ? 'hidden state' : this.denseFor > 0 ? this.cause : undefined;
    return { stateEvery: this.every, isAutomatic: this.isAutomatic, ms, share, cause };
  }

  noteOverhead(ms: number): void {
    this.overhead += ms;
  }

  noteFrame(cost: number, frameTime: number, hasState: boolean): void {
    const at = this.count++ % WINDOW;
    this.costs[at] = cost;
    this.overheads[at] = this.overhead;
    this.overhead = 0;
    this.frameTimes[at] = frameTime;
    this.haveState[at] = Number(hasState);
    this.denseFor -= Math.min(MAX_FRAME_WEIGHT, Math.max(1, (frameTime * this.tickRate) / 1000));
    this.msSinceChoice += frameTime;
    if (this.count % CHOOSE_EVERY !== 0 && this.msSinceChoice < CHOOSE_EVERY_MS) return;
    this.msSinceChoice = 0;
    if (this.isAutomatic && this.denseFor <= 0 && !this.hasHiddenState) this.choose();
  }

  /** Every frame gets its state for as long as the game has some that a restore leaves behind, whatever was asked for. */
  noteHiddenState(isFound: boolean): void {
    if (isFound !== this.hasHiddenState) this.use(isFound ? 1 : this.asked);
    this.hasHiddenState = isFound;
  }

  /** Some frames may not run again as they were. An automatic spacing goes back to 1: for a while, or after a divergence for good. */
  distrust(cause: 'outside writes' | 'divergence'): void {
    if (!this.isAutomatic || this.denseFor === Infinity) return;
    this.cause = cause;
    if (this.every > 1) this.quietFrames *= BACK_OFF;
    this.denseFor = cause === 'divergence' ? Infinity : this.quietFrames;
    this.use(1);
  }

  private choose(): void {
    const recent = Array.from({ length: Math.min(WINDOW, this.count - this.since) }, (_, back) => {
      return (this.count - 1 - back) % WINDOW;
    });
    const typical = (values: Float32Array, isCounted: (at: number) => unknown): number =>
      median(Float32Array.from(recent.filter(isCounted), (at) => values[at]));
    if (recent.length < MIN_FRAMES || recent.filter((at) => this.haveState[at]).length < 2) return;
    const state = typical(this.costs, (at) => this.haveState[at]);
    const notes = typical(this.costs, (at) => !this.haveState[at]);
    // A game that misses its frame rate has no time to spare, and one that runs flat out has no rate to keep.
    const nominal = 1000 / this.tickRate;
    const frame = Math.min(
      nominal,
      Math.max(
        typical(this.frameTimes, () => true),
        nominal / 2,
      ),
    );
    const room = Math.max(frame * SHARE - notes - this.mean(this.overheads), frame * LEAST_SHARE);
    // With state in every frame, a second scan looks for outside writes.
    const scan = this.every === 1 ? state / 2 : state;
    const load = (every: number): number =>
      every === 1 ? (scan * 2) / Math.max(room, frame * DENSE_SHARE) : scan / every / room;
    const fits = (every: number): boolean => load(every) <= (every < this.every ? MARGIN : 1);
    this.use(Math.min(STEPS.find(fits) ?? STEPS.at(-1)!, this.most));
  }

  private mean(values: Float32Array): number {
    return values.reduce((sum, value) => sum + value, 0) / (Math.min(this.count, WINDOW) || 1);
  }

  private use(every: number): void {
    if (every !== this.every) this.since = this.count;
    this.every = every;
  }
}

/** It sorts them. 0 for none. */
function median(values: Float32Array): number {
  return values.sort()[values.length >> 1] ?? 0;
}
