// Puts a page's log into a `.tickback` file.
import { logRecords } from '../../recording/file/log-records.js';
import { concat, crc32, FILE_HEADER, RecordType, writeRecord } from '../../recording/file/records.js';

/** The file of a log alone: a recording with no frames. `deflated` is the log's text as a raw DEFLATE stream. */
export function logFile(deflated: Uint8Array): Uint8Array<ArrayBuffer> {
  const stamp = crc32(deflated);
  const info = new TextEncoder().encode('{"first":0,"last":-1,"tickRate":60}');
  return concat([FILE_HEADER, writeRecord(RecordType.Info, stamp, [info]), ...logRecords(deflated, stamp)]);
}
