import { type Literal, Scanner } from './scanner.js';

export type Step =
  /** After a dot: a field, else an index or an entry that is spelt so. */
  | { readonly type: 'name'; readonly name: string }
  /** In brackets: in a Map, exactly this key. */
  | { readonly type: 'key'; readonly key: Literal }
  /** `#42` as the first step is that node; `[#42]` is the entry, member or symbol key that is that node. */
  | { readonly type: 'node'; readonly id: number }
  | { readonly type: 'all' };

export type Path = readonly Step[];

const ROOT_NAME = /[\p{ID_Start}_$][\p{ID_Continue}$]*/uy;
const NAME = /-\d+|#?[\p{ID_Continue}$]+/uy;
const NODE_ID = /#\d+/y;
const IDENTIFIER = /^[\p{ID_Start}_$][\p{ID_Continue}$]*$/u;
const LITERAL_WORD = /^(?:true|false|null|undefined|NaN|Infinity|not)$/;

export function parsePath(text: string): Path {
  const scanner = new Scanner(text, 'path').skipSpace();
  const path = readPath(scanner) ?? scanner.fail("a root's name");
  scanner.end('a dot or a bracket');
  return path;
}

/** Reads a path where one starts, and stops at the first character that cannot continue it. */
export function readPath(scanner: Scanner): Path | undefined {
  const first = readFirst(scanner);
  if (!first) return undefined;
  const steps = [first];
  for (;;) {
    if (scanner.take('.')) steps.push(readDotted(scanner));
    else if (scanner.take('[')) steps.push(readBracketed(scanner));
    else return steps;
  }
}

function readFirst(scanner: Scanner): Step | undefined {
  if (scanner.take('[')) return readBracketed(scanner);
  if (scanner.take('*')) return { type: 'all' };
  const name = scanner.match(ROOT_NAME);
  return name ? { type: 'name', name } : readNode(scanner);
}

function readNode(scanner: Scanner): Step | undefined {
  const id = scanner.match(NODE_ID);
  return id ? { type: 'node', id: Number(id.slice(1)) } : undefined;
}

function readDotted(scanner: Scanner): Step {
  if (scanner.take('*')) return { type: 'all' };
  return { type: 'name', name: scanner.match(NAME) ?? scanner.quoted() ?? scanner.fail('a name, an index or *') };
}

function readBracketed(scanner: Scanner): Step {
  const literal = scanner.skipSpace().literal();
  const step: Step | undefined = literal
    ? { type: 'key', key: literal.value }
    : scanner.take('*')
      ? { type: 'all' }
      : readNode(scanner);
  if (!step) scanner.fail('an index, a quoted key, #id or *');
  if (!scanner.skipSpace().take(']')) scanner.fail('a closing bracket');
  return step;
}

export function isIdentifier(text: string): boolean {
  return IDENTIFIER.test(text);
}

export function hasWildcard(path: Path): boolean {
  return path.some((step) => step.type === 'all');
}

export function formatPath(path: Path): string {
  return path.reduce(appendStep, '');
}

export function appendStep(path: string, step: Step): string {
  const dot = path && '.';
  switch (step.type) {
    case 'all':
      return `${path}${dot}*`;
    case 'node':
      return path ? `${path}[#${step.id}]` : `#${step.id}`;
    case 'key':
      return `${path}[${formatLiteral(step.key)}]`;
    case 'name': {
      if (!path) return isIdentifier(step.name) && !LITERAL_WORD.test(step.name) ? step.name : `[${quote(step.name)}]`;
      NAME.lastIndex = 0;
      return `${path}.${NAME.exec(step.name)?.[0] === step.name ? step.name : quote(step.name)}`;
    }
  }
}

export function formatLiteral(value: Literal): string {
  if (typeof value === 'string') return quote(value);
  if (typeof value === 'bigint') return `${value}n`;
  return Object.is(value, -0) ? '-0' : String(value);
}

/** JSON leaves some control characters and the direction marks bare, and a terminal would obey them. */
function quote(text: string): string {
  const escape = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(text).replace(/[\u007f-\u009f\u2028-\u202e\u2066-\u2069]/g, escape);
}
