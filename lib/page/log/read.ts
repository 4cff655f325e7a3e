import { Inflate } from 'fflate';
import { describeBytes, TickbackError } from '../../base/errors.js';
import { runSync } from '../../base/task.js';
import { LogPieces } from '../../recording/file/log-records.js';
import { concat, readRecords, RecordType } from '../../recording/file/records.js';
import { parseLog } from './parse.js';
import type { PageLog } from './types.js';

export const MAX_LOG_BYTES = 2 ** 28;
/** Inflating so much gives at most a megabyte. */
const PIECE_BYTES = 2 ** 10;

/** The input log in a `.tickback` file, as far as it is intact. Undefined for a file that has none. */
export function readPageLog(file: Uint8Array): PageLog | undefined {
  const pieces = new LogPieces();
  runSync(readRecords(file, (type, payload) => type === RecordType.Log && pieces.take(payload)));
  const deflated = pieces.joined();
  return deflated && inflateLog(deflated);
}

export function inflateLog(deflated: Uint8Array): PageLog {
  const parts: Uint8Array[] = [];
  let length = 0;
  const inflater = new Inflate((part) => {
    parts.push(part);
    length += part.length;
  });
  try {
    for (let at = 0; at < deflated.length && length <= MAX_LOG_BYTES; at += PIECE_BYTES)
      inflater.push(deflated.subarray(at, at + PIECE_BYTES));
  } catch {
    // What came before the fault still serves. The log then lacks its last line, and so is known to be cut.
  }
  if (length > MAX_LOG_BYTES)
    throw new TickbackError(
      'FILE_TOO_LARGE',
      `The page's log is larger than ${describeBytes(MAX_LOG_BYTES)}. Record a shorter run.`,
    );
  return parseLog(new TextDecoder().decode(concat(parts)));
}
