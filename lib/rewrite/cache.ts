import { createHash, randomUUID } from 'node:crypto';
import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '../base/errors.js';

/** Keeps what `make` returns as a JSON file that is named by a hash of `inputs`. A failed write adds a warning. */
export function cached<T extends { warnings: string[] }>(folder: string, inputs: unknown[], make: () => T): T {
  const path = join(folder, `${createHash('sha256').update(JSON.stringify(inputs)).digest('hex')}.json`);
  try {
    return JSON.parse(readFileSync(path, 'utf8')) as T;
  } catch {
    // It is missing, or was cut short.
  }
  const result = make();
  try {
    // Another process may be reading it, so it appears whole.
    const draft = `${path}.${randomUUID()}`;
    mkdirSync(folder, { recursive: true });
    writeFileSync(draft, JSON.stringify(result));
    renameSync(draft, path);
  } catch (error) {
    result.warnings.push(`The rewritten code could not be cached, so each start does it again: ${messageOf(error)}`);
  }
  return result;
}
