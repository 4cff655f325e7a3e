import { describe, TickbackError } from '../base/errors.js';
import { type Path, readPath } from '../base/path.js';
import { Scanner } from '../base/scanner.js';
import { explainNumber } from '../base/slips.js';

export const MAX_LINE_LENGTH = 10_000;
export const OPERATORS = ['+=', '-=', '*=', '/=', '%=', '&=', '|=', '^=', '<<=', '>>=', '&^='];
export const ASSIGNMENT = /(?:&\^|<<|>>|[-+*/%&|^])?=(?!=)/y;

/** A single quote after a letter is an apostrophe. */
const QUOTED = /("(?:[^"\\]|\\[^])*"|[“„”][^“”"]*[“”"]|(?<![\p{L}\d])(?:'(?:[^'\\]|\\[^])*'|[‘’][^‘’']*[‘’']))/u;
const SPACED_DOT = /(?<=[\p{L}\d_$\]*])(?: ?\. (?=[\p{L}\d_$*]|-\d)| \.(?=[\p{L}_$*]))/gu;
const SPACED_BRACKET = /(?<=[\p{L}\d_$\]]) (?=\[[^\]]*\] ?(?:\.|[-+*/]?=))/gu;

export function refuse(message: string): never {
  throw new TickbackError('BAD_COMMAND', message);
}

/** Changes the parts of a text that are not in quotes. */
export function outsideQuotes(text: string, change: (part: string) => string): string {
  return text
    .split(QUOTED)
    .map((part, index) => (index % 2 === 0 ? change(part) : part))
    .join('');
}

/** A line without the spaces around it, and without a closing semicolon. */
export function trimLine(line: string): string {
  let text = line.trim();
  while (text.endsWith(';')) text = text.slice(0, -1).trimEnd();
  return text;
}

/** Forgives what a word processor or a habit adds: curly quotes and extra spaces. `Args.asTyped` undoes it. */
export function tidy(line: string): string {
  return straighten(
    outsideQuotes(line, (part) => part.replace(/\s+/g, ' ').replace(SPACED_DOT, '.').replace(SPACED_BRACKET, '')),
  );
}

/** Makes each pair of curly quotes straight. */
export function straighten(text: string): string {
  const straight = (part: string): string => {
    const quote = /^[“„”]/.test(part) ? '"' : /^[‘’]/.test(part) ? "'" : undefined;
    return quote ? quote + part.slice(1, -1) + quote : part;
  };
  return text
    .split(QUOTED)
    .map((part, index) => (index % 2 === 0 ? part : straight(part)))
    .join('');
}

/** Splits at the spaces and commas that are outside quotes and brackets. */
export function splitWords(text: string, separators = ' ,'): string[] {
  const words = [''];
  let depth = 0;
  text.split(QUOTED).forEach((part, index) => {
    if (index % 2 === 1) return void (words[words.length - 1] += part);
    for (const character of part) {
      depth += '([{'.includes(character) ? 1 : ')]}'.includes(character) ? -1 : 0;
      if (depth <= 0 && separators.includes(character)) words.push('');
      else words[words.length - 1] += character;
    }
  });
  return words.map((word) => word.trim()).filter(Boolean);
}

export function unquote(word: string): string {
  const scanner = new Scanner(word, 'expression');
  const text = scanner.quoted();
  return text !== undefined && scanner.at === word.length ? text : word;
}

/** The rest of a line, read from left to right. What is missing is refused with the command's usage. */
export class Args {
  private readonly scanner: Scanner;

  /** @param line The whole line before it was tidied. */
  constructor(
    text: string,
    private readonly usage: string,
    private readonly line = text,
  ) {
    this.scanner = new Scanner(text, 'path');
  }

  get isOver(): boolean {
    return this.scanner.skipSpace().at === this.scanner.text.length;
  }

  match(pattern: RegExp): string | undefined {
    return this.scanner.skipSpace().match(pattern);
  }

  path(): Path {
    return readPath(this.scanner.skipSpace()) ?? this.lacks('a path');
  }

  paths(): Path[] {
    const paths = [this.path()];
    while (!this.isOver) {
      this.match(/,/y);
      paths.push(this.path());
    }
    return paths;
  }

  /** The frame of a `PATH@120`. */
  frame(): number | undefined {
    return this.match(/@/y) === undefined ? undefined : this.number('a frame number after the @');
  }

  number(what: string): number {
    return Number(this.match(/[-+]?(?:\d+\.?\d*|\.\d+)(?=\s|$)/y) ?? this.lacks(what));
  }

  /** All that is left. With `what`, there must be something. */
  rest(what?: string): string {
    return this.match(/[^]+/y) ?? (what ? this.lacks(what) : '');
  }

  /** The end of the line as it was typed. Tidying adds and removes only spaces, so the other characters can be counted. */
  asTyped(end: string): string {
    let start = this.line.length;
    for (let left = end.replace(/\s/g, '').length; left > 0 && start > 0;) if (/\S/.test(this.line[--start])) left--;
    return this.line.slice(start);
  }

  end(): void {
    if (!this.isOver) refuse(`${describe(this.rest())} is one thing too many. ${this.usage}`);
  }

  lacks(what: string): never {
    const found = this.rest();
    return refuse(`This needs ${what}${found && `, not ${describe(found)}`}. ${explainNumber(found) ?? this.usage}`);
  }
}
