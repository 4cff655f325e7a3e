import { adviseRewriting } from '../base/rewritten.js';
import { printable } from '../recording/text/printable.js';
import type { Cause, Finding } from './causes.js';

/** State that is not rewound, or that a replay could not compare. */
export interface BlindSpot {
  /** For programs: `private`, `closure`, `promise` and so on. */
  cause: string;
  /** What it is, some examples, and the remedy. */
  message: string;
  /** How many objects or functions have it. */
  count: number;
  /** A few of them. A variable that no root leads to is given by its name. */
  paths: string[];
}

const MAX_EXAMPLES = 4;

/** One for each cause. */
export function blindSpotsOf(findings: Iterable<Finding>): BlindSpot[] {
  const groups = new Map<Cause, Finding[]>();
  for (const finding of findings) groups.set(finding.cause, [...(groups.get(finding.cause) ?? []), finding]);
  return [...groups].map(([{ code, what, remedy, isInCode }, group]) => {
    const count = group.reduce((sum, finding) => sum + finding.count, 0);
    const examples = group.slice(0, MAX_EXAMPLES).map(exampleOf);
    if (group.length > MAX_EXAMPLES) examples.push(`and ${group.length - MAX_EXAMPLES} more`);
    const paths = new Set(group.flatMap(({ subject, paths }) => (paths.length > 0 ? paths : [subject])));
    const message = `${what} (${count}): ${examples.join('; ')}. ${remedy}${isInCode ? ` ${adviseRewriting()}` : ''}`;
    return { cause: code, message, count, paths: [...paths].slice(0, MAX_EXAMPLES) };
  });
}

/** For a warning. */
export function linesOf(findings: readonly Finding[]): string[] {
  return blindSpotsOf(findings).map(({ message }) => `- ${printable(message)}`);
}

function exampleOf({ subject, count, paths }: Finding): string {
  if (paths.length === 0 || subject === paths.join(', ')) return subject;
  return `${subject} at ${paths.join(', ')}${count > paths.length ? ` and ${count - paths.length} more` : ''}`;
}
