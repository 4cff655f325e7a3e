const PAGE_BYTES = 16_384;
const NUMBERS_PER_ENTRY = 3;

/** Packs short messages into pages. A typed array for each would add some 200 bytes to every frame of a peer. */
export class ByteLog {
  private readonly pages: Uint8Array[] = [];
  /** The page, start and end of each entry. */
  private readonly places: number[] = [];
  private page = new Uint8Array(0);
  private used = 0;

  get length(): number {
    return this.places.length / NUMBERS_PER_ENTRY;
  }

  push(bytes: Uint8Array): void {
    if (this.used + bytes.length > this.page.length) {
      // A long message gets a page of its own size, so that little of any page goes unused.
      this.page = new Uint8Array(bytes.length > PAGE_BYTES / 16 ? bytes.length : PAGE_BYTES);
      this.pages.push(this.page);
      this.used = 0;
    }
    this.page.set(bytes, this.used);
    this.places.push(this.pages.length - 1, this.used, this.used + bytes.length);
    this.used += bytes.length;
  }

  at(index: number): Uint8Array {
    const [page, start, end] = this.places.slice(index * NUMBERS_PER_ENTRY, (index + 1) * NUMBERS_PER_ENTRY);
    return this.pages[page!].subarray(start, end);
  }
}
