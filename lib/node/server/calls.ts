import { TickbackError } from '../../base/errors.js';
import { nextTurn } from './turns.js';

const MAX_OPEN = 64;
/** Each running query holds decoded frames, which take memory. */
const MAX_RUNNING = 4;

/** One viewer's unanswered calls. */
export class Calls {
  private readonly open = new Map<number, AbortController>();
  private readonly queue: (() => void)[] = [];
  private running = 0;

  /** With `waits`, the call joins the queue of queries. Other calls start at once, and so in the order that they were sent. */
  async run<T>(id: number, waits: boolean, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    if (this.open.has(id)) throw new TickbackError('BAD_MESSAGE', `Call ${id} is still open. Give each its own id.`);
    if (this.open.size >= MAX_OPEN)
      throw new TickbackError('TOO_MANY', `${MAX_OPEN} calls are open. Wait for an answer, or cancel one.`);
    const controller = new AbortController();
    this.open.set(id, controller);
    try {
      if (waits && this.running++ >= MAX_RUNNING) await new Promise<void>((start) => this.queue.push(start));
      if (waits && !controller.signal.aborted) await nextTurn();
      if (controller.signal.aborted) throw new TickbackError('CANCELLED', 'The query was cancelled.');
      return await work(controller.signal);
    } finally {
      this.open.delete(id);
      if (waits) this.makeRoom();
    }
  }

  cancel(id: number): void {
    this.open.get(id)?.abort();
  }

  cancelAll(): void {
    for (const controller of this.open.values()) controller.abort();
  }

  private makeRoom(): void {
    this.running--;
    this.queue.shift()?.();
  }
}
