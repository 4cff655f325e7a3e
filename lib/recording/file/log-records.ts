// A page's input log in a file: one DEFLATE stream, cut into records so that a damaged file keeps the start of it.
import { concat, RecordType, writeRecord } from './records.js';

/** A record starts with the position of its piece in the stream. */
const POSITION_BYTES = 4;
const MIN_PIECE_BYTES = 2 ** 9;
/** A piece is this share of all before it, so a cut loses little of a log, and a long log has few records. */
const GROWTH = 1 / 16;

export function logRecords(deflated: Uint8Array, stamp: number): Uint8Array[] {
  const records: Uint8Array[] = [];
  for (let at = 0; at < deflated.length;) {
    const piece = deflated.subarray(at, at + Math.max(MIN_PIECE_BYTES, Math.floor(at * GROWTH)));
    const position = new Uint8Array(POSITION_BYTES);
    new DataView(position.buffer).setUint32(0, at, true);
    records.push(writeRecord(RecordType.Log, stamp, [position, piece]));
    at += piece.length;
  }
  return records;
}

/** Puts the stream together again, up to its first gap. */
export class LogPieces {
  private readonly pieces: Uint8Array[] = [];
  private length = 0;
  private isPresent = false;

  take(payload: Uint8Array): void {
    this.isPresent = true;
    if (payload.length < POSITION_BYTES) return;
    if (new DataView(payload.buffer, payload.byteOffset).getUint32(0, true) !== this.length) return;
    this.pieces.push(payload.subarray(POSITION_BYTES));
    this.length += payload.length - POSITION_BYTES;
  }

  /** Undefined if the file has no such record. */
  joined(): Uint8Array | undefined {
    return this.isPresent ? concat(this.pieces) : undefined;
  }
}
