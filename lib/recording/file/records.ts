// The outer layer of a file, as docs/format.md describes it. These numbers are written into files: never change them.
import { TickbackError } from '../../base/errors.js';
import type { Task } from '../../base/task.js';
import { damaged } from '../../store/bytes.js';

/** `\x89TICKBK\n`, the version, and the version's complement. */
export const FILE_HEADER: Readonly<Uint8Array> = /* @__PURE__ */ Uint8Array.of(
  137,
  84,
  73,
  67,
  75,
  66,
  75,
  10,
  1,
  0,
  254,
  255,
);
const MAGIC_BYTES = 8;
/** A file has version 2 only if some frames lack their state, so that older releases go on opening all others. */
const VERSION = 2;

export function headerFor(isSparse: boolean): Readonly<Uint8Array> {
  return isSparse
    ? Uint8Array.of(...FILE_HEADER.subarray(0, MAGIC_BYTES), VERSION, 0, 255 - VERSION, 255)
    : FILE_HEADER;
}

export function isSparseFile(bytes: Uint8Array): boolean {
  return bytes[MAGIC_BYTES] === VERSION;
}

/** A record starts with `TB` and two letters for its type: `in`, `or`, `bl`, `kf`, `fr`, `lg`, `wo`, `fn`, `fk`, `ff`. */
const MARKER = 0x4254;
export const RecordType = {
  Info: 0x6e69,
  Origin: 0x726f,
  Block: 0x6c62,
  Keyframe: 0x666b,
  Frames: 0x7266,
  Log: 0x676c,
  World: 0x6f77,
  SparseFrames: 0x6e66,
  FillKeyframe: 0x6b66,
  FillFrames: 0x6666,
} as const;
const RECORD_HEADER = 20;
const BYTES_PER_STEP = 2 ** 16;

let crcTable: Int32Array | undefined;

/** @param soFar The result for the bytes that come before these. */
export function crc32(bytes: Uint8Array, start = 0, end = bytes.length, soFar = 0): number {
  const table = (crcTable ??= Int32Array.from({ length: 256 }, (_, entry) => {
    for (let bit = 0; bit < 8; bit++) entry = (entry >>> 1) ^ (entry & 1 ? 0xedb88320 : 0);
    return entry;
  }));
  let crc = ~soFar;
  for (let at = start; at < end; at++) crc = table[(crc ^ bytes[at]) & 255] ^ (crc >>> 8);
  return ~crc >>> 0;
}

export function* crcTask(bytes: Uint8Array, crc = 0): Task<number> {
  for (let at = 0; at < bytes.length; at += BYTES_PER_STEP, yield)
    crc = crc32(bytes, at, Math.min(bytes.length, at + BYTES_PER_STEP), crc);
  return crc;
}

export function concat(parts: readonly Readonly<Uint8Array>[]): Uint8Array<ArrayBuffer> {
  const whole = new Uint8Array(parts.reduce((sum, part) => sum + part.length, 0));
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}

/** @param stamp The same in each record of a file, so that a stray record of another file is not taken for its own. */
export function writeRecord(type: number, stamp: number, payload: readonly Uint8Array[]): Uint8Array<ArrayBuffer> {
  const record = concat([new Uint8Array(RECORD_HEADER), ...payload]);
  const view = new DataView(record.buffer);
  const words = [MARKER | (type << 16), stamp, record.length - RECORD_HEADER, crc32(record, RECORD_HEADER)];
  words.forEach((word, index) => view.setUint32(index * 4, word, true));
  view.setUint32(16, crc32(record, 0, 16), true);
  return record;
}

/** Calls `take` for each intact record, and returns how many bytes belong to none. */
export function* readRecords(bytes: Uint8Array, take: (type: number, payload: Uint8Array) => void): Task<number> {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  checkHeader(bytes, view);
  const word = (at: number): number => view.getUint32(at, true);
  let stamp: number | undefined;
  let unread = bytes.length - FILE_HEADER.length;
  // Damaged records can overlap. Without a bound, checking them all would take quadratic time.
  let checkBudget = bytes.length * 8;
  for (let at = FILE_HEADER.length; at + RECORD_HEADER <= bytes.length; at++) {
    if (at % BYTES_PER_STEP === 0) yield;
    if ((word(at) & 0xffff) !== MARKER || word(at + 16) !== crc32(bytes, at, at + 16)) continue;
    const start = at + RECORD_HEADER;
    const end = start + word(at + 8);
    if ((stamp ??= word(at + 4)) !== word(at + 4) || end > bytes.length) continue;
    if ((checkBudget -= end - start) < 0) throw damaged('its records overlap');
    const payload = bytes.subarray(start, end);
    if (word(at + 12) !== (yield* crcTask(payload))) continue;
    take(word(at) >>> 16, payload);
    unread -= end - at;
    at = end - 1;
  }
  return unread;
}

function checkHeader(bytes: Uint8Array, view: DataView): void {
  if (bytes.length === 0) throw new TickbackError('EMPTY_FILE', 'The file is empty. Save or copy it again.');
  if (bytes.subarray(0, MAGIC_BYTES).some((byte, at) => byte !== FILE_HEADER[at])) {
    throw new TickbackError('NOT_A_RECORDING', 'The file is not a recording. Open a .tickback file.');
  }
  const version = bytes.length < FILE_HEADER.length ? 0 : view.getUint16(MAGIC_BYTES, true);
  if (!version || version + view.getUint16(MAGIC_BYTES + 2, true) !== 0xffff) throw damaged('its header is broken');
  if (version > VERSION) {
    throw new TickbackError('NEWER_VERSION', `The file has the newer format ${version}. Update tickback to open it.`);
  }
}
