import { type Literal, Scanner } from './scanner.js';

export type Segment =
  /** After a dot: a field, else an index or an entry that is spelt so. */
  | { readonly type: 'name'; readonly name: string }
  /** In brackets: in a Map, exactly this key. */
  | { readonly type: 'key'; readonly key: Literal }
  /** `#42` as the first segment is that node; `[#42]` is the entry, member or symbol key that is that node, or an ECS entity's row. */
  | { readonly type: 'node'; readonly id: number }
  /** `*`, or `[*npc]`. In a condition, a label stands for one member wherever it is used. */
  | { readonly type: 'all'; readonly label?: string };

export type Path = readonly Segment[];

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
  const segments = [first];
  for (;;) {
    if (scanner.take('.')) segments.push(readDotted(scanner));
    else if (scanner.take('[')) segments.push(readBracketed(scanner));
    else return segments;
  }
}

function readFirst(scanner: Scanner): Segment | undefined {
  if (scanner.take('[')) return readBracketed(scanner);
  if (scanner.take('*')) return { type: 'all' };
  const name = scanner.match(ROOT_NAME);
  return name ? { type: 'name', name } : readNode(scanner);
}

function readNode(scanner: Scanner): Segment | undefined {
  const id = scanner.match(NODE_ID);
  return id ? { type: 'node', id: Number(id.slice(1)) } : undefined;
}

function readDotted(scanner: Scanner): Segment {
  if (scanner.take('*')) return { type: 'all' };
  return { type: 'name', name: scanner.match(NAME) ?? scanner.quoted() ?? scanner.fail('a name, an index or *') };
}

function readBracketed(scanner: Scanner): Segment {
  const literal = scanner.skipSpace().literal();
  const segment: Segment | undefined = literal
    ? { type: 'key', key: literal.value }
    : scanner.take('*')
      ? readLabel(scanner)
      : readNode(scanner);
  if (!segment) scanner.fail('an index, a quoted key, #id or *');
  if (!scanner.skipSpace().take(']')) scanner.fail('a closing bracket');
  return segment;
}

function readLabel(scanner: Scanner): Segment {
  const label = scanner.match(ROOT_NAME);
  return label ? { type: 'all', label } : { type: 'all' };
}

export function isIdentifier(text: string): boolean {
  return IDENTIFIER.test(text);
}

export function hasWildcard(path: Path): boolean {
  return path.some((segment) => segment.type === 'all');
}

export function formatPath(path: Path): string {
  return path.reduce(appendSegment, '');
}

export function appendSegment(path: string, segment: Segment): string {
  const dot = path && '.';
  switch (segment.type) {
    case 'all':
      return segment.label ? `${path}[*${segment.label}]` : `${path}${dot}*`;
    case 'node':
      return path ? `${path}[#${segment.id}]` : `#${segment.id}`;
    case 'key':
      return `${path}[${formatLiteral(segment.key)}]`;
    case 'name': {
      if (!path)
        return isIdentifier(segment.name) && !LITERAL_WORD.test(segment.name)
          ? segment.name
          : `[${quote(segment.name)}]`;
      NAME.lastIndex = 0;
      return `${path}.${NAME.exec(segment.name)?.[0] === segment.name ? segment.name : quote(segment.name)}`;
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
