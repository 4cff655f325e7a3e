import { isUtf8 } from 'node:buffer';

const BYTE_ORDER_MARKS = { efbbbf: 'utf-8', feff: 'utf-16be', fffe: 'utf-16le' };

/**
 * Reads text as a browser does: by its byte order mark, or else in the encoding that was declared for it.
 * With neither it is UTF-8 if it can be, and otherwise `fallback`.
 */
export function decode(bytes: Buffer, declared?: string, fallback: string = 'windows-1252'): string {
  const start = bytes.toString('hex', 0, 3);
  const marked = Object.entries(BYTE_ORDER_MARKS).find(([mark]) => start.startsWith(mark))?.[1];
  const decoder = decoderOf(marked ?? declared) ?? (isUtf8(bytes) ? undefined : decoderOf(fallback));
  // Without `stream`, some versions of Node read windows-1252 as Latin-1.
  return decoder ? decoder.decode(bytes, { stream: true }) + decoder.decode() : bytes.toString();
}

/** A browser ignores a name that it does not know. */
function decoderOf(encoding: string | undefined): TextDecoder | undefined {
  try {
    return encoding ? new TextDecoder(encoding) : undefined;
  } catch {
    return undefined;
  }
}
