import { runSync, type Task } from '../../base/task.js';
import type { Chunk } from '../../store/chunk.js';
import { Cursor } from '../../store/cursor.js';
import { Ring } from '../../store/ring.js';
import type { History } from '../recording.js';
import type { Crash } from '../types.js';
import { blocksOf, Encoder, frameBytesOf } from './encoder.js';
import { logRecords } from './log-records.js';
import { crcTask, headerFor } from './records.js';

const LEVEL = 6;
/** A whole chunk can take a third of a second to compress. */
const STEP_BYTES = 2 ** 15;

/** Encodes a history as a file. The same history gives the same bytes. */
export function saveRecording(history: History, crash?: Crash): Uint8Array<ArrayBuffer> {
  return runSync(saveTask(history, undefined, crash, Infinity));
}

/** Saves the history as it is at the first slice. The game may go on between slices. */
export function* saveTask(
  history: History,
  onProgress?: (share: number) => void,
  crash: Crash | undefined = history.crash,
  stepBytes = STEP_BYTES,
): Task<Uint8Array<ArrayBuffer>> {
  history.source.storeState?.();
  const { first, last, tickRate, label, bookmarks } = history;
  const { ring, origin, world = [] } = history.source;
  const chunks = ring.chunks.map((each) => each.snapshot());
  const all = [...chunks, ...checkedFills(ring)];
  let stamp = 0;
  for (const segment of chunks.at(-1)?.segments ?? []) stamp = yield* crcTask(segment, stamp);
  const encoder = new Encoder(stamp, LEVEL);
  const info = encoder.info({ first, last, tickRate, label, crash, bookmarks });
  const records = [headerFor(ring.isSparse), info];
  if (origin) records.push(encoder.origin(origin));
  const pageLog = history.details.pageLog?.();
  if (pageLog) records.push(...logRecords(pageLog, stamp));
  const ids = new Map<Uint8Array | undefined, number>([[undefined, 0]]);
  const idOf = (block: Uint8Array | undefined): number => {
    if (!ids.has(block)) records.push(encoder.block(ids.set(block, ids.size).size - 1, block!));
    return ids.get(block)!;
  };
  for (const [index, chunk] of all.entries()) {
    onProgress?.(index / all.length);
    const isFill = index >= chunks.length;
    const blocks: number[] = [];
    for (const block of blocksOf(chunk)) yield void blocks.push(idOf(block));
    records.push(encoder.keyframe(chunk, blocks, isFill));
    for (const record of framesOf(encoder, chunk, stepBytes, isFill)) yield void (record && records.push(record));
  }
  for (const record of world) yield void records.push(encoder.world(record));
  // The description is written at both ends, so that the label and the crash survive damage to either.
  records.push(info);
  const file = new Uint8Array(records.reduce((size, record) => size + record.length, 0));
  let at = 0;
  for (const record of records) {
    yield file.set(record, at);
    at += record.length;
  }
  return file;
}

/** The chunks of the fills, but for one that had no stored state after it to be checked against. */
function checkedFills(ring: Ring): Chunk[] {
  return ring.fills
    .filter((fill) => ring.storedState(fill.first + 1, 1) !== undefined)
    .flatMap((fill) => fill.chunks.filter(({ first }) => first > fill.first))
    .sort((a, b) => a.first - b.first);
}

/** Yields a chunk's frames as records of about `stepBytes`. It also yields `undefined` while it decodes to find a frame's end. */
function* framesOf(encoder: Encoder, chunk: Chunk, stepBytes: number, isFill: boolean): Generator<Uint8Array | void> {
  const total = chunk.segments.reduce((sum, { length }) => sum + length, 0);
  let cursor: Cursor | undefined;
  for (let [frames, start] = [0, 0]; frames < chunk.count;) {
    let part = chunk;
    if (total - start > stepBytes) {
      cursor ??= new Cursor(new Ring([chunk]));
      let frame = chunk.first + frames;
      do yield cursor.seek(frame++);
      while (frame <= chunk.last && cursor.bytesRead - start < stepBytes);
      part = cursor.ringSoFar().newest;
    }
    const bytes = frameBytesOf(part, start);
    yield encoder.frames(part, frames, bytes, isFill);
    [frames, start] = [part.count, start + bytes.length];
  }
}
