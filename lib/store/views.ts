import { damaged } from './bytes.js';

export type Elements = ArrayLike<number | bigint> & ArrayBufferView;

interface ViewType {
  new (buffer: ArrayBufferLike, byteOffset: number, length: number): ArrayBufferView;
  readonly BYTES_PER_ELEMENT?: number;
}

/** A recording can name these types, and no other global. */
const VIEW_TYPE =
  /^(?:(?:Int|Uint)(?:8|16|32)Array|Uint8ClampedArray|Float(?:16|32|64)Array|Big(?:Int|Uint)64Array|DataView)$/;
const types = new Map<string | undefined, ViewType>();

function typeNamed(name: string | undefined): ViewType {
  let type = types.get(name);
  if (type) return type;
  if (name && VIEW_TYPE.test(name)) type = (globalThis as Record<string, unknown>)[name] as ViewType | undefined;
  if (type) types.set(name, type);
  return type ?? Uint8Array;
}

export function createView(
  type: string | undefined,
  buffer: ArrayBufferLike,
  offset: number,
  bytes: number,
): ArrayBufferView {
  const Type = typeNamed(type);
  const width = Type.BYTES_PER_ELEMENT ?? 1;
  const fits = offset >= 0 && bytes >= 0 && offset + bytes <= buffer.byteLength;
  if (!fits || offset % width !== 0 || bytes % width !== 0) throw damaged('a view does not fit its buffer');
  return new Type(buffer, offset, bytes / width);
}

export function viewOver(type: string | undefined, bytes: Uint8Array): Elements {
  return type === 'DataView' ? bytes : (createView(type, bytes.buffer, bytes.byteOffset, bytes.length) as Elements);
}
