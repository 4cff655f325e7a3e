import { Kind } from '../../store/format.js';

const NO_BYTES = new Uint8Array(0);

/** 0 for a buffer that has been detached or has shrunk below the view, where a DataView would throw. */
export function byteLengthOf(object: object): number {
  try {
    return (object as ArrayBufferView).byteLength;
  } catch {
    return 0;
  }
}

/** The live bytes of a view or a buffer. */
export function bytesOf(object: object, kind: Kind): Uint8Array {
  const length = byteLengthOf(object);
  if (length === 0) return NO_BYTES;
  if (kind === Kind.Buffer) return new Uint8Array(object as ArrayBuffer, 0, length);
  const { buffer, byteOffset } = object as ArrayBufferView;
  return new Uint8Array(buffer, byteOffset, length);
}
