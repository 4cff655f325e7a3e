import type { Client, Inspector } from '../../inspector/inspector.js';
import type { CALLS, FILE_METHODS } from '../../inspector/remote/protocol.js';

/** A match as one viewer's socket reaches it. */
export type OpenMatch = Client<typeof CALLS> & Pick<Inspector, 'status$' | 'dispose'>;

/** A multiple of 3, so that base64 needs no padding. */
const PIECE_BYTES = 3 * 2 ** 16;

/** An inspector's `save` and `load`, in the form that crosses the socket. */
export function fileTransferOf(inspector: Inspector): Client<typeof FILE_METHODS> {
  let saved: Uint8Array | undefined;
  return {
    async save({ offset, branch }, signal) {
      const file = (offset > 0 && saved) || (await inspector.save({ branch }, signal));
      const end = offset + PIECE_BYTES;
      saved = end < file.length ? file : undefined;
      return { base64: Buffer.from(file.subarray(offset, end)).toString('base64'), size: file.length };
    },
    load: ({ base64 }, signal) => inspector.load({ bytes: Buffer.from(base64, 'base64') }, signal),
  };
}
