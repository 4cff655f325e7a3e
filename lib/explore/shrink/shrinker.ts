import type { Task } from '../../base/task.js';
import type { Checkpoint, Driver, Run } from '../driver.js';
import { type Failure, keyOf } from '../failure.js';
import type { InputGenerator } from '../inputs/bot.js';
import { describeControl, readControl, withControl } from '../inputs/controls.js';
import type { Input } from '../inputs/input.js';
import { Explorer, SHORT } from '../search/explorer.js';
import { mix, type Spread } from '../search/spread.js';
import { cutStretches, keepEnd, type Shrinking, without } from './cut.js';

const MAX_CHECKPOINTS = 32;
const MIN_CHECKPOINT_TICKS = 128;
const TICKS_PER_SCAN = 32;
/** A run that is longer than this is not cut into pieces smaller than this share of it, until it has got shorter. */
const MAX_PIECES = 256;
const MAX_DETOUR_ATTEMPTS = 64;
/** A search for a shorter way takes this many ticks for each frame of the run. */
const SEARCH_TICKS_PER_FRAME = 1000;
const MIN_SEARCH_TICKS = 20_000;
const MAX_SEARCH_TICKS = 400_000;
/** There is another search if the last one left less than this share of the run. */
const WORTH_ANOTHER_SEARCH = 0.95;

/** Makes a failing run shorter and plainer, until nothing helps or time is up. */
export class Shrinker implements Shrinking<Input> {
  best: readonly Input[];
  failure: Failure;
  /** Along the best run, by the number of ticks before each. */
  private checkpoints: [count: number, checkpoint: Checkpoint][];
  private readonly descriptions = new WeakMap<Input, string[]>();

  constructor(
    private readonly driver: Driver,
    private readonly spread: Spread,
    private readonly original: Run,
    private readonly isTimeUp: () => boolean,
    private readonly generator?: InputGenerator,
  ) {
    this.best = original.inputs;
    this.failure = original.failure;
    this.checkpoints = [[0, original.start]];
  }

  get isOver(): boolean {
    return this.isTimeUp();
  }

  *run(): Task<Run> {
    yield* this.cutAll();
    for (let before = Infinity; this.best.length < before * WORTH_ANOTHER_SEARCH && !this.isOver;) {
      before = this.best.length;
      yield* this.searchShortcuts();
      if (this.best.length < before) yield* this.cutAll();
    }
    return { start: this.original.start, inputs: this.best, failure: this.failure };
  }

  *attempt(candidate: readonly Input[]): Task<boolean> {
    if (candidate.length === 0 || !this.isBetter(candidate)) return false;
    const { driver, best } = this;
    let shared = 0;
    while (shared < candidate.length - 1 && candidate[shared] === best[shared]) shared++;
    const usable = this.checkpoints.filter(([count]) => count <= shared);
    const [skipped, from] = usable[usable.length - 1];
    const spacing = Math.max(MIN_CHECKPOINT_TICKS, Math.ceil(best.length / MAX_CHECKPOINTS));
    let savedAt = Math.max(...this.checkpoints.map(([count]) => count));
    const afterTick = (count: number): void => {
      if (skipped + count <= shared && skipped + count >= savedAt + spacing)
        this.checkpoints.push([(savedAt = skipped + count), driver.save()]);
    };
    const rest = candidate.slice(skipped);
    const isNaN = this.failure.kind === 'nan';
    let { failure, count } = yield* driver.play(from, rest, {
      scanEvery: isNaN ? TICKS_PER_SCAN : Infinity,
      afterTick,
    });
    if (failure?.kind === 'nan')
      ({ failure, count } = yield* driver.play(from, rest.slice(0, count), { scanEvery: 1 }));
    return failure !== undefined && this.accept(candidate.slice(0, skipped + count), failure, shared);
  }

  private accept(inputs: readonly Input[], failure: Failure, shared: number): boolean {
    if (keyOf(failure) !== keyOf(this.failure)) return false;
    [this.best, this.failure] = [inputs, failure];
    this.checkpoints = this.checkpoints.filter(([count]) => count <= shared && count < inputs.length);
    return true;
  }

  private *cutAll(): Task<void> {
    for (let before; before !== this.best && !this.isOver;) {
      before = this.best;
      yield* keepEnd(this);
      yield* this.cutDetours();
      yield* cutStretches(this, Math.ceil(this.best.length / MAX_PIECES));
      yield* this.releaseKeys();
    }
  }

  /** Leaves out what lies between two visits of one state: all such detours at once, or else one by one. */
  private *cutDetours(): Task<void> {
    let states = yield* this.statesAlong();
    const lastVisits = new Map(states.map((state, index) => [state, index]));
    const direct: Input[] = [];
    for (let index = 0; index < states.length; index++)
      direct.push(this.best[(index = lastVisits.get(states[index])!)]);
    if (direct.length === states.length || (yield* this.attempt(direct))) return;

    for (let from = 0, attempts = 0; from < states.length && attempts < MAX_DETOUR_ATTEMPTS && !this.isOver; from++) {
      const to = states.lastIndexOf(states[from]);
      // Staying in one place is no detour.
      if (states.slice(from, to).every((state) => state === states[from])) continue;
      if (yield* this.attempt(without(this.best, from, to))) states = yield* this.statesAlong();
      else [from, attempts] = [from + ((to - from) >> 3), attempts + 1];
    }
  }

  /** The state before each tick of the best run. */
  private *statesAlong(): Task<number[]> {
    const { driver, spread, original } = this;
    const states: number[] = [];
    const afterTick = (): void => void states.push(mix(spread.place(), spread.progress()));
    driver.load(original.start);
    afterTick();
    yield* driver.play(original.start, this.best.slice(0, -1), { scanEvery: Infinity, afterTick });
    return states;
  }

  /** For each control and ever shorter stretches: lets go of it, or else keeps it as it was just before. */
  private *releaseKeys(): Task<void> {
    const smallest = Math.ceil(this.best.length / MAX_PIECES);
    for (let size = this.best.length; size >= smallest; size = size > 1 ? Math.ceil(size / 2) : 0) {
      for (const [index, control] of this.driver.shape.controls.entries()) {
        for (let from = 0; from < this.best.length && !this.isOver; from += size) {
          const kept = readControl(control, this.best[Math.max(0, from - 1)]);
          for (const value of control.rest ? [control.rest.value, kept] : [kept]) {
            const stretch = this.best.slice(from, from + size);
            const isSo = (input: Input): boolean => readControl(control, input) === value;
            if (stretch.every(isSo) || stretch.every((input) => !this.describe(input)[index] && !value)) continue;
            const changed = stretch.map((input) => (isSo(input) ? input : withControl(control, input, value)));
            const candidate = [...this.best.slice(0, from), ...changed, ...this.best.slice(from + size)];
            if (yield* this.attempt(candidate)) break;
          }
        }
      }
    }
  }

  /** Cutting keeps the run's route. The explorer finds other routes, when it may go no deeper than the run does. */
  private *searchShortcuts(): Task<void> {
    const { driver, generator, original } = this;
    // Each hang that it met would cost a wait.
    if (this.best.length === 1 || this.failure.kind === 'hang' || driver.shape.controls.length === 0) return;
    const looksForNaN = this.failure.kind === 'nan';
    const explorer = new Explorer(driver, this.spread, {
      seed: this.best.length,
      style: SHORT,
      generator,
      looksForNaN,
    });
    const end = driver.ticks + Math.min(MIN_SEARCH_TICKS + this.best.length * SEARCH_TICKS_PER_FRAME, MAX_SEARCH_TICKS);
    explorer.addScript(original.start, this.best);
    while (this.best.length > 1) {
      explorer.maxDepth = this.best.length - 1;
      const found = yield* explorer.next(() => driver.ticks >= end || this.isOver);
      if (!found) return;
      if (found.inputs.length >= this.best.length || !this.accept(found.inputs, found.failure, 0)) continue;
      yield* this.cutDetours();
      explorer.addScript(original.start, this.best);
      explorer.forgetFailures();
    }
  }

  /** Fewer frames come first, then fewer presses, and then fewer frames of holding. */
  private isBetter(candidate: readonly Input[]): boolean {
    if (candidate.length !== this.best.length) return candidate.length < this.best.length;
    const [ours, theirs] = [this.effortOf(candidate), this.effortOf(this.best)];
    return ours.presses === theirs.presses ? ours.held < theirs.held : ours.presses < theirs.presses;
  }

  private effortOf(inputs: readonly Input[]): { presses: number; held: number } {
    const effort = { presses: 0, held: 0 };
    let before: readonly string[] = [];
    for (const input of inputs) {
      const now = this.describe(input);
      now.forEach((text, index) => {
        if (text) effort.held++;
        if (text && text !== before[index]) effort.presses++;
      });
      before = now;
    }
    return effort;
  }

  private describe(input: Input): readonly string[] {
    const { descriptions, driver } = this;
    if (!descriptions.has(input)) {
      const texts = driver.shape.controls.map((control) => describeControl(control, input));
      descriptions.set(input, texts);
    }
    return descriptions.get(input)!;
  }
}
