import { errorNote } from '../base/errors.js';
import { ANY_NAN } from '../recording/query/condition.js';
import { UPDATE_CALLER } from '../rewind/internals.js';

/** The name of the error that a recording has for an update that did not return. */
export const HANG = 'UpdateHangs';

export interface Failure {
  readonly kind: 'throw' | 'nan' | 'condition' | 'hang';
  /** What happens, in a sentence. */
  readonly message: string;
  /** For a throw. */
  readonly stack?: string;
  /** For a NaN or a condition: a condition that holds in the last frame. */
  readonly condition?: string;
}

export const HANG_FAILURE: Failure = { kind: 'hang', message: 'The update does not return' };

export function throwFailure(error: unknown): Failure {
  const { name, message, stack } = errorNote(error);
  // The calls from tickback's own down say nothing about the game.
  const own = stack?.replace(new RegExp(`\\n.*${UPDATE_CALLER}[^]*`), '');
  return { kind: 'throw', message: `The update throws ${name}: ${message}`, stack: own };
}

export function nanFailure(path: string): Failure {
  return { kind: 'nan', message: `${path} becomes NaN`, condition: `${path} is NaN` };
}

export function conditionFailure(condition: string): Failure {
  return { kind: 'condition', message: `${condition} holds`, condition };
}

/** Whether it is what a search `until` that condition was for. */
export function isGoal({ kind }: Failure, until: string | undefined): boolean {
  return until !== undefined && kind === (ANY_NAN.test(until) ? 'nan' : 'condition');
}

/** Two failures are the same if their keys are. Two throws are if they come from one place and differ only in numbers. */
export function keyOf({ kind, message, stack }: Failure): string {
  if (kind !== 'throw') return message;
  const place = /^.*:\d+:\d+\)?$/m.exec(stack ?? '')?.[0] ?? '';
  return `${message.replace(/-?\d[\d.]*(?:e[+-]?\d+)?/g, '0')}\n${place}`;
}
