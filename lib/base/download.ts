import { host, realDateNow } from './host.js';

/** Some browsers read the blob only once the user has chosen where to save it. */
const KEEP_BLOB_MS = 60_000;

/** `game-2031-05-04T12-30-59.tickback`. Windows allows no colon in a name. */
export function datedFileName(name: string): string {
  return `${name}-${new Date(realDateNow()).toISOString().slice(0, 19).replaceAll(':', '-')}.tickback`;
}

export function download(bytes: Uint8Array, fileName: string): void {
  const url = URL.createObjectURL(new Blob([bytes as BlobPart], { type: 'application/octet-stream' }));
  Object.assign(document.createElement('a'), { href: url, download: fileName }).click();
  host.setTimeout(() => URL.revokeObjectURL(url), KEEP_BLOB_MS);
}
