import { availableParallelism } from 'node:os';
import { A_COUNT, A_FUNCTION, AN_INTEGER, checkOptions, type Rule } from '../../base/check.js';
import { TickbackError } from '../../base/errors.js';
import { realNow } from '../../base/host.js';
import { randomAt } from '../../base/random.js';
import { isGoal, keyOf } from '../../explore/failure.js';
import type { Covered } from './jobs.js';
import { Search, SEARCH_RULES } from './search.js';
import type { ExploreOptions, ExploreResult, Finding } from './types.js';

const MAX_WORKERS = 256;
/** States beyond this many are not counted, so that a search of days stays within its memory. */
const MAX_COUNTED_STATES = 2 ** 21;
/** A game that puts an id into its errors has no end of distinct ones. */
const MAX_FAILURES = 100;

const RULES: Record<keyof ExploreOptions, Rule> = {
  ...SEARCH_RULES,
  seed: AN_INTEGER,
  workers: [
    (value) => A_COUNT[0](value) && (value as number) <= MAX_WORKERS,
    `a whole number from 1 to ${MAX_WORKERS}`,
  ],
  maxFailures: A_COUNT,
  onFinding: A_FUNCTION,
};

/** Plays the game by itself, on inputs like those of a recording, and looks for a throw, a NaN, a hang or a condition. */
export async function explore(recording: string | Uint8Array, options: ExploreOptions): Promise<ExploreResult> {
  checkOptions('explore', options ?? {}, RULES);
  const search = new Search(recording, options ?? {});
  try {
    const { game, seed = 1, workers = typeof game === 'function' ? 1 : availableParallelism() } = options;
    if (workers > 1 && typeof game === 'function')
      throw new TickbackError(
        'BAD_OPTION',
        "A function cannot be sent to a worker. Pass the path of the game's module.",
      );
    const { difference } = await search.run('replay', { until: undefined });
    if (difference) search.warn(`The recording does not replay exactly in this game: ${difference}`);

    const tally = new Tally(search, options);
    const runs = Array.from({ length: workers }, async (_, worker) => {
      // Neighbouring seeds, as a CI matrix gives them, must not share workers' seeds.
      const job = { seed: Math.floor(randomAt(seed, worker) * 2 ** 32) };
      const onReport = (report: Covered | { finding: Finding }): void =>
        'finding' in report ? tally.addFinding(report.finding) : tally.addCoverage(worker, report);
      tally.addCoverage(worker, await search.run('explore', job, onReport));
    });
    await Promise.all(runs);
    return await tally.end();
  } finally {
    search.close();
  }
}

/** Puts together what the workers report. */
class Tally {
  private readonly findings: Finding[] = [];
  private readonly keys = new Set<string>();
  private readonly objections: string[] = [];
  /** Findings are checked one at a time, so that they stay in their order. */
  private checks = Promise.resolve();
  private isFull = false;
  private readonly ticks: number[] = [];
  private readonly states = new Set<number>();
  private readonly spread = new Set<string>();
  private controls: readonly string[] = [];
  private startedAt: number | undefined;
  private seconds = 0;

  constructor(
    private readonly search: Search,
    private readonly options: ExploreOptions,
  ) {}

  addCoverage(worker: number, { ticks, states, spread, controls, unanswered }: Covered): void {
    this.search.startClock();
    this.startedAt ??= realNow();
    this.seconds = (realNow() - this.startedAt) / 1000;
    this.ticks[worker] = ticks;
    this.controls = controls;
    for (const hash of states) if (this.states.size < MAX_COUNTED_STATES) this.states.add(hash);
    for (const path of spread) this.spread.add(path);
    if (unanswered)
      this.search.warn(
        `The game asks for ${unanswered}, which the recording has no example of, so play stops there. Record a run that uses it, or supply generateInputs.`,
      );
    this.options.onProgress?.(this.result);
  }

  addFinding(finding: Finding): void {
    this.checks = this.checks.then(() => this.check(finding));
    // The error comes out of `end`.
    this.checks.catch(this.search.stop);
  }

  async end(): Promise<ExploreResult> {
    await this.checks;
    if (this.findings.length > 0 || this.objections.length === 0) return this.result;
    throw new TickbackError('NOT_EXACT', this.objections[0]);
  }

  private get result(): ExploreResult {
    const { findings, seconds, states, spread, controls } = this;
    const ticks = this.ticks.reduce((sum, each) => sum + each, 0);
    return { findings: [...findings], seconds, ticks, states: states.size, spread: [...spread], controls };
  }

  private async check(finding: Finding): Promise<void> {
    const { search, findings, keys } = this;
    const { until, maxFailures = MAX_FAILURES, onFinding } = this.options;
    if (this.isFull || keys.has(keyOf(finding))) return;
    const objection = await search.objectionTo(finding);
    if (objection) {
      this.objections.push(objection);
      return search.warn(objection);
    }
    keys.add(keyOf(finding));
    findings.push(finding);
    onFinding?.(finding);
    this.isFull = isGoal(finding, until) || findings.length >= maxFailures;
    if (this.isFull) search.stop();
  }
}
