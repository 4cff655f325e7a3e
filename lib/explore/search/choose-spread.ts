// Chooses the values that make a state new. It plays a few short trials from one state, and sees what the keys move.
import { formatPath, hasWildcard, parsePath, type Path } from '../../base/path.js';
import { randomSequence } from '../../base/random.js';
import type { Task } from '../../base/task.js';
import type { Checkpoint, Driver } from '../driver.js';
import { Bot, type InputGenerator } from '../inputs/bot.js';
import type { Input } from '../inputs/input.js';
import { withoutIndexes } from '../state/new-nans.js';
import { type Leaf, leavesUnder } from './leaves.js';
import { type Axis, type Flag, hashOf, mix, Spread } from './spread.js';

const TRIALS = 8;
const TRIAL_TICKS = 96;
const TRIAL_TICKS_PER_SCAN = 12;
/** A place is about this many ticks of movement wide. */
const TICKS_PER_PLACE = 6;
const MAX_FLAGS = 128;
/** The members of a longer list are counted, since the order in which coins were taken does not matter. */
const MAX_MEMBERS_APART = 4;

const AXIS_NAME = /(?<=^|[._])(?:[xyz]|col|column|row)(?=(?:\.\d+)?$)|(?<=[a-z])[XYZ]$|(?<=(?:pos|position)\.)\d$/;
const NOT_A_PLACE = /vel|speed|acc|force|dir|cam|prev|last|old|target|input|aim|offset|scale|normal|bounds/i;

/** What a leaf did in the trials: its values, by trial and tick. */
interface Trace extends Leaf {
  readonly trials: unknown[][];
}

export interface SpreadOptions {
  /** The user's own choice. */
  readonly spread?: readonly string[];
  readonly generator?: InputGenerator;
}

/** The trials start half way through `recorded`, since a recording may begin in a menu and end in a death. */
export function* chooseSpread(
  driver: Driver,
  start: Checkpoint,
  recorded: readonly Input[],
  { spread = [], generator }: SpreadOptions,
): Task<Spread> {
  const { failure } = yield* driver.play(start, recorded.slice(0, recorded.length >> 1), { scanEvery: Infinity });
  if (failure) driver.load(start);
  const from = driver.save();
  const groups = (spread.length > 0 ? spread : ['*']).map(parsePath).map((path) => {
    const traces = leavesUnder(driver, path).map((leaf): Trace => ({ ...leaf, trials: [] }));
    return { path, traces };
  });
  const all = groups.flatMap(({ traces }) => traces);
  yield* playTrials(driver, from, all, generator);
  driver.load(from);
  if (spread.length > 0)
    return new Spread(
      groups.flatMap(({ path, traces }) => givenAxes(driver, path, traces)),
      [],
    );
  const moved = likelyPosition(all);
  return new Spread(moved.map(axisOf), flagsOf(all.filter((trace) => !moved.includes(trace))));
}

/** The seed is fixed, so that every search of one recording counts states in the same way. */
function* playTrials(driver: Driver, from: Checkpoint, traces: Trace[], generator?: InputGenerator): Task<void> {
  const bot = new Bot(driver.shape, randomSequence(0), generator);
  for (let trial = 0; trial < TRIALS; trial++) {
    const inputs = bot.improvise(from.previous, TRIAL_TICKS, TRIAL_TICKS / 4);
    driver.load(from);
    for (const { trials, read } of traces) trials.push([read()]);
    const afterTick = (): void => traces.forEach(({ trials, read }) => trials[trial].push(read()));
    const { failure, count } = yield* driver.play(from, inputs, { scanEvery: TRIAL_TICKS_PER_SCAN, afterTick });
    if (failure?.kind === 'hang') return;
    // The NaN may be as old as the scan before.
    if (failure?.kind === 'nan')
      for (const { trials } of traces) trials[trial].length = count - TRIAL_TICKS_PER_SCAN + 1;
  }
}

/** What a `*` reaches, or what is not there yet, has to be looked up each time. */
function givenAxes({ live }: Driver, path: Path, traces: readonly Trace[]): Axis[] {
  if (traces.length > 0 && !hasWildcard(path)) return traces.map(axisOf);
  const step = Math.max(0, ...traces.map(stepOf)) || 1;
  const hashUnder = (hash: number, ref: ReturnType<typeof live.resolve>[number]): number =>
    [ref, ...live.reader.fields(ref)].reduce((sum, { value }) => mix(sum, hashOf(value, step)), hash);
  return [{ path: formatPath(path), step: 1, read: () => live.resolve(path).reduce(hashUnder, 0) }];
}

/** The position that answers the keys soonest, or else the first few numbers that do. */
function likelyPosition(traces: readonly Trace[]): Trace[] {
  // What comes and goes, such as a bullet or a tile of a board, is not the player.
  const numbers = traces.filter(({ trials }) =>
    trials.every((trial) => trial.every((value) => typeof value === 'number')),
  );
  const steered = numbers
    .map((trace) => ({ trace, delay: firstDifference(trace) }))
    .filter(({ delay }) => delay < Infinity)
    .sort((a, b) => a.delay - b.delay)
    .map(({ trace }) => trace);
  const isAxis = ({ path }: Trace): boolean => AXIS_NAME.test(path) && !NOT_A_PLACE.test(path);
  const best = steered.find(isAxis) ?? (steered.length === 0 ? numbers.find(isAxis) : undefined);
  if (!best) return steered.slice(0, 3);
  const ownerOf = ({ path }: Trace): string => path.replace(AXIS_NAME, '');
  return numbers.filter((trace) => isAxis(trace) && ownerOf(trace) === ownerOf(best));
}

/** The first tick in which two trials disagree. */
function firstDifference({ trials }: Trace): number {
  for (let tick = 0; tick <= TRIAL_TICKS; tick++) {
    const values = trials.filter((trial) => tick < trial.length).map((trial) => trial[tick]);
    if (values.some((value) => !Object.is(value, values[0]))) return tick;
  }
  return Infinity;
}

function axisOf(trace: Trace): Axis {
  return { path: trace.path, read: trace.read, step: stepOf(trace) || 1 };
}

/** A square of a grid, or a few ticks of free movement. It is 0 for a number that did not move. */
function stepOf({ trials }: Trace): number {
  const numbers = trials.map((trial) => trial.filter(Number.isFinite) as number[]);
  const moves = numbers
    .flatMap((trial) => trial.slice(1).map((value, index) => Math.abs(value - trial[index])))
    .filter((move) => move > 0)
    .sort((a, b) => a - b);
  if (moves.length === 0) return 0;
  const usual = moves[moves.length >> 1];
  const isGrid = numbers.flat().every(Number.isInteger) && moves.every((move) => move % usual === 0);
  return isGrid ? usual : usual * TICKS_PER_PLACE;
}

/** Values that kept still in the trials, or changed for good and only because of the keys. */
function flagsOf(traces: readonly Trace[]): Flag[] {
  const lists = new Map<string, Trace[]>();
  for (const trace of traces) {
    const path = withoutIndexes(trace.path);
    lists.set(path, [...(lists.get(path) ?? []), trace]);
  }
  const flags = [...lists].flatMap(([path, members]): Leaf[] => {
    const isSmall = members.length <= MAX_MEMBERS_APART;
    const isNumber = members.some(({ trials }) => typeof trials[0][0] === 'number');
    if (!members.every(isSteady) || (isNumber && path.includes('*') && !isSmall)) return [];
    if (isSmall) return members;
    const changed = members.map(({ read, trials }) => ({ read, first: trials[0][0] }));
    return [{ path, read: () => changed.reduce((count, { read, first }) => count + (read() === first ? 0 : 1), 0) }];
  });
  return flags.slice(0, MAX_FLAGS).map(({ path, read }) => ({ path, read, seen: new Set() }));
}

function isSteady(trace: Trace): boolean {
  const runs = trace.trials.map((trial) => trial.filter((value, tick) => tick === 0 || value !== trial[tick - 1]));
  const [[first]] = runs;
  if (typeof first === 'number' && !Number.isInteger(first)) return false;
  if (runs.every(({ length }) => length === 1)) return true;
  const goesOneWay = runs.every((run) => run.length <= 3 && new Set(run).size === run.length);
  return goesOneWay && new Set(runs.flat()).size <= 4 && firstDifference(trace) < Infinity;
}
