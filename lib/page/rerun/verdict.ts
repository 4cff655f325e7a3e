import type { PageError, RefusalCode, RerunResult } from '../launch.js';
import { DREW, Line, type LoggedError, NEW_CRASH_MS } from '../log/format.js';
import type { PageLog, Turn } from '../log/types.js';

/** A rejection is reported in a task of its own, so it may be logged this many turns after its cause. */
const REJECTION_TURNS = 3;
/** A rewind loses the microtasks of the frame that it goes back to, so the next frames may differ. */
const FRAMES_AFTER_REWIND = 2;
const MAX_WARNINGS = 20;

/** Judges a run: where it left the recording, what it threw, and why it could not go on. */
export class Verdict {
  readonly errors: PageError[] = [];
  divergence: RerunResult['divergence'];
  refusal: RerunResult['refusal'];
  /** False once the run is known to differ from the recording, or may. */
  isFaithful = true;
  /** It has thrown an error other than one that the recording had too and outlived. */
  hasCrashed = false;
  private comparedUpTo = -1;
  private rewoundIn = -Infinity;
  private crashedAt = -Infinity;
  /** What the run has lacked first, which may be why it differs later. */
  private hint = '';
  private loggedFrames: Record<number, number> | undefined;
  private readonly warnings = new Set<string>();

  /** `frame` gives the frame that is running as the user sees it numbered, and `loggedFrame` as the log does. */
  constructor(
    private readonly log: PageLog,
    private readonly compares: boolean,
    private readonly frame: () => number,
    private readonly loggedFrame: () => number,
  ) {
    if (log.cut) this.warn(`${log.cut} It is run as far as it goes.`);
    if (log.facts.edited)
      this.warn('The state was edited while it was recorded, and a run from the start does not repeat edits.');
  }

  /** Call it at the end of the turn at `index`. */
  compare(index: number, check: number): void {
    const { turns } = this.log;
    const turn = turns[index];
    if (turn.followsRewind) this.rewoundIn = turn.frame;
    if (turn.errors.length > 0) this.crashedAt = turn.time;
    if (!this.isFaithful || !isComparable(turn) || turn.frame <= this.rewoundIn + FRAMES_AFTER_REWIND) return;
    if (check !== turn.check) this.differ(index, describeDifference(turn, check) + this.hint);
    else if (check !== 0 && this.compares) this.comparedUpTo = this.frame();
  }

  /** After a crash in the recording, a difference is what a fix looks like. */
  differ(index: number, message: string): void {
    const { turns } = this.log;
    const isRejected = turns
      .slice(index, index + REJECTION_TURNS + 1)
      .some(({ errors }) => errors.some((error) => error.via === 'rejection'));
    const isAfterCrash =
      isRejected || turns[index].errors.length > 0 || turns[index].time - this.crashedAt < NEW_CRASH_MS;
    if (this.isFaithful && this.compares && !isAfterCrash) this.divergence = { frame: this.reportFrame(), message };
    this.isFaithful = false;
  }

  lacked(what: string): void {
    this.hint ||= ` In frame ${this.frame()}, the recording had ${what} that this run lacks.`;
  }

  /** An error that the game catches and prints is no fault if the recording had it too, and crashed of another. */
  threw({ via, name, message, stack }: LoggedError): void {
    const { turns, crash } = this.log;
    const isOutlived =
      message !== crash?.message && turns.some(({ errors }) => errors.some((error) => error.message === message));
    if (via === 'console' && isOutlived) return this.warn(`The game has caught ${name}: ${message}`);
    this.errors.push({ frame: this.reportFrame(), name, message, stack });
    this.hasCrashed ||= !isOutlived;
  }

  warn(message: string): void {
    if (this.warnings.size < MAX_WARNINGS) this.warnings.add(message);
  }

  refuse(code: RefusalCode, message: string): void {
    this.refusal ??= { code, message };
  }

  missing(name: string): void {
    this.refuse(
      'MISSING_ASSET',
      `The page cannot load ${name}, which it could in the recording. Use the whole build that was recorded.`,
    );
  }

  stall(what: string): void {
    const message = `In frame ${this.frame()}, the run has waited in vain for ${what}. Check that the page can load it, and that this is the build that was recorded.`;
    this.refuse('STALLED', message);
  }

  result(isAtEnd: boolean): RerunResult {
    const { errors, divergence, refusal, comparedUpTo } = this;
    const ok = isAtEnd && errors.length === 0 && !divergence && !refusal;
    return {
      ok,
      frame: this.reportFrame(),
      loggedFrames: this.loggedFrames,
      frames: this.log.frames,
      comparedUpTo,
      errors: [...errors],
      divergence,
      refusal,
      warnings: [...this.warnings],
    };
  }

  private reportFrame(): number {
    const [shown, logged] = [this.frame(), this.loggedFrame()];
    if (shown !== logged) this.loggedFrames = { [shown]: logged, ...this.loggedFrames };
    return shown;
  }
}

/** Code that no hook has called may be a tool's, and nothing tells when it ended. */
function isComparable({ kind, check }: Turn): boolean {
  return kind !== Line.Unseen && check !== undefined;
}

function describeDifference(turn: Turn, check: number): string {
  const names = { [Line.Frame]: 'An animation frame', [Line.Timer]: 'A timer', [Line.Unseen]: 'A script' };
  const subject =
    turn.kind === Line.Event
      ? `A ${turn.type} event`
      : turn.kind === Line.Answer
        ? `The answer to ${turn.request[1]}`
        : names[turn.kind];
  if (check === 0) return `${subject} drew and showed nothing, and did in the recording.`;
  return `${subject} ${(check | turn.check!) & DREW ? 'drew' : 'showed'} something else than in the recording.`;
}
