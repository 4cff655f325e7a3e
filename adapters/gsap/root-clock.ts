import type { Rewind } from 'tickback';
import type { Gsap, TickerListener } from './types.js';

/** GSAP's ticker counts a longer gap than this, in milliseconds, as a short one. A hidden tab leaves such a gap. */
const LONGEST_GAP = 500;
const SHORTENED_GAP = 33;

/** Recorded with the timeline. */
export interface ClockState {
  /** In seconds: what the root timeline was last told. */
  time: number;
  /** `rewind.now()` at that moment. Undefined before the first update. */
  now: number | undefined;
}

/** Takes GSAP's root timeline off its ticker, and moves it in each update by the rewind's clock. */
export class RootClock {
  readonly state: ClockState;
  private readonly updateRoot: (time: number) => void;

  constructor(
    private readonly rewind: Rewind,
    private readonly gsap: Gsap,
  ) {
    this.updateRoot = gsap.updateRoot;
    const { _tTime, _start, _ts } = gsap.globalTimeline;
    this.state = { time: _ts > 0 ? _start + _tTime / _ts : gsap.ticker.time, now: undefined };
  }

  /** Returns a function that gives the timeline back to the ticker. */
  start(): () => void {
    const { rewind, gsap, updateRoot, standIn } = this;
    stopLazyRendering(gsap);
    // This renders the tweens that were put off.
    updateRoot(this.state.time);
    this.swap(updateRoot, standIn);
    const removeHook = rewind.beforeUpdate(() => {
      removeFallback();
      this.advance();
    });
    // A game that calls `record` has no looped update. One that has needs no second hook, which costs a scan.
    const removeFallback = rewind.afterUpdate(() => this.advance());
    return (): void => {
      removeHook();
      removeFallback();
      if (this.isDriving) this.alignWithTicker();
      this.swap(standIn, updateRoot);
      gsap.ticker.wake();
    };
  }

  /**
   * Has the place of `gsap.updateRoot`, also on the ticker. A game that moves the timeline itself takes that function
   * off the ticker, before or after the adapter's call, and calls it with just the time.
   */
  private readonly standIn: TickerListener = (...args) => {
    const { gsap } = this;
    if (args.length === 1) this.updateRoot(args[0]);
    // A ticker that is awake keeps Node from exiting.
    else if (gsap.ticker._listeners.length === 1 && gsap.config().autoSleep) gsap.ticker.sleep();
  };

  private swap(old: TickerListener, replacement: TickerListener): void {
    const { _listeners } = this.gsap.ticker;
    if (_listeners.includes(old)) _listeners[_listeners.indexOf(old)] = replacement;
    this.gsap.updateRoot = replacement;
  }

  private get isDriving(): boolean {
    return this.gsap.ticker._listeners.includes(this.standIn);
  }

  private advance(): void {
    if (!this.isDriving) return;
    const { state } = this;
    const now = this.rewind.now();
    const gap = now - (state.now ?? now);
    state.time += (gap > LONGEST_GAP ? SHORTENED_GAP : gap) / 1000;
    state.now = now;
    this.updateRoot(state.time);
  }

  /** The ticker's time has run on through the pauses, and the timeline must not leap to it. */
  private alignWithTicker(): void {
    const { globalTimeline, ticker } = this.gsap;
    ticker.tick();
    globalTimeline._start += ticker.time - this.state.time;
  }
}

/**
 * GSAP puts off a tween's first write until the end of the ticker's frame, in a list that no restore reaches. Whether
 * it does depends on the wall clock, too.
 */
function stopLazyRendering(gsap: Gsap): void {
  gsap.defaults().lazy = false;
  for (const { vars } of gsap.globalTimeline.getChildren()) vars.lazy ??= false;
}
