import { findShifts, viewOf } from './shifts.js';

const PAGE = 256;
/** A page starts with the number of the next page, or 0, and in the low byte its own length. */
const HEADER = 4;
const CAPACITY = PAGE - HEADER;
/** What a new page is given, which leaves it room to grow. */
const FILL = 224;

/** A page, and where in the snapshot its bytes start. They end where the next piece starts. */
interface Piece {
  page: number | undefined;
  start: number;
}

/**
 * One contact more shifts all the rest of a snapshot, so that compared byte by byte nearly all of it changes in every
 * tick. This keeps a snapshot in a chain of pages with room to spare, where the same content stays in the same place.
 * The pages depend only on the earlier pages and the new snapshot.
 */
export class PagedSnapshot {
  private pages: Uint8Array = new Uint8Array(0);
  private pieces: Piece[] = [{ page: 0, start: 0 }];
  private snapshot: Uint8Array = new Uint8Array(0);

  /** Returns the pages, which the next call writes again. */
  write(snapshot: Uint8Array): Uint8Array {
    if (areEqual(snapshot, this.snapshot)) return this.pages;
    const pieces = resize(follow(this.pieces, this.snapshot, snapshot), snapshot.length);
    const needed = assignPages(pieces) * PAGE;
    if (needed > this.pages.length) {
      const pages = new Uint8Array(Math.ceil((needed * 1.125) / PAGE) * PAGE);
      pages.set(this.pages);
      this.pages = pages;
    }
    const view = viewOf(this.pages);
    pieces.forEach(({ page, start }, index) => {
      const next: Piece | undefined = pieces[index + 1];
      const bytes = snapshot.subarray(start, next?.start);
      view.setUint32(page! * PAGE, (next?.page ?? 0) * PAGE + bytes.length, true);
      this.pages.set(bytes, page! * PAGE + HEADER);
    });
    this.pieces = pieces;
    this.snapshot = snapshot;
    return this.pages;
  }

  /** Takes over pages that `write` made, and returns the snapshot that they hold. */
  read(pages: Uint8Array): Uint8Array {
    const view = viewOf(pages);
    const snapshot = new Uint8Array(pages.length);
    const pieces: Piece[] = [];
    let [page, start] = [0, 0];
    do {
      const header = view.getUint32(page * PAGE, true);
      const offset = page * PAGE + HEADER;
      pieces.push({ page, start });
      snapshot.set(pages.subarray(offset, offset + (header % PAGE)), start);
      start += header % PAGE;
      page = Math.floor(header / PAGE);
      // In a damaged file the chain may be a ring.
    } while (page !== 0 && pieces.length * PAGE < pages.length);
    this.pages = pages;
    this.pieces = pieces;
    return (this.snapshot = snapshot.subarray(0, start));
  }
}

/** Each snapshot starts its buffer, so it can be read as words. */
function areEqual(a: Uint8Array, b: Uint8Array): boolean {
  if (a.length !== b.length) return false;
  const count = a.length >> 2;
  const left = new Int32Array(a.buffer, a.byteOffset, count);
  const right = new Int32Array(b.buffer, b.byteOffset, count);
  for (let word = 0; word < count; word++) if (left[word] !== right[word]) return false;
  let at = count * 4;
  while (at < a.length && a[at] === b[at]) at++;
  return at === a.length;
}

/** Moves each piece's start to where its content now lies, and drops the pieces whose content is gone. */
function follow(pieces: readonly Piece[], before: Uint8Array, after: Uint8Array): Piece[] {
  const shifts = findShifts(before, after);
  const moved: Piece[] = [];
  let [next, by] = [0, 0];
  for (const piece of pieces) {
    while (next < shifts.length && shifts[next].oldStart <= piece.start) by = shifts[next++].by;
    const start = piece.start + by;
    while (moved.length > 1 && moved.at(-1)!.start >= start) moved.pop();
    if (moved.length === 0 || (start > 0 && start < after.length)) moved.push({ page: piece.page, start });
  }
  return moved;
}

/** Splits the pieces that have outgrown a page, and joins a small one to the one before. */
function resize(pieces: readonly Piece[], length: number): Piece[] {
  const sized: Piece[] = [];
  pieces.forEach((piece, index) => {
    const end = pieces[index + 1]?.start ?? length;
    if (index > 0 && end - sized.at(-1)!.start <= CAPACITY) return;
    sized.push(piece);
    for (let { start } = piece; end - start > CAPACITY;) sized.push({ page: undefined, start: (start += FILL) });
  });
  return sized;
}

/** Gives each new piece the lowest free page. Returns how many pages that takes in all. */
function assignPages(pieces: readonly Piece[]): number {
  // The lowest free page is never beyond the number of pieces.
  const taken = new Uint8Array(pieces.length);
  for (const { page } of pieces) if (page !== undefined && page < taken.length) taken[page] = 1;
  let [free, count] = [0, 0];
  for (const piece of pieces) {
    while (piece.page === undefined) if (!taken[++free]) piece.page = free;
    count = Math.max(count, piece.page + 1);
  }
  return count;
}
