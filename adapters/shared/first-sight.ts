import type { Rewind } from 'tickback';
import type { Fields } from './caches.js';

const allAnswers: WeakMap<object, unknown>[] = [];

/** Asks once for each object and keeps the answer, since a key cannot be recorded in some frames only. */
export function atFirstSight<Answer>(ask: (owner: Fields) => Answer): (owner: Fields) => Answer {
  const answers = new WeakMap<object, Answer>();
  allAnswers.push(answers);
  return (owner): Answer => {
    if (!answers.has(owner)) answers.set(owner, ask(owner));
    return answers.get(owner)!;
  };
}

/** Tickback looks at a root as soon as it is tracked, but the game may go on setting it up until the first frame. */
export function forgetIfUnrecorded(rewind: Rewind, value: object): void {
  if (rewind.frame < 0) for (const answers of allAnswers) answers.delete(value);
}
