import { A_BOOLEAN, A_NUMBER, AN_INTEGER, checkArgument, type Rule } from '../../base/check.js';
import { describe, TickbackError } from '../../base/errors.js';
import type { CallName, Request, Target } from '../../inspector/remote/protocol.js';

type Rules = Readonly<Record<string, Rule>>;
type KeysOf<Args> = Args extends Record<string, never> ? never : keyof Args;

const MAX_TEXT = 10_000;
const MAX_LIST = 5000;

const optional = ([accepts, expected]: Rule): Rule => [(value) => value === undefined || accepts(value), expected];
const oneOf = (...values: unknown[]): Rule => [(value) => values.includes(value), `one of ${values.join(', ')}`];
const listOf = ([accepts, expected]: Rule): Rule => [
  (value) => Array.isArray(value) && value.length <= MAX_LIST && value.every(accepts),
  `a list of up to ${MAX_LIST}, each ${expected}`,
];
const objectWith = (...choices: Rules[]): Rule => [
  (value) => isRecord(value) && choices.some((rules) => fits(value, rules)),
  `an object with ${choices.map((rules) => Object.keys(rules).join(' and ')).join(', or with ')}`,
];

const TEXT: Rule = [(value) => typeof value === 'string' && value.length <= MAX_TEXT, `a string of up to ${MAX_TEXT}`];
const DIRECTION = oneOf(1, -1);
const AT = { frame: optional(AN_INTEGER) };
const SPAN = { from: A_NUMBER, to: A_NUMBER };
const SETTINGS = { panel: optional([isRecord, 'an object']) };
const CONTROLS = { pointer: optional(objectWith({ x: A_NUMBER, y: A_NUMBER, down: A_BOOLEAN })), keys: listOf(TEXT) };

/** Its type makes a new method or argument an error here, until it has a rule. */
const ARGUMENTS: { [Name in CallName]: Record<KeysOf<Parameters<Target[Name]>[0]>, Rule> } = {
  tree: { ...AT, ...SPAN, open: listOf(TEXT), tops: optional(listOf(TEXT)), reveal: optional(TEXT) },
  search: { ...AT, text: TEXT },
  locate: { ...AT, path: TEXT },
  tables: AT,
  table: { ...AT, ...SPAN, path: TEXT, filter: optional(TEXT), sort: optional(TEXT), descending: optional(A_BOOLEAN) },
  diff: { ...SPAN, before: AN_INTEGER, after: AN_INTEGER },
  find: { ...AT, condition: TEXT, direction: DIRECTION },
  findChange: { ...AT, path: TEXT, direction: DIRECTION },
  why: { ...AT, path: TEXT },
  graphs: {
    ...AT,
    ...SPAN,
    series: listOf(objectWith({ path: TEXT }, { plot: TEXT })),
    buckets: A_NUMBER,
    discarded: optional(A_BOOLEAN),
  },
  plotNames: {},
  events: { ...SPAN, kinds: listOf(oneOf('log', 'input', 'crash')), filter: optional(TEXT) },
  marks: { ...SPAN, buckets: A_NUMBER },
  costs: {},
  save: { offset: AN_INTEGER },
  completeLine: { line: TEXT, ...SETTINGS },
  queryLine: { line: TEXT, ...SETTINGS },
  consoleHistory: {},
  consoleStatus: SETTINGS,
  seek: { frame: A_NUMBER },
  step: { frames: A_NUMBER },
  play: { speed: A_NUMBER },
  pause: {},
  loop: { span: optional(objectWith(SPAN)) },
  live: {},
  pauseGame: {},
  restoreGame: { frame: AN_INTEGER },
  resumeGame: {},
  undoResume: {},
  load: { base64: [(value) => typeof value === 'string', 'a string'] },
  set: { path: TEXT, text: TEXT },
  insertRow: { path: TEXT, key: optional(TEXT), text: optional(TEXT) },
  remove: { path: TEXT, index: optional(AN_INTEGER) },
  addBreakpoint: { condition: optional(TEXT), path: optional(TEXT), label: optional(TEXT) },
  removeBreakpoint: { id: AN_INTEGER },
  replay: { from: AN_INTEGER, to: AN_INTEGER },
  runLine: { line: TEXT, ...SETTINGS, controls: optional(objectWith(CONTROLS)) },
  setControls: CONTROLS,
  scenery: {},
  bodies: { frame: AN_INTEGER },
  trail: { layer: TEXT, key: TEXT, frame: AN_INTEGER },
};

const FIELDS: Record<Request['type'], Rules> = {
  watch: { match: [(value) => value === null || TEXT[0](value), "a match's name, or null"] },
  call: {
    id: AN_INTEGER,
    name: [(name) => typeof name === 'string' && Object.hasOwn(ARGUMENTS, name), 'the name of a method'],
    args: [isRecord, 'an object'],
  },
  cancel: { id: AN_INTEGER },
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
  if (request.type === 'call') check(request.name, request.args as Record<string, unknown>, ARGUMENTS[request.name]);
  return request;
}

function check(owner: string, values: Record<string, unknown>, rules: Rules): void {
  const unknown = Object.keys(values).find((key) => !Object.hasOwn(rules, key));
  if (unknown !== undefined) throw new TickbackError('BAD_MESSAGE', `${owner} takes no ${describe(unknown)}.`);
  for (const [key, rule] of Object.entries(rules))
    checkArgument(`The ${key} of ${owner}`, values[key], rule, 'BAD_MESSAGE');
}

function fits(values: Record<string, unknown>, rules: Rules): boolean {
  const keys = new Set([...Object.keys(values), ...Object.keys(rules)]);
  return [...keys].every((key) => Object.hasOwn(rules, key) && rules[key][0](values[key]));
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
