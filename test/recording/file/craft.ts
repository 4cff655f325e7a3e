// Takes files apart and puts them together with valid checksums, as someone would who crafts one.
import { deflateRawSync, inflateRawSync } from 'node:zlib';
import { runSync } from '../../../lib/base/task.js';
import { concat, FILE_HEADER, readRecords, RecordType, writeRecord } from '../../../lib/recording/file/records.js';
import { ByteReader, ByteWriter } from '../../../lib/store/bytes.js';

export function recordsOf(bytes) {
  const records = [];
  runSync(readRecords(bytes, (type, payload) => records.push({ type, payload: Uint8Array.from(payload) })));
  return records;
}

export function fileOf(records) {
  return concat([FILE_HEADER, ...records.map(({ type, payload }) => writeRecord(type, 1, [payload]))]);
}

export function varints(...numbers) {
  const out = new ByteWriter();
  for (const number of numbers) out.varint(number);
  return out.bytes.slice(0, out.length);
}

export const doubles = (...numbers) => new Uint8Array(Float64Array.from(numbers).buffer);
export const infoRecord = (text) => ({ type: RecordType.Info, payload: new TextEncoder().encode(text) });

/** A block or a run of frames, with `change` applied to what it inflates to. */
export function withContent({ type, payload }, change) {
  const input = new ByteReader(payload);
  if (type === RecordType.Frames) {
    input.double();
    input.varint();
  }
  input.varint();
  const fields = payload.subarray(0, input.at);
  input.varint();
  const content = change(new Uint8Array(inflateRawSync(payload.subarray(input.at))));
  return { type, payload: concat([fields, varints(content.length), deflateRawSync(content)]) };
}
