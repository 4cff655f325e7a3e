// An Error and a RegExp are stored as objects. Their shape's `viewType` says what to construct: `TypeError`, or `/a+/g`.
import { damaged } from './bytes.js';

const ERROR_TYPES = new Map<string, ErrorConstructor>(
  [Error, EvalError, RangeError, ReferenceError, SyntaxError, TypeError, URIError].map((type) => [type.name, type]),
);

export function isErrorType(name: string): boolean {
  return ERROR_TYPES.has(name) || name === 'AggregateError';
}

/** An Error or a RegExp that has yet to be given its fields. */
export function createBuiltIn(viewType: string): object {
  if (isErrorType(viewType)) {
    const error = viewType === 'AggregateError' ? new AggregateError([]) : new (ERROR_TYPES.get(viewType)!)();
    // A stack is not recorded, and this one would lead into tickback.
    delete error.stack;
    return error;
  }
  const [, source, flags] = /^\/(.+)\/([a-z]*)$/s.exec(viewType) ?? [];
  if (source === undefined) throw damaged('an object has no type');
  try {
    return new RegExp(source, flags);
  } catch {
    throw damaged('a RegExp is not valid in this JavaScript engine');
  }
}
