// Rules for arguments that also carry the type of what they accept, so that one table gives both checks and types.
import { A_BOOLEAN, A_NUMBER, AN_INTEGER, isRecord, type Rule } from '../base/check.js';

const MAX_TEXT = 10_000;
const MAX_LIST = 5000;

/** `type` is never set. It exists for the compiler. */
export type Schema<T = unknown> = Rule & { readonly type?: [T] };
export type Fields = Readonly<Record<string, Schema>>;

type TypeOf<S> = S extends Schema<infer T> ? T : never;

/** The object that `Shape` describes. A field that accepts undefined may be left out. */
export type ObjectOf<Shape> = Shape extends Fields
  ? { -readonly [Key in keyof Shape as undefined extends TypeOf<Shape[Key]> ? never : Key]: TypeOf<Shape[Key]> } & {
      -readonly [Key in keyof Shape as undefined extends TypeOf<Shape[Key]> ? Key : never]?: TypeOf<Shape[Key]>;
    }
  : never;

export const BOOLEAN: Schema<boolean> = A_BOOLEAN;
export const NUMBER: Schema<number> = A_NUMBER;
export const INTEGER: Schema<number> = AN_INTEGER;
export const OBJECT: Schema<object> = [isRecord, 'an object'];
export const BYTES: Schema<Uint8Array> = [ArrayBuffer.isView, 'a Uint8Array'];
export const TEXT: Schema<string> = [
  (value) => typeof value === 'string' && value.length <= MAX_TEXT,
  `a string of up to ${MAX_TEXT}`,
];

export function optional<T>([accepts, expected]: Schema<T>): Schema<T | undefined> {
  return [(value) => value === undefined || accepts(value), expected];
}

export function oneOf<const T>(...values: T[]): Schema<T> {
  return [(value) => values.includes(value as T), `one of ${values.join(', ')}`];
}

export function listOf<T>([accepts, expected]: Schema<T>): Schema<T[]> {
  return [
    (value) => Array.isArray(value) && value.length <= MAX_LIST && value.every(accepts),
    `a list of up to ${MAX_LIST}, each ${expected}`,
  ];
}

/** An object with the fields of one of `shapes`, and no others. */
export function objectWith<Shapes extends Fields[]>(...shapes: Shapes): Schema<ObjectOf<Shapes[number]>> {
  const fits = (value: Record<string, unknown>, shape: Fields): boolean =>
    Object.keys({ ...value, ...shape }).every((key) => Object.hasOwn(shape, key) && shape[key][0](value[key]));
  return [
    (value) => isRecord(value) && shapes.some((shape) => fits(value, shape)),
    `an object with ${shapes.map((shape) => Object.keys(shape).join(' and ')).join(', or with ')}`,
  ];
}
