import { Chunk } from '../../store/chunk.js';
import { Cursor } from '../../store/cursor.js';
import { Ring } from '../../store/ring.js';
import type { History } from '../recording.js';
import type { Crash } from '../types.js';
import { blocksOf, Encoder, frameBytesOf } from './encoder.js';
import { concat, crc32, FILE_HEADER } from './records.js';

const LEVEL = 6;
/** A whole chunk can take a third of a second to compress. */
const STEP_BYTES = 2 ** 16;

/** Any history as a file. The same history gives the same bytes. */
export function saveRecording(history: History, crash?: Crash): Uint8Array<ArrayBuffer> {
  for (const steps = saveSteps(history, crash, Infinity); ;) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}

/** Saves the history as it is at the first step. The game may go on between steps. */
export function* saveSteps(
  history: History,
  crash: Crash | undefined = history.crash,
  stepBytes = STEP_BYTES,
): Generator<void, Uint8Array<ArrayBuffer>, void> {
  const { first, last, tickRate, label } = history;
  const chunks = history.source.ring.chunks.map(
    (each) => new Chunk(each.keyframe, each.first, each.count, each.storedSegments()),
  );
  const encoder = new Encoder(chunks.length > 0 ? crc32(frameBytesOf(chunks.at(-1)!)) : 0, LEVEL);
  const info = encoder.info({ first, last, tickRate, label, crash });
  const records = [FILE_HEADER, info];
  const ids = new Map<Uint8Array | undefined, number>([[undefined, 0]]);
  const idOf = (block: Uint8Array | undefined): number => {
    if (!ids.has(block)) records.push(encoder.block(ids.set(block, ids.size).size - 1, block!));
    return ids.get(block)!;
  };
  for (const chunk of chunks) {
    const blocks: number[] = [];
    for (const block of blocksOf(chunk)) yield void blocks.push(idOf(block));
    records.push(encoder.keyframe(chunk, blocks));
    let [frames, start] = [0, 0];
    for (const part of beginningsOf(chunk, stepBytes)) {
      const bytes = frameBytesOf(part, start);
      yield void records.push(encoder.frames(part, frames, bytes));
      [frames, start] = [part.count, start + bytes.length];
    }
  }
  // At both ends, so that neither a cut nor a damaged start loses the label and the crash.
  return concat([...records, info]);
}

/** The chunk up to ever later frames, about `stepBytes` apart, and at last all of it. */
function* beginningsOf(chunk: Chunk, stepBytes: number): Generator<Chunk> {
  const stride = Math.ceil((chunk.count * stepBytes) / chunk.frameBytes);
  let cursor: Cursor | undefined;
  for (let frame = chunk.first + stride - 1; frame < chunk.last; frame += stride) {
    (cursor ??= new Cursor(new Ring([chunk]))).seek(frame);
    yield cursor.ringSoFar().newest;
  }
  yield chunk;
}
