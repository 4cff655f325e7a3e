import { listen } from '../../base/host.js';
import { type Json, Line } from '../log/format.js';
import type { Outcome, Request, TurnLog } from './types.js';

export interface GateOptions<T> {
  /** What the log keeps of the value. */
  store?: (value: T) => Json;
  /** A replay takes the outcome from the log, and does not do the work. */
  isFromLog?: boolean;
  subject?: unknown;
}

/** Makes a turn of each answer that the page waits for. */
export class Requests {
  /** The newest turn that has given the game an answer to a promise. A restore to before it cannot undo that. */
  lastSettledIn = 0;
  /** By kind, how many requests have begun in `countedTurn`. */
  private readonly counts = new Map<string, number>();
  private countedTurn = 0;
  private held: (() => void)[] = [];
  private readonly tasks: (() => void)[] = [];
  private readonly channel = new MessageChannel();

  constructor(private readonly recorder: TurnLog) {
    listen(this.channel.port1, 'message', () => this.tasks.shift()!());
    this.channel.port1.start();
  }

  create(kind: string, settle?: Request['settle'], subject?: unknown): Request {
    const { recorder, counts } = this;
    if (this.countedTurn !== recorder.turn) counts.clear();
    this.countedTurn = recorder.turn;
    const nth = counts.get(kind) ?? 0;
    counts.set(kind, nth + 1);
    const request: Request = { id: [recorder.turn, kind, nth], isForeign: recorder.isForeign, settle, subject };
    recorder.player?.noticeRequest(request);
    return request;
  }

  /** A promise that settles as `work` does, in a turn of its own. */
  gate<T>(kind: string, work: () => Promise<T>, { store, isFromLog, subject }: GateOptions<T> = {}): Promise<T> {
    if (!this.recorder.touch()) return work();
    return new Promise((resolve, reject) => {
      const settle = ({ value, isError }: Outcome): void => {
        if (!request.isForeign) this.lastSettledIn = this.recorder.turn;
        (isError ? reject : resolve)(value as T);
      };
      const request = this.create(kind, settle, subject);
      const start = (): void =>
        void work().then(
          (value) => this.complete(request, { value }, store?.(value)),
          (value: unknown) => this.complete(request, { value, isError: true }),
        );
      if (isFromLog && this.recorder.player) request.start = start;
      else start();
    });
  }

  /** Takes a request's real outcome. */
  complete(request: Request, outcome: Outcome, stored: unknown = null): void {
    const { player } = this.recorder;
    if (!player) return this.whenFree(() => this.answer(request, outcome, stored), request.isForeign);
    // A tool's request, which no log has.
    if (request.isForeign) return this.inTask(() => this.recorder.muted(() => request.settle!(outcome)));
    request.real = [outcome, stored];
  }

  answer(request: Request, outcome: Outcome, stored: unknown, time?: number): void {
    const { recorder } = this;
    const [turn, kind, nth] = request.id;
    const { name, message } = Object(outcome.value) as Error;
    const error = outcome.isError ? [String(name), String(message)] : [];
    recorder.begin(Line.Answer, [recorder.turn - turn, kind, nth, stored as Json, ...error], time);
    recorder.isForeign = request.isForeign;
    recorder.enter();
    request.settle!(outcome);
  }

  mustWait(isForeign: boolean): boolean {
    const { recorder } = this;
    return !recorder.hasStarted || (!isForeign && recorder.isPaused() && recorder.debugger!.holdsAnswers);
  }

  /** Runs `action` in a task of its own, once the page may have turns. */
  whenFree(action: () => void, isForeign: boolean): void {
    this.inTask(() => (this.mustWait(isForeign) ? this.held.push(() => this.whenFree(action, isForeign)) : action()));
  }

  release(): void {
    if (this.held.length > 0 && !this.mustWait(false)) for (const retry of this.held.splice(0)) retry();
  }

  /** Quicker than a timer, and not slowed in a hidden tab. */
  inTask(action: () => void): void {
    this.tasks.push(action);
    this.channel.port2.postMessage(0);
  }
}
