import { A_STRING, checkArgument, type Rule } from '../base/check.js';
import { host, realDateNow } from '../base/host.js';
import type { Rewind } from '../rewind/api.js';

/** Some browsers read the blob only once the user has chosen where to save it. */
const KEEP_BLOB_MS = 60_000;

const A_SOURCE: Rule = [
  (value) => ArrayBuffer.isView(value) || typeof (value as Partial<Rewind> | undefined)?.save === 'function',
  'a rewind, or the bytes of a recording',
];

/** `game-2031-05-04T12-30-59.tickback`. Windows allows no colon in a name. */
export function datedFileName(name: string): string {
  return `${name}-${new Date(realDateNow()).toISOString().slice(0, 19).replaceAll(':', '-')}.tickback`;
}

/** Has the browser save a rewind's history, or saved bytes, as a file. */
export function downloadRecording(source: Rewind | Uint8Array, fileName: string = datedFileName('game')): void {
  checkArgument('The source of downloadRecording', source, A_SOURCE);
  checkArgument("The file's name", fileName, A_STRING);
  const bytes = ArrayBuffer.isView(source) ? source : source.save();
  const url = URL.createObjectURL(new Blob([bytes as BlobPart], { type: 'application/octet-stream' }));
  Object.assign(document.createElement('a'), { href: url, download: fileName }).click();
  host.setTimeout(() => URL.revokeObjectURL(url), KEEP_BLOB_MS);
}
