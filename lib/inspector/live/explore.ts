// The panel's "Explore from here" and "Shrink". Each result becomes a branch.
import { TickbackError } from '../../base/errors.js';
import { realNow } from '../../base/host.js';
import { SLICE_MS } from '../../base/scheduler.js';
import type { Task } from '../../base/task.js';
import type { Host } from '../../explore/driver.js';
import { type Coverage, exploreTask, type Found } from '../../explore/explore.js';
import { isGoal } from '../../explore/failure.js';
import { DEFAULT_SECONDS } from '../../explore/session.js';
import { shrinkTask } from '../../explore/shrink.js';
import type { Rewind } from '../../rewind/api.js';
import type { Internals } from '../../rewind/internals.js';
import type { ArgsOf, Handlers } from '../inspector.js';
import { spellCondition, spellText } from '../queries/spelling.js';
import type { Exploration, FailingRun } from '../types.js';

/** Each takes a lane under the timeline. */
const MAX_FAILURES = 5;
const REPORT_MS = 250;

/** A page cannot break off its own code. */
const PAGE: Host = { sliceMs: SLICE_MS * 2, finishes: (action) => (action(), true) };

function refuse(): never {
  const message =
    'A search would hold up a game that others are playing. Save the recording, and run tickback explore or tickback shrink on it.';
  throw new TickbackError('READ_ONLY', message);
}

/** For a viewer that does not move the game. */
export const REFUSED_EXPLORATIONS: Handlers = { explore: refuse, shrink: refuse };

/** One game's explorations, for all its viewers. */
export class Explorations {
  /** The last one, which stays when it is over. */
  status: Exploration | undefined;
  readonly handlers: Handlers = { explore: (args) => this.explore(args), shrink: (args) => this.shrink(args) };
  /** Each search goes another way. */
  private seed = 0;

  constructor(
    private readonly rewind: Rewind,
    private readonly internals: Internals,
  ) {}

  private *explore(args: ArgsOf<'explore'>): Task<void> {
    const { rewind } = this;
    const { until, spread } = this.spelt(args);
    const runs: FailingRun[] = [];
    let coverage: (() => Coverage) | undefined;
    let isFull = false;
    const task = exploreTask(rewind, {
      host: PAGE,
      until,
      spread,
      fromHere: true,
      seed: ++this.seed,
      isOver: () => isFull || this.status!.progress === 1,
      onStart: (read) => (coverage = read),
      onFound: (found) => {
        runs.push(this.list(found, 'Found'));
        isFull = runs.length === MAX_FAILURES || isGoal(found.failure, until);
      },
    });
    yield* this.follow(task, runs, () => {
      const { ticks, states, spread, controls, unanswered } = coverage?.() ?? {};
      return (
        states && { covered: { ticks: ticks!, states: states.size, spread: spread!, controls: controls!, unanswered } }
      );
    });
  }

  private *shrink({ branch, ...args }: ArgsOf<'shrink'>): Task<void> {
    const { rewind, internals } = this;
    const side = branch === undefined ? undefined : internals.branches.get(branch);
    if (side && !side.branch)
      throw new TickbackError('BAD_ARGUMENT', 'That run is a file. Load it into the game first.');
    // The other findings are still to be shrunk.
    const runs = side ? [...(this.status?.runs ?? [])] : [];
    const found = runs.find((run) => run.branch === branch);
    let frames: (() => number) | undefined;
    let framesBefore = 0;
    const task = shrinkTask(rewind, {
      host: PAGE,
      ...this.spelt(args),
      ...(found && { until: found.until }),
      branch: side?.branch,
      from: found?.from,
      isOver: () => this.status!.progress === 1,
      onStart: (_, read) => (framesBefore = (frames = read)()),
    });
    const shrunk = yield* this.follow(task, runs, () => frames && { shrinking: { framesBefore, frames: frames() } });
    const { steps, isComplete } = shrunk;
    const run = { ...this.list(shrunk, 'Shrunk'), shrunk: { framesBefore, steps, isComplete } };
    runs.splice(found ? runs.indexOf(found) : runs.length, 1, run);
    // The explorer's long way round is of no more use, unless the user has shown that it is.
    if (found && !side!.isKept) internals.branches.remove(side!);
  }

  /** Runs a task, and keeps the status up to date until it ends in any way. */
  private *follow<T>(task: Task<T>, runs: FailingRun[], figures: () => Partial<Exploration> | undefined): Task<T> {
    if (this.status?.isRunning) throw new TickbackError('BUSY', 'A search is running. Wait for it, or cancel it.');
    const start = realNow();
    let begunAt = start;
    const update = (isRunning: boolean): void => {
      const known = figures();
      // Reading the inputs and checking a large game must not use up the time to search.
      if (!known) begunAt = realNow();
      const seconds = (realNow() - begunAt) / 1000;
      this.status = { runs, ...known, isRunning, seconds, progress: Math.min(1, seconds / DEFAULT_SECONDS) };
    };
    try {
      for (let due = start; ;) {
        if (realNow() >= due) {
          update(true);
          due = realNow() + REPORT_MS;
        }
        const slice = task.next();
        if (slice.done) return slice.value;
        yield slice.value;
      }
    } finally {
      task.return(undefined as T);
      update(false);
    }
  }

  private list({ failure, branch, from }: Found, name: string): FailingRun {
    const { kind, message, condition } = failure;
    const until = kind === 'condition' ? condition : undefined;
    const { id } = this.internals.branches.add(branch, { name });
    return { branch: id, message, until, from, to: branch.ring.last };
  }

  /** As in the rest of the panel, a path may leave out its root. */
  private spelt({ until, spread }: ArgsOf<'explore'>): { until?: string; spread?: string[] } {
    const view = this.internals.shownView();
    if (!view) return {};
    return {
      until: until ? spellCondition(view, until) : undefined,
      spread: spread?.map((path) => spellText(view, path)),
    };
  }
}
