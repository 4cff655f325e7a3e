import { TickbackError } from '../../base/errors.js';
import type { Header } from '../../page/log/format.js';
import { readPageLog } from '../../page/log/read.js';

export interface PageFile {
  header: Header;
  /** As a page is given it. */
  base64: string;
}

export function openPageFile(bytes: Uint8Array): PageFile {
  const log = readPageLog(bytes);
  if (log) return { header: log.header, base64: Buffer.from(bytes).toString('base64') };
  const message = "It holds a game's state, but no log of a page. Replay it with --game, or view it without --page.";
  throw new TickbackError('BAD_LOG', message);
}
