import { TickbackError } from '../../base/errors.js';
import type { Exclusions } from './secrets.js';

export interface RecordOptions {
  /** Names the build. A replay warns if the page has another. */
  build?: string;
  /** The game's own words on the file, such as its level. */
  label?: string;
  /** What is kept out of the log. Each call adds to it. */
  exclude?: Exclusions;
  /** The log stops at this size. Default 32 MiB. */
  maxBytes?: number;
  /** The key that downloads the file, or false. With Shift it downloads the run before this one. Default `F8`. */
  hotkey?: string | false;
}

type Rule = [test: (value: unknown) => boolean, expected: string];

const A_STRING: Rule = [(value) => typeof value === 'string', 'a string'];
const PATTERNS: Rule = [
  (value) => Array.isArray(value) && value.every((each) => typeof each === 'string' || each instanceof RegExp),
  'a list of strings or regular expressions',
];
const RULES: Record<keyof RecordOptions, Rule> = {
  build: A_STRING,
  label: A_STRING,
  exclude: [(value) => Object(value) === value && !Array.isArray(value), 'an object with storage, fields or urls'],
  maxBytes: [(value) => typeof value === 'number' && value > 0, 'a number of bytes'],
  hotkey: [(value) => value === false || typeof value === 'string', 'the name of a key, or false'],
};
const EXCLUSION_RULES: Record<keyof Exclusions, Rule> = {
  storage: PATTERNS,
  urls: PATTERNS,
  fields: [isSelector, 'a CSS selector'],
};

export function checkRecordOptions(options: RecordOptions): void {
  check(options, RULES, '');
  check(options.exclude ?? {}, EXCLUSION_RULES, 'exclude.');
}

/** The same options, from the attributes of the script tag. */
export function optionsOfTag({ dataset }: HTMLElement): RecordOptions {
  const { build, label, excludeStorage, excludeFields: fields, excludeUrls, maxBytes, hotkey } = dataset;
  const list = (text: string | undefined): string[] | undefined => text?.split(/[\s,]+/).filter(Boolean);
  return {
    build,
    label,
    exclude: { storage: list(excludeStorage), fields, urls: list(excludeUrls) },
    maxBytes: maxBytes === undefined ? undefined : Number(maxBytes),
    hotkey: hotkey === 'false' ? false : hotkey,
  };
}

function check(options: object, rules: Record<string, Rule>, prefix: string): void {
  for (const [name, value] of Object.entries(options)) {
    const rule = Object.hasOwn(rules, name) ? rules[name] : undefined;
    if (rule && (value === undefined || rule[0](value))) continue;
    const fault = rule ? `must be ${rule[1]}` : `does not exist. Use one of ${Object.keys(rules).join(', ')}`;
    throw new TickbackError('BAD_ARGUMENT', `The recorder's option ${prefix}${name} ${fault}.`);
  }
}

function isSelector(value: unknown): boolean {
  try {
    return (
      typeof value === 'string' && (!globalThis.document || !document.createDocumentFragment().querySelector(value))
    );
  } catch {
    return false;
  }
}
