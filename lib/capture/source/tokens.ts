import jsTokens from 'js-tokens';

export interface Token {
  readonly text: string;
  /** An identifier or a keyword. */
  readonly isWord: boolean;
  readonly startsLine: boolean;
  /** The index of the innermost bracket that is open here, or -1. For a closing bracket, that of the one which it closes. */
  readonly opener: number;
  /** For an opening bracket, the index of the one that closes it. */
  closer: number;
}

const OPENING = new Set(['(', '[', '{']);
const CLOSING = new Set([')', ']', '}']);

/** The tokens of JavaScript source, without white space and comments, and with its brackets paired. */
export function tokensOf(source: string): Token[] {
  const tokens: Token[] = [];
  const open: number[] = [];
  let startsLine = false;
  for (const { type, value: text } of jsTokens(source)) {
    startsLine ||= type === 'LineTerminatorSequence';
    if (type === 'WhiteSpace' || type === 'LineTerminatorSequence' || type.endsWith('Comment')) continue;
    const opener = open.at(-1) ?? -1;
    if (CLOSING.has(text) && opener >= 0) tokens[open.pop()!].closer = tokens.length;
    else if (OPENING.has(text)) open.push(tokens.length);
    tokens.push({ text, isWord: type === 'IdentifierName', startsLine, opener, closer: tokens.length });
    startsLine = false;
  }
  return tokens;
}
