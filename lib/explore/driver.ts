import { TickbackError } from '../base/errors.js';
import { parseExpression } from '../base/expression.js';
import { realNow } from '../base/host.js';
import type { Task } from '../base/task.js';
import { LiveState } from '../edit/live-state.js';
import type { Rewind } from '../rewind/api.js';
import type { Given, Internals, Simulator, Snapshot } from '../rewind/internals.js';
import { conditionFailure, type Failure, HANG, HANG_FAILURE, nanFailure, throwFailure } from './failure.js';
import { follow } from './inputs/follow.js';
import { copierOf, type Input } from './inputs/input.js';
import type { InputShape } from './inputs/learn.js';
import { writerOf } from './inputs/writes.js';
import type { PageDriver } from './page-driver.js';
import { NewNaNs } from './state/new-nans.js';
import { quickCondition, type Roots } from './state/quick-paths.js';

export type Branch = ReturnType<Simulator['fork']>;

/** What differs between Node and a page. */
export interface Host {
  /** How long to work before yielding. */
  readonly sliceMs: number;
  /** Runs `action`, and breaks it off if it takes far longer than a slice. Returns whether it came to its end. */
  finishes(action: () => void): boolean;
}

/** A state to go on from, and the inputs of the tick that led to it. */
export interface Checkpoint {
  readonly snapshot: Snapshot;
  readonly previous: Input | undefined;
}

/** A checkpoint that is a frame of the history. */
export interface Start extends Checkpoint {
  readonly frame: number;
  /** The history's inputs alone do not lead here, so a run's recording leaves out the frames before. */
  readonly dropsPast?: boolean;
}

/** Inputs that lead to a failure in their last tick. */
export interface Run {
  readonly start: Start;
  readonly inputs: readonly Input[];
  readonly failure: Failure;
}

/** What `play` looks for beside a throw and the condition. */
export interface PlayOptions {
  /** Scans for NaNs after every so many ticks, and after the last. */
  readonly scanEvery: number;
  /** Is told how many ticks have run, after each that did not fail. */
  readonly afterTick?: (count: number) => void;
}

const MAX_BOOKMARK = 200;
const NO_ANSWERS: Given['answers'] = new Map();

/** Plays the game on inputs, and tells when it fails. */
export class Driver {
  ticks = 0;
  /** The inputs of the last tick, as the game got them. */
  previous: Input | undefined;
  /** The first answer that the game asked for and the recording has no example of. */
  unanswered: TickbackError | undefined;
  readonly live: LiveState;
  readonly roots: Roots;
  private readonly nans: NewNaNs;
  private readonly holds: (() => boolean) | undefined;
  private readonly write: (writes: Input['writes']) => void;
  private readonly makers = new WeakMap<Input, () => Given>();
  private make!: () => Given;
  private made: Input | undefined;
  private sliceEnd = 0;

  /** The game must be in the first state. */
  constructor(
    private readonly rewind: Rewind,
    internals: Internals,
    readonly simulator: Simulator,
    readonly shape: InputShape,
    private readonly host: Host,
    private readonly until: string | undefined,
    readonly page?: PageDriver,
  ) {
    this.live = new LiveState(rewind);
    this.roots = internals.roots();
    this.nans = new NewNaNs(simulator.scan());
    this.holds = until === undefined ? undefined : quickCondition(parseExpression(until), this.live, this.roots);
    this.write = writerOf(Object.keys(shape.usual.writes), this.live, this.roots);
  }

  get conditionHolds(): boolean {
    return this.holds?.() ?? false;
  }

  save(): Checkpoint {
    return { snapshot: this.simulator.snapshot(), previous: this.previous };
  }

  load({ snapshot, previous }: Checkpoint): void {
    this.simulator.restore(snapshot);
    this.previous = previous;
  }

  /** Call it from a step of `repeat`. Null is for a tick that says nothing, since it lacked an answer. */
  tick(wanted: Input): Failure | null | undefined {
    const { previous, page } = this;
    const input = (this.previous = follow(this.shape, previous, wanted));
    if (input !== this.made) this.make = this.makerOf((this.made = input));
    this.write(input.writes);
    this.ticks++;
    const thrown = this.simulator.tick(page ? page.frameOf(input, previous) : this.make());
    const { missing } = this.simulator.answers;
    if (missing) return (this.unanswered ??= missing) && null;
    if (thrown) return throwFailure(thrown.error);
    return this.holds?.() ? conditionFailure(this.until!) : undefined;
  }

  /** Scans the state, and gives the paths of the new NaNs. */
  newNaNs(): readonly string[] {
    return this.nans.find(this.simulator.scan());
  }

  /** Calls `step` until it returns true, in slices. Returns false if a step hung, which leaves the game in any state. */
  *repeat(step: () => boolean, branch?: Branch): Task<boolean> {
    const { host, simulator } = this;
    let isDone = false;
    const slice = (): void => {
      while (!(isDone = step()) && realNow() < this.sliceEnd);
    };
    while (!isDone) {
      if (realNow() >= this.sliceEnd) {
        yield;
        this.sliceEnd = realNow() + host.sliceMs;
      }
      if (simulator.run(() => host.finishes(slice), branch)) continue;
      simulator.recover();
      return false;
    }
    return true;
  }

  /** Plays until the first failure. `count` is the number of ticks that ran. */
  *play(from: Checkpoint, inputs: readonly Input[], options: PlayOptions): Task<{ failure?: Failure; count: number }> {
    const { scanEvery, afterTick } = options;
    let count = 0;
    let failure: Failure | null | undefined;
    this.load(from);
    const hasEnded = yield* this.repeat(() => {
      if (count === inputs.length) return true;
      failure = this.tick(inputs[count++]);
      if (failure === undefined && scanEvery < Infinity && (count % scanEvery === 0 || count === inputs.length)) {
        const [path] = this.newNaNs();
        if (path) failure = nanFailure(path);
      }
      if (failure === undefined) afterTick?.(count);
      return failure !== undefined;
    });
    return { failure: hasEnded ? (failure ?? undefined) : HANG_FAILURE, count };
  }

  /** The history up to the run's start, and then the run. The branch follows the game no longer. */
  *record({ start, inputs, failure }: Pick<Run, 'start' | 'inputs'> & Partial<Run>): Task<Branch> {
    const branch = this.simulator.fork(start.frame);
    if (start.dropsPast) branch.evictBefore(start.frame);
    let count = 0;
    const removeHook = this.rewind.beforeUpdate(() => {
      if (failure?.kind === 'hang' && count === inputs.length) this.standInForHang();
    });
    try {
      this.load(start);
      yield* this.repeat(() => count === inputs.length || (this.tick(inputs[count++]), false), branch);
    } finally {
      removeHook();
      branch.dispose();
    }
    if (failure) branch.setBookmark(branch.ring.last, failure.message.slice(0, MAX_BOOKMARK));
    return branch;
  }

  /** Gets the tick's answers into the frame, and throws in place of the update. */
  private standInForHang(): never {
    for (const [name, answers] of Object.entries(this.previous!.answers))
      answers.forEach(this.rewind.input(name, () => undefined));
    const error = new Error('The update did not return. This frame has its inputs, and the state from before it.');
    throw Object.assign(error, { name: HANG, stack: undefined });
  }

  private makerOf(input: Input): () => Given {
    let make = this.makers.get(input);
    if (make) return make;
    const { elapsed } = input;
    const args = copierOf(input.args as unknown[]);
    const answers = Object.keys(input.answers).length > 0 && copierOf(Object.entries(input.answers));
    make = (): Given => ({ args: args(), answers: answers ? new Map(answers()) : NO_ANSWERS, elapsed });
    this.makers.set(input, make);
    return make;
  }
}
