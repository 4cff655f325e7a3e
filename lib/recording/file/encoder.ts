import { type DeflateOptions, deflateSync } from 'fflate';
import { ByteWriter } from '../../store/bytes.js';
import type { Chunk } from '../../store/chunk.js';
import type { Bookmark } from '../bookmarks.js';
import type { WorldRecord } from '../frame-view.js';
import type { Origin } from '../origin.js';
import type { Crash } from '../types.js';
import { encodeOrigin } from './origin-json.js';
import { concat, RecordType, writeRecord } from './records.js';

/** Keeps a file's description within what a reader accepts, however long an error's message is. */
const MAX_TEXT = 2 ** 15;

/** The contents of a file's description record. */
export interface Info {
  readonly first: number;
  readonly last: number;
  readonly tickRate: number;
  readonly label?: string;
  readonly crash?: Crash;
  readonly bookmarks?: readonly Bookmark[];
}

/** Makes the records of one file. */
export class Encoder {
  private readonly fields = new ByteWriter();

  constructor(
    private readonly stamp: number,
    private readonly level: DeflateOptions['level'],
  ) {}

  info({ first, last, tickRate, label, crash, bookmarks: all }: Info): Uint8Array {
    const bookmarks = all?.length ? all : undefined;
    const json = JSON.stringify({ first, last, tickRate, label, crash, bookmarks }, (_, value: unknown) =>
      typeof value === 'string' ? value.slice(0, MAX_TEXT) : value,
    );
    return this.finish(RecordType.Info, new TextEncoder().encode(json));
  }

  origin(origin: Origin): Uint8Array {
    return this.compress(RecordType.Origin, encodeOrigin(origin));
  }

  world({ first, count, size, deflated }: WorldRecord): Uint8Array {
    const { fields } = this;
    fields.double(first);
    fields.varint(count);
    fields.varint(size);
    return this.finish(RecordType.World, deflated);
  }

  /** Ids start at 1. */
  block(id: number, block: Uint8Array): Uint8Array {
    this.fields.varint(id);
    return this.compress(RecordType.Block, block);
  }

  /** @param ids The ids of the row blocks and then the cell blocks. 0 stands for a block that no node uses. */
  keyframe({ first, keyframe }: Chunk, ids: readonly number[], isFill = false): Uint8Array {
    const { fields } = this;
    fields.double(first);
    fields.double(keyframe.nextId);
    for (const number of [keyframe.rowCount, keyframe.cellCount, ...ids]) fields.varint(number);
    return this.finish(isFill ? RecordType.FillKeyframe : RecordType.Keyframe);
  }

  /** A record of the chunk's frames after the first `skipped`. `bytes` is their encoding. */
  frames(chunk: Chunk, skipped: number, bytes: Uint8Array, isFill = false): Uint8Array {
    const { fields } = this;
    fields.double(chunk.first);
    fields.varint(skipped);
    fields.varint(chunk.count - skipped);
    const runs = chunk.statelessIn(chunk.first + skipped, chunk.last);
    if (runs.length === 0) return this.compress(isFill ? RecordType.FillFrames : RecordType.Frames, bytes);
    fields.varint(runs.length / 2);
    for (let at = 0, next = chunk.first + skipped; at < runs.length; next = runs[at + 1] + 1, at += 2) {
      fields.varint(runs[at] - next);
      fields.varint(runs[at + 1] - runs[at] + 1);
    }
    return this.compress(RecordType.SparseFrames, bytes);
  }

  private compress(type: number, bytes: Uint8Array): Uint8Array {
    this.fields.varint(bytes.length);
    return this.finish(type, deflateSync(bytes, { level: this.level }));
  }

  private finish(type: number, ...rest: Uint8Array[]): Uint8Array {
    const { fields } = this;
    const record = writeRecord(type, this.stamp, [fields.bytes.subarray(0, fields.length), ...rest]);
    fields.clear();
    return record;
  }
}

export function blocksOf({ keyframe }: Chunk): (Uint8Array | undefined)[] {
  return [...keyframe.rows, ...keyframe.cells];
}

/** A chunk's encoded frames from byte `start` on, in one array. */
export function frameBytesOf(chunk: Chunk, start = 0): Uint8Array {
  const parts: Uint8Array[] = [];
  for (const segment of chunk.storedSegments()) {
    if (start < segment.length) parts.push(segment.subarray(Math.max(0, start)));
    start -= segment.length;
  }
  return concat(parts);
}
