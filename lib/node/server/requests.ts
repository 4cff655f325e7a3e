import { checkArgument, isRecord } from '../../base/check.js';
import { describe, TickbackError } from '../../base/errors.js';
import { CALLS, type Request } from '../../inspector/remote/protocol.js';
import { type Fields, INTEGER, OBJECT, oneOf, TEXT } from '../../inspector/schema.js';

const FIELDS: Record<Request['type'], Fields> = {
  watch: { match: [(value) => value === null || TEXT[0](value), "a match's name, or null"] },
  call: {
    id: INTEGER,
    name: [(name) => typeof name === 'string' && Object.hasOwn(CALLS, name), 'the name of a method'],
    args: OBJECT,
  },
  cancel: { id: INTEGER },
  more: {},
  probe: {},
};

/** Any JSON object. Its `id` can be read even if it turns out to be no request. */
export function parseMessage(text: string): Record<string, unknown> {
  try {
    const message: unknown = JSON.parse(text);
    if (isRecord(message)) return message;
  } catch {
    // Refused below.
  }
  throw new TickbackError('BAD_MESSAGE', 'A message must be a JSON object.');
}

export function checkRequest(message: Record<string, unknown>): Request {
  const { type, ...fields } = message;
  checkArgument("A message's type", type, oneOf(...Object.keys(FIELDS)), 'BAD_MESSAGE');
  check(type as string, fields, FIELDS[type as Request['type']]);
  const request = message as Request;
  if (request.type === 'call') check(request.name, request.args as Record<string, unknown>, CALLS[request.name].fields);
  return request;
}

function check(owner: string, values: Record<string, unknown>, rules: Fields): void {
  const unknown = Object.keys(values).find((key) => !Object.hasOwn(rules, key));
  if (unknown !== undefined) throw new TickbackError('BAD_MESSAGE', `${owner} takes no ${describe(unknown)}.`);
  for (const [key, rule] of Object.entries(rules))
    checkArgument(`The ${key} of ${owner}`, values[key], rule, 'BAD_MESSAGE');
}
