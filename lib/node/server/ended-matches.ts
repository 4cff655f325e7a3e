import { host } from '../../base/host.js';
import { inspectRecording } from '../../inspector/inspect-recording.js';
import type { MatchInfo } from '../../inspector/remote/protocol.js';
import { inspectWorld } from '../../inspector/world/inspect-world.js';
import type { Looks } from '../../inspector/world/stored.js';
import type { History } from '../../recording/recording.js';
import { fileTransferOf, type OpenMatch } from './file-transfer.js';
import { PACE } from './turns.js';

/** How long an ended match stays after its last viewer has left. */
const KEPT_MS = 10 * 60_000;
const MAX_BYTES = 256 * 2 ** 20;

/** The history of a match that was removed while someone was looking at its past. */
export class EndedMatch {
  readonly name: string;

  constructor(
    private readonly last: MatchInfo,
    private readonly history: History,
    private readonly looks: Looks | undefined,
  ) {
    this.name = last.name;
  }

  info(): MatchInfo {
    const { last: frame, bytes } = this.history;
    return { ...this.last, state: 'ended', frame, bytes, tickMs: undefined };
  }

  open(): OpenMatch {
    const { history, looks } = this;
    const inspector = inspectRecording(history, { ...PACE, looks });
    const world = inspectWorld({ source: () => history.source }, looks?.world, PACE);
    return { ...inspector, ...world, ...fileTransferOf(inspector) };
  }
}

/** Keeps ended matches for a while. The oldest go first when they pass the budget. */
export class EndedMatches {
  private readonly timers = new Map<EndedMatch, NodeJS.Timeout>();

  get all(): EndedMatch[] {
    return [...this.timers.keys()];
  }

  add(match: EndedMatch): void {
    const timer = host.setTimeout(() => this.drop(match), KEPT_MS) as unknown as NodeJS.Timeout;
    this.timers.set(match, timer.unref());
    const bytes = (): number => this.all.reduce((sum, each) => sum + each.info().bytes, 0);
    while (this.timers.size > 1 && bytes() > MAX_BYTES) this.drop(this.all[0]);
  }

  /** Starts its time anew. False if it has been dropped. */
  renew(match: EndedMatch): boolean {
    return this.timers.get(match)?.refresh() !== undefined;
  }

  clear(): void {
    for (const match of this.all) this.drop(match);
  }

  private drop(match: EndedMatch): void {
    clearTimeout(this.timers.get(match));
    this.timers.delete(match);
  }
}
