import { TickbackError } from '../../base/errors.js';
import { randomSequence } from '../../base/random.js';
import { NEW_TURN, type Task } from '../../base/task.js';
import type { Branch, Driver, Run } from '../driver.js';
import { Bot, type InputGenerator } from '../inputs/bot.js';
import { textOf } from '../inputs/input.js';

const RECORDED_TICKS = 300;
const RANDOM_TICKS = 180;
const LONGEST_HOLD = 20;
const MAX_VALUE_TEXT = 80;

export interface Difference {
  readonly path: string;
  readonly recorded: unknown;
  readonly actual: unknown;
}

/** Plays a few seconds twice, and refuses a game in which the two differ. No finding in such a game could be trusted. */
export function* checkExact(
  driver: Driver,
  { start, inputs }: Pick<Run, 'start' | 'inputs'>,
  generator: InputGenerator | undefined,
): Task<void> {
  const opening = inputs.slice(0, RECORDED_TICKS);
  const bot = new Bot(driver.shape, randomSequence(0), generator);
  const all = [...opening, ...bot.improvise(opening.at(-1) ?? start.previous, RANDOM_TICKS, LONGEST_HOLD)];
  let soundTicks = 0;
  yield* driver.play(start, all, { scanEvery: Infinity, afterTick: (count) => (soundTicks = count) });
  const branch = yield* driver.record({ start, inputs: all.slice(0, soundTicks) });
  yield* checkReplay(driver, branch, start.frame);
}

/** A page has no fresh game to check a result in. So it is run again, and its microtasks are given their turn. */
export function* checkPageRun(driver: Driver, branch: Branch, from: number): Task<void> {
  yield* checkReplay(driver, branch, from);
  yield NEW_TURN;
}

function* checkReplay(driver: Driver, branch: Branch, from: number): Task<void> {
  const { divergence, hint } = (yield* driver.simulator.replay(branch, from)) ?? {};
  if (!divergence) return;
  const { path, frame } = divergence;
  const message = `The game does not replay exactly. From one state and on the same inputs, in frame ${frame}, ${describeDifference(divergence)}. ${hint}`;
  throw new TickbackError('NOT_EXACT', message, { path, frame });
}

export function describeDifference({ path, recorded, actual }: Difference): string {
  const [first, second] = [recorded, actual].map((value) => textOf(value).slice(0, MAX_VALUE_TEXT));
  return `${path} was first ${first} and then ${second}`;
}
