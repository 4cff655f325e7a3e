import { A_COUNT, checkArgument, checkOptions } from '../../base/check.js';
import { describeBytes, TickbackError, warn } from '../../base/errors.js';
import { runSync, type Task } from '../../base/task.js';
import { ByteReader, damaged } from '../../store/bytes.js';
import { ROW_BYTES } from '../../store/dictionary.js';
import { CELL_BYTES, MAX_CELLS, MAX_NODES } from '../../store/format.js';
import { Ring } from '../../store/ring.js';
import { readBookmarks } from '../bookmarks.js';
import type { WorldRecord } from '../frame-view.js';
import { History } from '../recording.js';
import type { Crash, Loss, ReadOptions, Recording } from '../types.js';
import type { Info } from './encoder.js';
import { LogPieces } from './log-records.js';
import { decodeOrigin } from './origin-json.js';
import { isSparseFile, readRecords, RecordType } from './records.js';
import { blockCount, lazyChunk, Packed, type StoredChunk } from './stored-chunk.js';

export const DEFAULT_MAX_BYTES = 2 ** 29;
// Estimates of heap overhead, which counts against `maxBytes` too.
const BYTES_PER_RECORD = 256;
const BYTES_PER_FRAME = 64;
// Frames may grow the state by this many cells for each of their bytes (lists move as they grow), plus a fixed allowance.
const CELLS_PER_BYTE = 4;
const FREE_CELLS = 2 ** 22;
/** Its JSON is parsed at once, so this also bounds how deep that can nest. */
const MAX_INFO_BYTES = 2 ** 20;

function isBytes(value: unknown): value is Uint8Array | ArrayBuffer {
  // By tag, since bytes can come from another realm: a frame, or a test's sandbox.
  return /^.object (Uint8Array|ArrayBuffer)/.test(Object.prototype.toString.call(value));
}

/** Opens saved bytes. Needs no game and runs nothing from the file. Of a damaged file it gives what is intact: see `lost`. */
export function readRecording(bytes: Uint8Array | ArrayBuffer, options?: ReadOptions): Recording {
  checkArgument('The recording', bytes, [isBytes, 'a Uint8Array or an ArrayBuffer']);
  checkOptions('readRecording', options, { maxBytes: A_COUNT });
  // Chunks are inflated later, so the reader needs bytes that nobody changes.
  const own = ArrayBuffer.isView(bytes) ? new Uint8Array(bytes) : new Uint8Array(bytes.slice(0));
  return runSync(new Contents(options?.maxBytes).read(own));
}

/** For `load`. A caller who passes bytes cannot read `lost`, so any loss is printed as a warning. */
export function toRecording(source: Uint8Array | ArrayBuffer | Recording): Recording {
  if (!isBytes(source)) return source;
  const recording = readRecording(source);
  if (recording.lost.length > 0) warn(recording.lost.map(({ message }) => message).join(' '));
  return recording;
}

/** Gathers the records of one file. */
export class Contents {
  readonly allPacked: Packed[] = [];
  private info: Info | undefined;
  private origin: Packed | undefined;
  private readonly world: WorldRecord[] = [];
  private readonly blocks = new Map<number, Packed>();
  private readonly chunks = new Map<number, StoredChunk>();
  private readonly log = new LogPieces();
  private readonly fills = new Map<number, StoredChunk>();
  private bytesNeeded = 0;
  private mostCells = 0;

  constructor(private readonly maxBytes = DEFAULT_MAX_BYTES) {}

  *read(bytes: Uint8Array): Task<History> {
    const unread = yield* readRecords(bytes, (type, payload) => this.take(type, payload));
    const { info, blocks } = this;
    const isIntact = ({ first, count, blockIds }: StoredChunk): boolean =>
      count > 0 && first + count > (info?.first ?? 0) && blockIds.every((id) => !id || blocks.has(id));
    const intact = [...this.chunks.values()].filter(isIntact);
    intact.sort((a, b) => a.first - b.first);
    if (intact.length === 0 && !(info && info.last < info.first)) throw damaged('none of its frames is intact');

    const ring = new Ring();
    ring.maxCells = Math.min(
      MAX_CELLS,
      this.maxBytes / CELL_BYTES,
      this.mostCells + FREE_CELLS + this.bytesNeeded * CELLS_PER_BYTE,
    );
    const lost: Loss[] = [];
    let next = info?.first ?? intact[0].first;
    const loseUpTo = (to: number): void => {
      if (next <= to) lost.push({ from: next, to, message: `Frames ${next} to ${to} are lost.` });
    };
    for (const stored of intact) {
      if (stored.first <= ring.last) throw damaged('its chunks overlap');
      loseUpTo(stored.first - 1);
      next = stored.first + stored.count;
      // `ring.push` would measure the chunk, and so inflate it.
      ring.chunks.push(lazyChunk(stored, blocks));
    }
    ring.first = Math.max(info?.first ?? 0, intact[0]?.first ?? 0);
    ring.isSparse = isSparseFile(bytes) || intact.some(({ stateless }) => stateless.length > 0);
    const fills: Ring[] = [];
    for (const stored of [...this.fills.values()].filter(isIntact).sort((a, b) => a.first - b.first)) {
      const start = stored.first - 1;
      if (ring.storesState(start) || fills.at(-1)?.last !== start) fills.push(new Ring([], start));
      fills.at(-1)!.chunks.push(lazyChunk(stored, blocks));
    }
    ring.fills = fills;
    this.checkSize((ring.last - ring.first) * BYTES_PER_FRAME);
    loseUpTo(info?.last ?? -1);
    if (!info) lost.push({ message: 'The label, the crash and the tick rate are lost.' });
    if (unread > 0)
      lost.push({ message: `The file is damaged or cut short: ${describeBytes(unread)} could not be read.` });

    const origin = this.origin && decodeOrigin(this.origin.bytes);
    const bookmarks = info?.bookmarks?.filter(({ frame }) => frame >= ring.first && frame <= ring.last);
    const source = { ring, bytes: bytes.length, tickRate: info?.tickRate ?? 60, origin, world: this.world, bookmarks };
    const history = new History(() => source);
    history.details = { label: info?.label, crash: info?.crash, lost, pageLog: () => this.log.joined() };
    return history;
  }

  private take(type: number, payload: Uint8Array): void {
    const input = new ByteReader(payload);
    this.checkSize((this.bytesNeeded += BYTES_PER_RECORD));
    if (type === RecordType.Info) this.info = readInfo(payload);
    else if (type === RecordType.Origin) this.origin = this.packed(input);
    else if (type === RecordType.Block) this.takeBlock(input);
    else if (type === RecordType.Keyframe) this.takeKeyframe(input, this.chunks);
    else if (type === RecordType.Frames) this.takeFrames(input, this.chunks);
    else if (type === RecordType.SparseFrames) this.takeFrames(input, this.chunks, true);
    else if (type === RecordType.FillKeyframe) this.takeKeyframe(input, this.fills);
    else if (type === RecordType.FillFrames) this.takeFrames(input, this.fills);
    else if (type === RecordType.Log) this.log.take(payload);
    else if (type === RecordType.World) this.takeWorld(input);
  }

  /** These are inflated one at a time and not kept, so they do not count against `maxBytes`. */
  private takeWorld(input: ByteReader): void {
    const [first, count, size] = [input.double(), input.varint(), input.varint()];
    this.world.push({ first, count, size, deflated: input.bytes.subarray(input.at) });
  }

  private takeBlock(input: ByteReader): void {
    const id = input.varint();
    if (id > 0) this.blocks.set(id, this.packed(input));
  }

  private takeKeyframe(input: ByteReader, chunks: Map<number, StoredChunk>): void {
    const [first, nextId, rowCount, cellCount] = [input.double(), input.double(), input.varint(), input.varint()];
    if (!isFrame(first) || !isFrame(nextId) || rowCount > MAX_NODES || cellCount > MAX_CELLS)
      throw damaged('a size is wrong');
    this.checkSize(rowCount * ROW_BYTES + cellCount * CELL_BYTES);
    this.mostCells = Math.max(this.mostCells, cellCount);
    const length = blockCount(rowCount * ROW_BYTES) + blockCount(cellCount * CELL_BYTES);
    this.checkSize((this.bytesNeeded += length * 8));
    const blockIds = Array.from({ length }, () => input.varint());
    // Where a record comes twice, the first counts.
    if (!chunks.has(first))
      chunks.set(first, { first, nextId, rowCount, cellCount, blockIds, runs: [], stateless: [], count: 0 });
  }

  private takeFrames(input: ByteReader, chunks: Map<number, StoredChunk>, isSparse = false): void {
    const [first, skipped, count] = [input.double(), input.varint(), input.varint()];
    const chunk = chunks.get(first);
    const stateless: number[] = [];
    for (let runs = isSparse ? input.varint() : 0, next = first + skipped; runs > 0; runs--) {
      const [from, length] = [next + input.varint(), input.varint()];
      next = from + length;
      if (length === 0 || next > first + skipped + count) throw damaged('a size is wrong');
      stateless.push(from, next - 1);
    }
    this.checkSize((this.bytesNeeded += stateless.length * 8));
    const run = this.packed(input);
    if (count > run.size) throw damaged('a size is wrong');
    // A frame builds on the one before it, so a run after a lost one is of no use.
    if (chunk?.count !== skipped) return;
    chunk.runs.push(run);
    for (const frame of stateless) chunk.stateless.push(frame);
    chunk.count += count;
  }

  private packed(input: ByteReader): Packed {
    const size = input.varint();
    this.checkSize((this.bytesNeeded += size));
    const packed = new Packed(size, input.bytes.subarray(input.at));
    this.allPacked.push(packed);
    return packed;
  }

  private checkSize(bytes: number): void {
    if (bytes <= this.maxBytes) return;
    const message = `The recording needs more than ${describeBytes(this.maxBytes)}. If you trust it, open it with a higher maxBytes.`;
    throw new TickbackError('FILE_TOO_LARGE', message);
  }
}

/** Well below the largest safe integer, so that counting on from it stays exact. */
function isFrame(value: unknown): value is number {
  return Number.isInteger(value) && (value as number) >= 0 && (value as number) < 2 ** 48;
}

function readInfo(payload: Uint8Array): Info {
  const text = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined);
  try {
    const json = new TextDecoder().decode(payload.subarray(0, MAX_INFO_BYTES));
    const { first, last, tickRate, label, crash: error, bookmarks } = JSON.parse(json) as Info;
    const crash: Crash | undefined = Number.isInteger(error?.frame)
      ? {
          frame: error!.frame,
          name: text(error!.name) ?? '',
          message: text(error!.message) ?? '',
          stack: text(error!.stack),
        }
      : undefined;
    if (isFrame(first) && (isFrame(last) || last === -1) && Number.isFinite(tickRate) && tickRate > 0)
      return { first, last, tickRate, label: text(label), crash, bookmarks: readBookmarks(bookmarks) };
  } catch {
    // Text that is not JSON gets the same error as JSON that lacks a field.
  }
  throw damaged('its description is broken');
}
