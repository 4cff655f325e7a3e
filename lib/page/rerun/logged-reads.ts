import type { LoggedRead } from '../log/types.js';
import type { Unpacker } from './unpack.js';

/** Changed code may wait for a time that the log does not have. After so many reads of the clock, it moves on by itself. */
const MAX_STILL_READS = 1000;

/** Answers the page's reads. A source keeps its value until the log has another. */
export class LoggedReads {
  private readonly values = new Map<string, { value: unknown }>();
  /** Those of this turn that have not been asked for, by their count and source. */
  private readonly waiting = new Map<string, LoggedRead>();
  private stillReads = 0;

  /** `ticks` is the page's time. */
  constructor(
    private readonly unpacker: Unpacker,
    private readonly ticks: () => number,
  ) {}

  startTurn(reads: readonly LoggedRead[]): void {
    // Changed code may read less than the recording did, and ask later.
    for (const read of this.waiting.values()) this.take(read);
    this.waiting.clear();
    this.stillReads = 0;
    for (const read of reads) this.waiting.set(`${read.nth} ${read.source}`, read);
  }

  read(source: string, nth: number): { value: unknown } | undefined {
    const read = this.waiting.size > 0 ? this.waiting.get(`${nth} ${source}`) : undefined;
    if (read) {
      this.waiting.delete(`${nth} ${source}`);
      this.stillReads = 0;
      return this.take(read);
    }
    const last = this.values.get(source);
    if (source !== 'time' || ++this.stillReads <= MAX_STILL_READS) return last;
    return { value: this.ticks() + 1 };
  }

  private take({ source, value }: LoggedRead): { value: unknown } {
    const entry = { value: this.unpacker.unpack(value) };
    this.values.set(source, entry);
    return entry;
  }
}
