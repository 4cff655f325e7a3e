import { A_STRING, checkArgument, type Rule } from '../base/check.js';
import { datedFileName, download } from '../base/download.js';
import type { Rewind } from '../rewind/api.js';

const A_SOURCE: Rule = [
  (value) => ArrayBuffer.isView(value) || typeof (value as Partial<Rewind> | undefined)?.save === 'function',
  'a rewind, or the bytes of a recording',
];

/** Has the browser save a rewind's history, or saved bytes, as a file. */
export function downloadRecording(source: Rewind | Uint8Array, fileName: string = datedFileName('game')): void {
  checkArgument('The source of downloadRecording', source, A_SOURCE);
  checkArgument("The file's name", fileName, A_STRING);
  download(ArrayBuffer.isView(source) ? source : source.save(), fileName);
}
