// How a log stores values and bytes.
import { stringify } from 'devalue';
import { type Json, Line } from '../log/format.js';
import type { LogWriter } from '../log/writer.js';

/** Taken before the hooks are, so that the recorder's own reads are not turns. */
const readChunk = globalThis.ReadableStreamDefaultReader?.prototype.read;
const CHARACTERS_PER_CALL = 2 ** 13;

/** A number for each of the browser's objects that a replay replaces by a stand-in. */
export const handles = new WeakMap<object, number>();
/** Bytes are logged under a number. */
export const streams = { last: 0 };

/** Stands for a value that a log cannot hold, such as an ImageBitmap. */
export const UNSTORABLE: Json = {};

/** A string, a boolean or a plain number stays as it is. Anything else becomes a list of one: its devalue form. */
export function pack(value: unknown, log: LogWriter): Json {
  const isPlainNumber = Number.isFinite(value) && !Object.is(value, -0);
  if (isPlainNumber || value === null || typeof value === 'string' || typeof value === 'boolean') return value as Json;
  try {
    const text = stringify(value, {
      Blob: (each) => each instanceof Blob && [storeStream(each.stream(), log), each.type],
      Handle: (each) => handles.has(each) && [handles.get(each), each.constructor.name],
      Names: (each) => each instanceof DOMStringList && Array.from(each),
      Error: (each) => each instanceof Error && [each.name, each.message],
    });
    return [JSON.parse(text) as Json];
  } catch {
    return UNSTORABLE;
  }
}

/** Logs the bytes as they come, and returns the number that they are logged under. */
export function storeStream(stream: ReadableStream<Uint8Array>, log: LogWriter): number {
  const id = ++streams.last;
  void eachChunk(stream, (bytes) => log.write([Line.Bytes, id, base64(bytes)]));
  return id;
}

/** Resolves to false if the stream fails. */
export async function eachChunk(
  stream: ReadableStream<Uint8Array>,
  take: (bytes: Uint8Array) => void,
): Promise<boolean> {
  const reader = stream.getReader();
  try {
    for (let chunk; !(chunk = await readChunk.call(reader)).done;) take(chunk.value as Uint8Array);
    return true;
  } catch {
    return false;
  }
}

export function base64(bytes: Uint8Array): string {
  let text = '';
  for (let at = 0; at < bytes.length; at += CHARACTERS_PER_CALL)
    text += String.fromCharCode(...bytes.subarray(at, at + CHARACTERS_PER_CALL));
  return btoa(text);
}
