import { TickbackError } from '../../base/errors.js';
import { PAGE_ROOT } from '../../base/page-root.js';
import type { ValueRef } from '../../recording/query/value-ref.js';
import { External } from '../../store/format.js';
import type { ExternalInfo } from '../../store/node-reader.js';
import { type Finding, type Findings, listOf } from './findings.js';

/** A user has to list every missing name, so more of them are shown than of the paths. */
const MAX_SUBJECTS = 24;

const RECORD_AGAIN = 'in the game that records too, and record again';

/** For each cause: what is wrong with its subject, and the remedy. */
const CAUSES = {
  root: ['the game has no root of this name', 'Track it before loading.'],
  rootType: [
    "does not fit the game's root",
    'Track an object of the same class under this name. A frozen root must hold the same values.',
  ],
  name: ['has no match in the game', 'Add that name to the names option of createRewind.'],
  class: ['has no match in the game', 'List the class in the names option of createRewind.'],
  function: [
    'has no match in the game',
    `List the function in the names option of createRewind. If it is a closure, keep its variables in fields ${RECORD_AGAIN}.`,
  ],
  symbol: ['has no match in the game', 'List the symbol in the names option of createRewind.'],
  nameless: [
    'has no match in the game, and no name to be found by',
    `List it in the names option of createRewind ${RECORD_AGAIN}. Names shorter than three letters count as minified.`,
  ],
  closure: [
    'has no match in the game, and a closure cannot be rebuilt',
    `Keep its variables in fields and use a function from the names option, or leave the key out with the root's ignore option. Do so ${RECORD_AGAIN}.`,
  ],
  getter: [
    'has no match in the game',
    `Define it in a class, or leave the key out with the root's ignore option. Do so ${RECORD_AGAIN}.`,
  ],
  asset: [
    'is kept by reference, and has no match in the game',
    `Create it at this path before loading. Or list it in the names option of createRewind ${RECORD_AGAIN}.`,
  ],
  page: [
    'was waiting for a timer or an event, or was its target, and has no match in this page',
    `Let the page reach the same point before loading. Or list it in the names option of attach ${RECORD_AGAIN}.`,
  ],
  private: [
    'has #private fields, so it cannot be rebuilt',
    'Create it at this path before loading, or make the fields public.',
  ],
} as const;

export type Mismatch = keyof typeof CAUSES;

/** `isFindable` says that the node's own name would identify it. */
export function mismatchOf({ type, name, givenName }: ExternalInfo, isFindable: boolean): Mismatch {
  if (givenName !== undefined) return 'name';
  if (type === External.Accessor) return 'getter';
  if (type === External.Function)
    return isFindable ? 'function' : name.length === 0 || name.length > 2 ? 'closure' : 'nameless';
  if (type !== External.Class && type !== External.Symbol) return 'asset';
  return !isFindable ? 'nameless' : type === External.Class ? 'class' : 'symbol';
}

/** What `attach` keeps for the browser lies under a root of tickback's own, which takes no options from the user. */
export function reviewMismatch(cause: Mismatch, ref: ValueRef): Mismatch {
  let top = ref;
  while (top.depth > 1) top = top.parent!;
  return top.entry?.key === PAGE_ROOT ? 'page' : cause;
}

/** `isComplete` is false if later frames were not checked. */
export function unmatchedError(findings: Findings<Mismatch>, isComplete: boolean): TickbackError {
  const lines = findings.byCause().map(([cause, group]) => `\n  ${lineOf(cause, group, isComplete)}`);
  const message = `The recording does not fit this game, and nothing was changed:${lines.join('')}`;
  return new TickbackError('UNMATCHED', message, { path: findings.located[0].path });
}

function lineOf(cause: Mismatch, [first, ...others]: Finding<Mismatch>[], isComplete: boolean): string {
  const [problem, remedy] = CAUSES[cause];
  // A path through tickback's own tables would mean nothing to the user.
  const hasPaths = cause !== 'page';
  const opening = `${hasPaths ? first.path : 'The page'}: ${`${first.subject} ${problem}`.trim()} (frame ${first.frame}).`;
  if (others.length === 0) return `${opening} ${remedy}`;
  const paths = others.map(({ path }) => path).filter((path) => hasPaths && path !== first.path);
  const subjects = others.map(({ subject }) => subject).filter((subject) => subject !== first.subject);
  const count = `${isComplete ? '' : 'At least '}${others.length + 1} in all`;
  const examples = paths.length > 0 ? `, also at ${listOf(paths)}` : '';
  return `${opening} ${count}${examples}${subjects.length > 0 ? ` (${listOf(subjects, MAX_SUBJECTS)})` : ''}. ${remedy}`;
}
