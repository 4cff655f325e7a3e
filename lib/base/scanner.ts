import { describe, TickbackError } from './errors.js';
import { explainSlip } from './slips.js';

const MAX_LENGTH = 65_536;
const SPACE = /\s*/y;
const QUOTED = /"(?:[^"\\]|\\[^])*"|'(?:[^'\\]|\\[^])*'/y;
const ESCAPE = /\\(?:(u[\da-fA-F]{4}|x[\da-fA-F]{2}|u\{(?:10|0?[\da-fA-F])?[\da-fA-F]{1,4}\})|([^]))/g;
const ESCAPED: Readonly<Record<string, string>> = { n: '\n', r: '\r', t: '\t', b: '\b', f: '\f' };
const BIGINT = /-?\d+n(?![\w$])/y;
const NUMBER = /-?(?:0x[\da-f]+|(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?)(?![\w$])/iy;
const WORD = /(?:true|false|null|undefined|NaN|-?Infinity)(?![\p{ID_Continue}$.[])/uy;
const WORDS: Readonly<Record<string, Literal>> = { true: true, false: false, null: null, undefined };

export type Literal = string | number | bigint | boolean | null | undefined;

/** A position in the text of a path or a condition. */
export class Scanner {
  at = 0;

  constructor(
    readonly text: string,
    private readonly subject: 'path' | 'condition' | 'expression',
  ) {
    if (typeof text !== 'string') this.refuse(`A ${subject} is a string, and this is ${describe(text)}.`);
    if (text.length > MAX_LENGTH) this.refuse(`This ${subject} is longer than ${MAX_LENGTH} characters.`);
  }

  /** Takes what a sticky pattern matches here. */
  match(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.at;
    const found = pattern.exec(this.text)?.[0];
    if (found !== undefined) this.at += found.length;
    return found;
  }

  take(text: string): boolean {
    const found = this.text.startsWith(text, this.at);
    if (found) this.at += text.length;
    return found;
  }

  skipSpace(): this {
    this.match(SPACE);
    return this;
  }

  quoted(): string | undefined {
    const unescape = (_: string, code: string | undefined, letter: string): string =>
      code ? String.fromCodePoint(parseInt(code.replace(/[ux{}]/g, ''), 16)) : (ESCAPED[letter] ?? letter);
    return this.match(QUOTED)?.slice(1, -1).replace(ESCAPE, unescape);
  }

  /** The value is wrapped, because `undefined` is a literal too. */
  literal(): { value: Literal } | undefined {
    const text = this.quoted();
    if (text !== undefined) return { value: text };
    const bigint = this.match(BIGINT);
    if (bigint) return { value: BigInt(bigint.slice(0, -1)) };
    const word = this.match(NUMBER) ?? this.match(WORD);
    if (!word) return undefined;
    if (Object.hasOwn(WORDS, word)) return { value: WORDS[word] };
    return { value: word.startsWith('-') ? -Number(word.slice(1)) : Number(word) };
  }

  end(expected: string): void {
    if (this.skipSpace().at < this.text.length) this.fail(expected);
  }

  fail(expected: string): never {
    const place = this.at < this.text.length ? `at character ${this.at + 1}` : 'at its end';
    const slip = explainSlip(this.text, this.at, this.subject === 'path');
    this.reject(`needs ${expected} ${place}`, slip);
  }

  /** Refuses the text for a fault, such as `compares three values`. The default remedy is an example. */
  reject(fault: string, remedy?: string): never {
    this.refuse(`The ${this.subject} ${describe(this.text)} ${fault}.`, remedy);
  }

  private refuse(cause: string, remedy?: string): never {
    const isPath = this.subject === 'path';
    const example = isPath ? 'game.npcs[0].hp or game.items["iron key"]' : 'game.player.hp <= 0';
    const path = isPath && typeof this.text === 'string' ? this.text : undefined;
    const message = `${cause} ${remedy ?? `Write it like ${example}.`}`;
    throw new TickbackError(isPath ? 'BAD_PATH' : 'BAD_CONDITION', message, { path });
  }
}
