// The states that were new, each with the shortest way to it that is known.
import { CELL_BYTES } from '../../store/format.js';
import { ROW_BYTES } from '../../store/dictionary.js';
import type { Checkpoint, Start } from '../driver.js';
import type { Input } from '../inputs/input.js';
import { mix } from './spread.js';

/** A choice is made among so many at random, and so many of the newest. */
const SAMPLE = 12;
const STARTS_PER_SWEEP = 6;

export interface Limits {
  readonly states: number;
  readonly steps: number;
  readonly checkpointBytes: number;
}

export const LIMITS: Limits = { states: 50_000, steps: 400_000, checkpointBytes: 48 * 2 ** 20 };

/** One input, held for some ticks. The steps form a tree, whose roots have no ticks. */
export interface Step {
  readonly previous: Step | undefined;
  readonly input: Input;
  readonly ticks: number;
  /** Ticks since the start, these included. */
  readonly depth: number;
  readonly start: Start;
  /** The archive has counted it in this generation. */
  countedIn: number;
}

/** A state as the spread sees it, and how it was reached. */
export interface Sighting {
  readonly place: number;
  readonly progress: number;
  step: Step;
}

export interface State extends Sighting {
  /** How often a run has started here or come by. */
  tries: number;
  /** How often a run has started here since the way got shorter. */
  starts: number;
  readonly atPlace: Group;
}

interface Group {
  readonly states: State[];
  tries: number;
}

/** Groups by a hash, in the order of their finding. */
class Groups {
  readonly all: Group[] = [];
  private readonly byHash = new Map<number, Group>();

  of(hash: number): Group {
    let group = this.byHash.get(hash);
    if (!group) {
      this.byHash.set(hash, (group = { states: [], tries: 0 }));
      this.all.push(group);
    }
    return group;
  }
}

export class Archive {
  readonly states = new Map<number, State>();
  private places = new Groups();
  private progresses = new Groups();
  /** The one used longest ago comes first. */
  private readonly checkpoints = new Map<Step, Checkpoint>();
  private checkpointBytes = 0;
  private steps = 0;
  private generation = 1;

  constructor(
    private readonly random: () => number,
    private readonly limits: Limits,
  ) {}

  /** Counts a visit. Returns true if the state is new, or this way to it is shorter. */
  visit(place: number, progress: number, depth: number): boolean {
    const known = this.states.get(mix(place, progress));
    if (!known) return true;
    known.tries++;
    known.atPlace.tries++;
    return depth < known.step.depth;
  }

  /** Returns true if the state is new. */
  add({ place, progress, step }: Sighting): boolean {
    const known = this.states.get(mix(place, progress));
    if (known && known.step.depth <= step.depth) return false;
    if (!known) this.insert({ place, progress, step }, 0);
    else [known.step, known.starts] = [step, 0];
    this.count(step);
    while (this.states.size > this.limits.states || (this.steps > this.limits.steps && this.states.size > 1))
      this.halve();
    return !known;
  }

  /** A state that has been tried little: at a rare place, or with rare progress. */
  chooseRare(): State {
    const groups = this.random() < 0.5 ? this.places : this.progresses;
    const group = this.leastTried(groups.all);
    const state = this.leastTried(group.states);
    group.tries++;
    state.tries++;
    return state;
  }

  /** Sweeps the states from the start outwards, again and again, so that a shortcut is passed on to all behind it. */
  chooseShallow(maxDepth: number): State {
    let best: State | undefined;
    let bestRank = Infinity;
    for (const state of this.states.values()) {
      const rank = Math.floor(state.starts / STARTS_PER_SWEEP) * (maxDepth + 1) + state.step.depth;
      if (!best || (rank < bestRank && state.step.depth < maxDepth)) [best, bestRank] = [state, rank];
    }
    best!.starts++;
    return best!;
  }

  checkpointAt(step: Step): Checkpoint | undefined {
    if (!step.previous) return step.start;
    const checkpoint = this.checkpoints.get(step);
    if (checkpoint && this.checkpoints.delete(step)) this.checkpoints.set(step, checkpoint);
    return checkpoint;
  }

  keep(step: Step, checkpoint: Checkpoint): void {
    this.checkpoints.set(step, checkpoint);
    this.checkpointBytes += bytesOf(checkpoint);
    for (const [oldest, its] of this.checkpoints) {
      if (this.checkpointBytes <= this.limits.checkpointBytes) break;
      this.checkpoints.delete(oldest);
      this.checkpointBytes -= bytesOf(its);
    }
  }

  private insert({ place, progress, step }: Sighting, tries: number): void {
    const state = { place, progress, step, tries, starts: 0, atPlace: this.places.of(place) };
    this.states.set(mix(place, progress), state);
    state.atPlace.states.push(state);
    state.atPlace.tries += tries;
    this.progresses.of(progress).states.push(state);
  }

  private count(last: Step): void {
    for (let step: Step | undefined = last; step && step.countedIn !== this.generation; step = step.previous) {
      step.countedIn = this.generation;
      this.steps++;
    }
  }

  /** Forgets half of the states: those at the most crowded places, and the most tried among them. */
  private halve(): void {
    const ranks = new Map<State, number>();
    for (const { states } of this.places.all)
      states.sort((a, b) => a.tries - b.tries).forEach((state, rank) => ranks.set(state, rank));
    const all = [...this.states.values()];
    const ranked = [...all].sort((a, b) => ranks.get(a)! - ranks.get(b)! || a.tries - b.tries);
    const kept = new Set(ranked.slice(0, Math.ceil(all.length / 2)));
    this.states.clear();
    this.checkpoints.clear();
    [this.places, this.progresses] = [new Groups(), new Groups()];
    this.steps = this.checkpointBytes = 0;
    this.generation++;
    for (const state of all.filter((each) => kept.has(each))) {
      this.insert(state, state.tries);
      this.count(state.step);
    }
  }

  private leastTried<T extends { tries: number }>(list: readonly T[]): T {
    const { length } = list;
    let best = list[length - 1];
    for (let index = 0; index < Math.min(SAMPLE, length); index++) {
      const [newer, any] = [list[length - 1 - index], list[Math.floor(this.random() * length)]];
      if (any.tries <= best.tries) best = any;
      if (newer.tries < best.tries) best = newer;
    }
    return best;
  }
}

/** Its cells and rows, and about as much again for the objects that only it keeps alive. */
function bytesOf({ snapshot: { keyframe } }: Checkpoint): number {
  return 2 * (keyframe.cellCount * CELL_BYTES + keyframe.rowCount * ROW_BYTES) + 1024;
}

/** One for each tick from the start. */
export function inputsTo(last: Step): Input[] {
  const inputs = Array<Input>(last.depth);
  for (let step: Step | undefined = last; step; step = step.previous)
    inputs.fill(step.input, step.depth - step.ticks, step.depth);
  return inputs;
}
