// Habits from other languages, locales and word processors, each with the advice that names it.
// A pattern is matched where the parser stopped, and may look behind.

type Slip = readonly [pattern: RegExp, advice: string];

const ANYWHERE: readonly Slip[] = [
  [/[“”„‘’‚«»`]/y, `Use straight quotes, " or ', in place of that character.`],
  [/"(?:[^"\\]|\\[^])*$|(?<![\p{L}\d])'(?:[^'\\]|\\[^])*$/uy, 'Close the quote that opens there.'],
  [/[−–—‐‑]/y, 'Use the plain minus sign, -, in place of that dash.'],
];

const IN_PATHS: readonly Slip[] = [
  [
    /(?<=\[\s*)[\p{L}_]|(?<=[\p{L}\d]\s*)[-\p{L}\d]/uy,
    'Put a key that is not a plain word in quotes, as in items["iron key"].',
  ],
];

const IN_NUMBERS: readonly Slip[] = [
  [/(?<=\d),\d|\d+,\d/y, 'Write decimals with a point and not a comma, as in 1.5, and thousands with no separator.'],
  [/(?<=\d)(?:['’]|(?<=\.\d{3})\.)\d{3}|(?<=\d\s)\d{3}\b|\d+_\d/y, 'Write a number with no separators, as in 10000.'],
];

const IN_EXPRESSIONS: readonly Slip[] = [
  [/[≤≥≠×÷]/y, 'Type <=, >=, !=, * or / in place of that sign.'],
  [/=[<>]/y, 'Write <= and >= with the = last.'],
  [/(?<=<)>/y, 'Write != for "not equal".'],
  [/=/y, 'Compare with ==.'],
  [/[&|]/y, 'Join conditions with and, or, && or ||.'],
  [
    /(?!and|or|is|not)(?:[aA][nN][dD]|[oO][rR]|[iI][sS])\s|(?<=\bN(?:OT|ot)\s+)/y,
    'Write and, or, not and is in lower case.',
  ],
  [/(?<=\[\s*)[\p{L}_]/uy, 'Put a key in quotes, as in items["gem"], or a * before a label, as in npcs[*n].'],
];

/** Advice for the likely cause of a syntax error at this position, if it is a common one. */
export function explainSlip(text: string, at: number, isPath: boolean): string | undefined {
  return adviceOf(isPath ? [...ANYWHERE, ...IN_PATHS] : [...IN_NUMBERS, ...ANYWHERE, ...IN_EXPRESSIONS], text, at);
}

/** The same for a word that should have been a number. */
export function explainNumber(word: string): string | undefined {
  return adviceOf([...IN_NUMBERS, ...ANYWHERE], word.replace(/^[-+]/, ''), 0);
}

function adviceOf(slips: readonly Slip[], text: string, at: number): string | undefined {
  return slips.find(([pattern]) => {
    pattern.lastIndex = at;
    return pattern.test(text);
  })?.[1];
}
