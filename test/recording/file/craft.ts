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

/** A record of packed bytes, with `change` applied to what it inflates to. */
export function withContent({ type, payload }, change) {
  const input = new ByteReader(payload);
  if (type === RecordType.Frames) {
    input.double();
    input.varint();
  }
  if (type !== RecordType.Origin) input.varint();
  const fields = payload.subarray(0, input.at);
  input.varint();
  const content = change(new Uint8Array(inflateRawSync(payload.subarray(input.at))));
  return { type, payload: concat([fields, varints(content.length), deflateRawSync(content)]) };
}

export function mutate(original, random) {
  const below = (limit) => Math.floor(random() * limit);
  let bytes = Uint8Array.from(original);
  for (let count = 1 + below(3); count > 0; count--) {
    const at = below(bytes.length);
    const end = at + 1 + below(below(2) ? 4 : 300);
    const way = below(10);
    if (way < 3) bytes[at] ^= 1 << below(8);
    else if (way < 7) bytes[at] = way < 6 ? below(16) : 255;
    else if (way === 7) bytes.fill(below(2) * 255, at, end);
    else if (way === 8) bytes = concat([bytes.subarray(0, at), bytes.subarray(end)]);
    else bytes = concat([bytes.subarray(0, end), bytes.subarray(at)]);
  }
  return bytes;
}

/** The file of these records, with one of them mutated under a valid checksum. */
export function craftFrom(records, random) {
  const victim = records[Math.floor(random() * records.length)];
  const isPacked = victim.type !== RecordType.Info && victim.type !== RecordType.Keyframe;
  const record =
    isPacked && random() < 0.9
      ? withContent(victim, (bytes) => mutate(bytes, random))
      : { ...victim, payload: mutate(victim.payload, random) };
  return fileOf(records.map((each) => (each === victim ? record : each)));
}
