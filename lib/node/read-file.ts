import { readFileSync, statSync } from 'node:fs';
import { messageOf, TickbackError } from '../base/errors.js';

const REASONS = new Map([
  ['ENOENT', 'There is no such file. Check the path.'],
  ['EISDIR', 'It is a folder. Name a .tickback file in it.'],
  ['EACCES', 'You may not read it. Check its permissions.'],
]);

/** Its errors name the file. */
export function readRecordingFile(file: string): Uint8Array {
  try {
    // A device such as /dev/zero never ends.
    if (statSync(file).isCharacterDevice()) throw new Error('It is a device. Name a .tickback file.');
    return readFileSync(file);
  } catch (cause) {
    const { code = 'CANNOT_READ' } = cause as NodeJS.ErrnoException;
    throw new TickbackError(code, `${file}: ${REASONS.get(code) ?? messageOf(cause)}`, { cause });
  }
}
