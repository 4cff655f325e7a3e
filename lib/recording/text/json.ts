import { isObjectKind, Kind } from '../../store/format.js';
import type { NodeReader, Value } from '../../store/node-reader.js';
import { childrenOf, type ValueRef } from '../query/value-ref.js';
import { isObject, leafText } from './outline.js';

const MAX_DEPTH = 64;

/** What JSON has no literal for is a string: `"NaN"`, `"-Infinity"`, `"12n"`, `"[function chase]"`. Undefined is null. */
export function leafJson(reader: NodeReader, value: Value): string {
  if (value === undefined || value === null) return 'null';
  if (typeof value === 'string') return JSON.stringify(value);
  const text = leafText(reader, value);
  return typeof value === 'boolean' || Number.isFinite(value) ? text : JSON.stringify(text);
}

/** A Map is an object and a Set an array. An object that has been written already, or lies too deep, is `"#42"`. */
export function jsonOf(reader: NodeReader, start: ValueRef): string {
  const seen = new Set<Value>();
  function write(ref: ValueRef): string {
    const { value } = ref;
    if (!isObject(reader, value) || seen.has(value) || ref.depth - start.depth > MAX_DEPTH)
      return leafJson(reader, value);
    seen.add(value);
    const kind = reader.kind(value);
    if (kind === Kind.Date) return JSON.stringify(new Date(reader.time(value)));
    const children = childrenOf(reader, ref);
    const isList =
      !isObjectKind(kind) && kind !== Kind.Map && children.every(({ entry }, index) => entry!.key === index);
    if (isList) return `[${children.map(write).join(',')}]`;
    const nameOf = (key: Value): string => JSON.stringify(typeof key === 'string' ? key : leafText(reader, key));
    return `{${children.map((child) => `${nameOf(child.entry!.key)}:${write(child)}`).join(',')}}`;
  }
  return write(start);
}
