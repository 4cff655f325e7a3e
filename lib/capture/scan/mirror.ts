/**
 * Eight members, as fields. V8 looks inside each object that it compares from an array, but it knows what a field
 * holds: where the members are of one class, comparing takes under half the time, and leaves them out of the cache.
 */
class Block {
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
    this.a = comparable(list[at]);
    this.b = comparable(list[at + 1]);
    this.c = comparable(list[at + 2]);
    this.d = comparable(list[at + 3]);
    this.e = comparable(list[at + 4]);
    this.f = comparable(list[at + 5]);
    this.g = comparable(list[at + 6]);
    this.h = comparable(list[at + 7]);
  }
}

const BLOCK_LENGTH = 8;
/** Stands for a 0, which `===` cannot tell from -0, and for undefined, which it cannot tell from a hole. */
const MATCHES_NOTHING = {};

/** A copy of a long list of objects, which is quicker to check the list against than its slots are. */
export class Mirror {
  private readonly blocks: Block[] = [];

  /** How many members at the front are as they were. It may say fewer. */
  countSame(list: readonly unknown[]): number {
    const { blocks } = this;
    const count = Math.min(blocks.length, list.length >> 3);
    let at = 0;
    for (let index = 0; index < count; index++, at += BLOCK_LENGTH) {
      const block = blocks[index];
      if (block.a !== list[at] || block.b !== list[at + 1] || block.c !== list[at + 2] || block.d !== list[at + 3])
        break;
      if (block.e !== list[at + 4] || block.f !== list[at + 5] || block.g !== list[at + 6] || block.h !== list[at + 7])
        break;
    }
    return at;
  }

  /** `same` is what `countSame` gave. */
  update(list: readonly unknown[], same: number): void {
    const { blocks } = this;
    const count = list.length >> 3;
    if (blocks.length > count) blocks.length = count;
    for (let index = same / BLOCK_LENGTH; index < count; index++) {
      if (index < blocks.length) blocks[index].copy(list, index * BLOCK_LENGTH);
      else blocks.push(new Block(list, index * BLOCK_LENGTH));
    }
  }
}

function comparable(member: unknown): unknown {
  return member === 0 || member === undefined ? MATCHES_NOTHING : member;
}
