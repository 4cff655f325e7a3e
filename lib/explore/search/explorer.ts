// The search. It returns to a state that has been tried little, and plays on from there at random.
//
// A scan takes as long as ten ticks of a small game, and a restore as a hundred. So most ticks are only run: the place
// is read after each step, and the state is scanned for NaNs now and then. What looks like a failure is played again
// with a scan in every tick.
import { randomSequence } from '../../base/random.js';
import type { Task } from '../../base/task.js';
import type { Driver, Run, Start } from '../driver.js';
import { HANG_FAILURE, keyOf } from '../failure.js';
import { Bot, type Hold, type InputGenerator } from '../inputs/bot.js';
import type { Input } from '../inputs/input.js';
import { Archive, inputsTo, LIMITS, type Limits, type Sighting, type Step } from './archive.js';
import type { Spread } from './spread.js';

/** How a search spends its ticks. */
export interface Style {
  readonly ticksPerStep: number;
  readonly ticksPerScan: number;
  /** A state is reached from the nearest checkpoint before it, and gets its own if that is farther than this. */
  readonly ticksPerCheckpoint: number;
  /** A run ends after this many ticks with nothing new, and more if its start has been tried often. */
  readonly patience: number;
  readonly maxPatience: number;
  /** Notes the progress after every step, and goes on anew from each state that it finds a shorter way to. */
  readonly seeksShortcuts: boolean;
}

export const FAR: Style = {
  ticksPerStep: 8,
  ticksPerScan: 240,
  ticksPerCheckpoint: 96,
  patience: 240,
  maxPatience: 1200,
  seeksShortcuts: false,
};
export const SHORT: Style = {
  ticksPerStep: 1,
  ticksPerScan: 16,
  ticksPerCheckpoint: 8,
  patience: 16,
  maxPatience: 16,
  seeksShortcuts: true,
};

/** Ten minutes. */
const MAX_DEPTH = 36_000;
/** What looks like one failure is played again this many times at most. */
const MAX_ATTEMPTS = 3;
const MAX_SUSPECTS = 10_000;

export interface ExplorerOptions {
  readonly seed: number;
  readonly style: Style;
  readonly generator?: InputGenerator;
  readonly looksForNaN: boolean;
  readonly limits?: Limits;
}

export class Explorer {
  /** No run goes on beyond this many ticks from its start. */
  maxDepth = MAX_DEPTH;
  readonly archive: Archive;
  private readonly bot: Bot;
  /** The runs to play before any random one. */
  private readonly scripts: { start: Start; inputs: readonly Input[] }[] = [];
  private readonly attempts = new Map<string, number>();
  /** What the run has met, if it looks like a failure that has not been dealt with. */
  private suspect: { key: string; step: Step; isNaN: boolean } | undefined;

  // The run that is under way.
  private at: Step | undefined;
  private script: readonly Input[] | undefined;
  /** The steps from the checkpoint to the run's own start, last first. */
  private readonly route: Step[] = [];
  private routeTicks = 0;
  private hold!: Hold;
  private holdLeft = 0;
  private progress = 0;
  private patience = 0;
  private lastNewsAt = 0;
  private lastScanAt = 0;
  /** These join the archive once a scan has shown that they have no NaN. */
  private readonly unscanned: Sighting[] = [];

  constructor(
    private readonly driver: Driver,
    private readonly spread: Spread,
    private readonly options: ExplorerOptions,
  ) {
    const random = randomSequence(options.seed);
    this.archive = new Archive(random, options.limits ?? LIMITS);
    this.bot = new Bot(driver.shape, random, options.generator);
  }

  /** The states along these inputs become starts of runs. */
  addScript(start: Start, inputs: readonly Input[]): void {
    this.scripts.push({ start, inputs });
  }

  /** Lets `next` give again what it has given. */
  forgetFailures(): void {
    this.attempts.clear();
  }

  /** Searches until it meets a failure that looks unlike the earlier ones, or `isOver` holds. */
  *next(isOver: () => boolean): Task<Run | undefined> {
    const { driver, attempts } = this;
    this.at = undefined;
    while (!isOver()) {
      const hasEnded = yield* driver.repeat(() => (this.advance(), this.suspect !== undefined || isOver()));
      if (!hasEnded) this.endRun(keyOf(HANG_FAILURE));
      const { suspect } = this;
      this.suspect = undefined;
      if (!suspect) continue;
      const { start } = suspect.step;
      const inputs = inputsTo(suspect.step);
      const { failure, count } = yield* driver.play(start, inputs, { scanEvery: suspect.isNaN ? 1 : Infinity });
      attempts.set(suspect.key, failure ? MAX_ATTEMPTS : (attempts.get(suspect.key) ?? 0) + 1);
      if (failure) return { start, inputs: inputs.slice(0, count), failure };
    }
    return undefined;
  }

  /** Does a piece of work of at most one step. */
  private advance(): void {
    const { at, route } = this;
    if (!at) return this.startRun();
    if (route.length > 0) {
      if (this.play(route.pop()!) && route.length === 0) this.arrive();
      return;
    }
    const isOver = this.script ? at.depth === this.script.length : at.depth - this.lastNewsAt >= this.patience;
    if (isOver || at.depth >= this.maxDepth) return void (this.scan() && this.endRun());
    const step = this.nextStep(at);
    if (!this.play(step)) return;
    if (step.depth - this.lastScanAt >= this.options.style.ticksPerScan) this.scan();
    else this.look(this.options.style.seeksShortcuts);
  }

  private startRun(): void {
    const { driver, archive, route } = this;
    const script = this.scripts.shift();
    const { patience, maxPatience, seeksShortcuts } = this.options.style;
    const state = script ? undefined : seeksShortcuts ? archive.chooseShallow(this.maxDepth) : archive.chooseRare();
    this.script = script?.inputs;
    this.patience = Math.min(patience * (state?.tries ?? 1), maxPatience);
    let step = state?.step ?? rootOf(script!.start, driver.shape.usual);
    let checkpoint = archive.checkpointAt(step);
    for (route.length = this.routeTicks = 0; !checkpoint; checkpoint = archive.checkpointAt((step = step.previous!))) {
      route.push(step);
      this.routeTicks += step.ticks;
    }
    driver.load(checkpoint);
    this.at = step;
    if (route.length === 0) this.arrive();
    if (script) archive.add({ place: this.spread.place(), progress: this.progress, step });
  }

  private arrive(): void {
    const { driver } = this;
    if (this.routeTicks > this.options.style.ticksPerCheckpoint) this.archive.keep(this.at!, driver.save());
    this.progress = this.spread.progress();
    this.lastNewsAt = this.lastScanAt = this.at!.depth;
    this.holdLeft = 0;
    this.bot.startRun(driver.previous);
  }

  private nextStep(previous: Step): Step {
    const { depth, start } = previous;
    if (this.holdLeft === 0) {
      this.hold = this.script ? { input: this.script[depth], ticks: 1 } : this.bot.next();
      this.holdLeft = this.hold.ticks;
    }
    const ticks = Math.min(this.holdLeft, this.options.style.ticksPerStep, this.maxDepth - depth);
    this.holdLeft -= ticks;
    return { previous, input: this.hold.input, ticks, depth: depth + ticks, start, countedIn: 0 };
  }

  /** Returns false if the run has ended in it. */
  private play(step: Step): boolean {
    const { driver } = this;
    this.at = step;
    for (let tick = 0; tick < step.ticks; tick++) {
      const failure = driver.tick(step.input);
      if (failure === undefined) continue;
      this.endRun(failure ? keyOf(failure) : undefined);
      return false;
    }
    return true;
  }

  /** The progress is taken as unchanged, unless that would put a state into the archive. */
  private look(readsProgress: boolean): void {
    const { archive, spread } = this;
    const step = this.at!;
    const place = spread.place();
    if (!readsProgress && !archive.visit(place, this.progress, step.depth)) return;
    const progress = (this.progress = spread.progress());
    if (archive.visit(place, progress, step.depth)) this.unscanned.push({ place, progress, step });
  }

  /** Returns false if the run has ended in a NaN. */
  private scan(): boolean {
    const { archive, options } = this;
    const paths = options.looksForNaN ? this.driver.newNaNs() : [];
    if (paths.length > 0) {
      this.endRun(paths.join(), true);
      return false;
    }
    this.look(true);
    this.lastScanAt = this.at!.depth;
    for (const sighting of this.unscanned) {
      const isNew = archive.add(sighting);
      if (isNew) this.lastNewsAt = sighting.step.depth;
    }
    this.unscanned.length = 0;
    return true;
  }

  /** `key` describes the failure that ended it. */
  private endRun(key?: string, isNaN = false): void {
    const { at: step, attempts } = this;
    const isOpen = key !== undefined && (attempts.get(key) ?? 0) < MAX_ATTEMPTS && attempts.size < MAX_SUSPECTS;
    if (step && isOpen) this.suspect = { key, step, isNaN };
    this.at = undefined;
    this.unscanned.length = 0;
  }
}

function rootOf(start: Start, input: Input): Step {
  return { previous: undefined, input, ticks: 0, depth: 0, start, countedIn: 0 };
}
