import {
  closeSync,
  fstatSync,
  fsyncSync,
  ftruncateSync,
  mkdirSync,
  openSync,
  readSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';
import type { Batch, Piece } from '../flight/journal.js';
import { concat, FILE_HEADER, headerFor } from '../recording/file/records.js';

/** A file is rewritten when it has grown to twice what it needs, and this much more. */
const SLACK_BYTES = 2 ** 14;
const COPY_BYTES = 2 ** 20;
/** This much of a file's start tells it from other recordings, since each record carries the recording's random stamp. */
const START_BYTES = 64;

/** What another program can do to the file. */
export type Harm = 'removed or renamed' | 'replaced' | 'cut or overwritten';

interface Span {
  readonly start: number;
  readonly length: number;
}

/**
 * A recording on disk that is sound wherever its process is killed: it is only appended to, or replaced whole by a rename.
 * A write that throws can be tried again. Once the file is closed, the next batch must be a whole recording.
 */
export class FlightFile {
  private descriptor: number | undefined;
  private size = 0;
  private start: Uint8Array = new Uint8Array();
  /** Where the records that are still needed lie. */
  private spans = new Map<number, Span>();

  /** @param beforeReplacing Runs when the new file is ready to take the path. */
  constructor(
    private readonly path: string,
    private readonly beforeReplacing: () => void,
  ) {}

  get isOpen(): boolean {
    return this.descriptor !== undefined;
  }

  /** Writes to an open file go on succeeding after it is deleted or renamed, so the path has to be checked. */
  findHarm(): Harm | undefined {
    if (this.descriptor === undefined) return undefined;
    const atPath = statSync(this.path, { bigint: true, throwIfNoEntry: false });
    const own = fstatSync(this.descriptor, { bigint: true });
    if (!atPath) return 'removed or renamed';
    if (atPath.ino !== own.ino || atPath.dev !== own.dev) return 'replaced';
    const isIntact = Number(own.size) === this.size && Buffer.compare(this.readStart(), this.start) === 0;
    return isIntact ? undefined : 'cut or overwritten';
  }

  write({ added, removed, conflicts, isSparse }: Batch): void {
    const { spans, descriptor } = this;
    for (const key of [...removed, ...added.map((piece) => piece.key)]) spans.delete(key);
    let needed = 0;
    for (const { length } of spans.values()) needed += length;
    if (descriptor === undefined || conflicts || this.size > needed * 2 + SLACK_BYTES)
      return this.rewrite(added, isSparse);
    try {
      writeFileSync(descriptor, concat(added.map(({ bytes }) => bytes)));
    } catch (error) {
      // A full disk takes a part of the bytes, which would stand in the way of the next try.
      ftruncateSync(descriptor, this.size);
      throw error;
    }
    for (const { key, bytes } of added) this.size = place(spans, key, this.size, bytes.length);
  }

  close(): void {
    const { descriptor } = this;
    this.descriptor = undefined;
    this.spans.clear();
    if (descriptor !== undefined) closeSync(descriptor);
  }

  /** Copies records as they are, so nothing is compressed twice. */
  private rewrite(added: readonly Piece[], isSparse: boolean): void {
    const temporary = `${this.path}.tmp`;
    mkdirSync(dirname(this.path), { recursive: true });
    rmSync(temporary, { force: true });
    const target = openSync(temporary, 'ax+');
    const spans = new Map<number, Span>();
    let size = FILE_HEADER.length;
    try {
      let waiting: Readonly<Uint8Array>[] = [headerFor(isSparse)];
      let written = 0;
      for (const [key, source] of [...this.spans, ...added.map(({ key, bytes }) => [key, bytes] as const)].sort(
        byKey,
      )) {
        waiting.push('start' in source ? this.read(source) : source);
        size = place(spans, key, size, source.length);
        if (size - written < COPY_BYTES) continue;
        writeFileSync(target, concat(waiting));
        [waiting, written] = [[], size];
      }
      writeFileSync(target, concat(waiting));
      // Without this, a power cut could leave the new name on an empty file.
      fsyncSync(target);
      // Windows does not replace a file that is open.
      this.close();
      this.beforeReplacing();
      renameSync(temporary, this.path);
    } catch (error) {
      closeSync(target);
      rmSync(temporary, { force: true });
      throw error;
    }
    [this.descriptor, this.spans, this.size] = [target, spans, size];
    this.start = this.readStart(Math.min(size, START_BYTES));
  }

  private readStart(length = this.start.length): Uint8Array {
    return this.read({ start: 0, length });
  }

  private read({ start, length }: Span): Uint8Array {
    const bytes = new Uint8Array(length);
    if (readSync(this.descriptor!, bytes, 0, length, start) < length) throw new Error('another program cut the file');
    return bytes;
  }
}

/** Returns where the record ends. */
function place(spans: Map<number, Span>, key: number, start: number, length: number): number {
  spans.set(key, { start, length });
  return start + length;
}

function byKey([a]: readonly [number, unknown], [b]: readonly [number, unknown]): number {
  return a - b;
}
