import { type BehaviorSubject, from, type Observable, type ObservableInput, Subject } from 'rxjs';
import type { BindOptions, Rewind } from 'tickback';
import { has, wrongArgument } from './shared/checks.js';
import { isRecording } from './shared/versions.js';
import { RestoreGuard } from './stores/restore-guard.js';

/**
 * Records a BehaviorSubject's value as a root. A restore emits the value of that frame. Returns a function that untracks it.
 *
 * @param options Those of `bind`. Pass `immutable: true` if each value is a new object.
 */
export function trackSubject<T>(
  rewind: Rewind,
  name: string,
  subject: Pick<BehaviorSubject<T>, 'getValue' | 'next'>,
  options?: BindOptions,
): () => void {
  if (!isRecording(rewind)) return (): void => {};
  if (!has(subject, 'function', 'getValue', 'next')) throw wrongArgument('trackSubject', 'a BehaviorSubject');
  let value = subject.getValue();

  function sample(): T {
    try {
      value = subject.getValue();
    } catch {
      // A subject that has failed throws its error at every read. It keeps its last value, and recording goes on.
    }
    return value;
  }

  const guard = new RestoreGuard(rewind);
  rewind.bind(name, sample, (restored) => guard.run(() => subject.next((value = restored))), options);
  return guard.watch(() => rewind.untrack(name));
}

/**
 * Records an observable as an input. The result emits the source's values at the start of the next looped update, and a
 * replay emits them again on the same ticks. It never ends, since a subscriber that was let go could not be rewound.
 */
export function recordObservable<T>(rewind: Rewind, name: string, source: ObservableInput<T>): Observable<T> {
  const values = observableOf(source);
  const delivered = new Subject<T>();
  const waiting: T[] = [];
  const take = rewind.input(name, () => waiting.splice(0));
  // The updates before this frame ran without the input, so a replay of them has nothing to ask for.
  let since = rewind.frame;

  values.subscribe((value) => {
    // What a re-run causes is in the log already.
    if (!rewind.replaying) waiting.push(value);
  });
  rewind.beforeUpdate(() => {
    if (!rewind.replaying) since = Math.min(since, rewind.frame);
    if (rewind.frame >= since) for (const value of take()) delivered.next(value);
  });
  return delivered.asObservable();
}

function observableOf<T>(source: ObservableInput<T>): Observable<T> {
  try {
    return from(source);
  } catch {
    throw wrongArgument('recordObservable', 'an observable, a promise or an iterable');
  }
}
