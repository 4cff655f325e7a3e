// A recording crosses the interface as base64, since everything there must survive JSON.
import { nextTurn } from '../base/scheduler.js';
import type { Task } from '../base/task.js';
import type { Inspector } from './inspector.js';

const PIECE_BYTES = 3 * 2 ** 16;
const PIECE_LETTERS = (PIECE_BYTES / 3) * 4;
/** Well under the number of arguments that a call may take, and a multiple of 3, so that no padding falls inside. */
const STEP = 3 * 2 ** 11;

export function toBase64(bytes: Uint8Array): string {
  let text = '';
  for (let at = 0; at < bytes.length; at += STEP)
    text += btoa(Reflect.apply(String.fromCharCode, undefined, bytes.subarray(at, at + STEP)) as string);
  return text;
}

export function* toBase64Task(bytes: Uint8Array): Task<string> {
  let text = '';
  for (let at = 0; at < bytes.length; at += PIECE_BYTES, yield) text += pieceOf(bytes, at).base64;
  return text;
}

export function fromBase64(base64: string): Uint8Array<ArrayBuffer> {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}

export function* fromBase64Task(base64: string): Task<Uint8Array<ArrayBuffer>> {
  const bytes = new Uint8Array(Math.ceil(base64.length / 4) * 3);
  let length = 0;
  for (let at = 0; at < base64.length; at += PIECE_LETTERS, yield) {
    const piece = fromBase64(base64.slice(at, at + PIECE_LETTERS));
    bytes.set(piece, length);
    length += piece.length;
  }
  return bytes.subarray(0, length);
}

export function pieceOf(file: Uint8Array, offset: number): { base64: string; isLast: boolean } {
  const end = offset + PIECE_BYTES;
  return { base64: toBase64(file.subarray(offset, end)), isLast: end >= file.length };
}

/** The whole recording behind an inspector, as a file. */
export async function savedBytes(inspector: Inspector, signal?: AbortSignal): Promise<Uint8Array<ArrayBuffer>> {
  let file: Uint8Array<ArrayBuffer> | undefined;
  for (let offset = 0; !file || offset < file.length; offset += PIECE_BYTES) {
    if (file) await nextTurn();
    const { base64, size } = await inspector.save({ offset }, signal);
    (file ??= new Uint8Array(size)).set(fromBase64(base64), offset);
  }
  return file;
}
