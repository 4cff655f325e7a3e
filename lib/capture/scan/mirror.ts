/**
 * Eight members, as fields. V8 looks inside each object that it compares from an array, but it knows what a field
 * holds: where the members are of one class, comparing takes under half the time, and leaves them out of the cache.
 */
class Run {
  // Declared only: a field that starts as undefined is known to hold anything.
  declare a: unknown;
  declare b: unknown;
  declare c: unknown;
  declare d: unknown;
  declare e: unknown;
  declare f: unknown;
  declare g: unknown;
  declare h: unknown;

  constructor(list: readonly unknown[], at: number) {
    this.copy(list, at);
  }

  copy(list: readonly unknown[], at: number): void {
    this.a = standIn(list[at]);
    this.b = standIn(list[at + 1]);
    this.c = standIn(list[at + 2]);
    this.d = standIn(list[at + 3]);
    this.e = standIn(list[at + 4]);
    this.f = standIn(list[at + 5]);
    this.g = standIn(list[at + 6]);
    this.h = standIn(list[at + 7]);
  }
}

const RUN_LENGTH = 8;
/** Stands for a 0, which `===` cannot tell from -0, and for undefined, which it cannot tell from a hole. */
const MATCHES_NOTHING = {};

/** A copy of a long list of objects, which is quicker to check the list against than its slots are. */
export class Mirror {
  private readonly runs: Run[] = [];

  /** How many members at the front are as they were. It may say fewer. */
  countSame(list: readonly unknown[]): number {
    const { runs } = this;
    const count = Math.min(runs.length, list.length >> 3);
    let at = 0;
    for (let index = 0; index < count; index++, at += RUN_LENGTH) {
      const run = runs[index];
      if (run.a !== list[at] || run.b !== list[at + 1] || run.c !== list[at + 2] || run.d !== list[at + 3]) break;
      if (run.e !== list[at + 4] || run.f !== list[at + 5] || run.g !== list[at + 6] || run.h !== list[at + 7]) break;
    }
    return at;
  }

  /** `same` is what `countSame` gave. */
  update(list: readonly unknown[], same: number): void {
    const { runs } = this;
    const count = list.length >> 3;
    if (runs.length > count) runs.length = count;
    for (let index = same / RUN_LENGTH; index < count; index++) {
      if (index < runs.length) runs[index].copy(list, index * RUN_LENGTH);
      else runs.push(new Run(list, index * RUN_LENGTH));
    }
  }
}

function standIn(member: unknown): unknown {
  return member === 0 || member === undefined ? MATCHES_NOTHING : member;
}
