import { distinctUntilChanged, map, Observable, Subject, takeUntil } from 'rxjs';
import { TickbackError } from '../base/errors.js';
import { realNow } from '../base/host.js';
import { nextTask, repeat, runSliced, SLICE_MS } from '../base/scheduler.js';
import { eachSlice, isTask, type Task } from '../base/task.js';
import { clientOf, type Handlers, type Inspector, type MethodName } from './inspector.js';
import { METHODS } from './methods.js';
import type { Status } from './types.js';

export interface Pace {
  /** How often the status is polled, in milliseconds. Default 33. */
  statusMs?: number;
  /** How often it is polled while a game only runs on. Default: `statusMs`. */
  liveStatusMs?: () => number;
  /** How long a query runs before the game gets a turn. Default 6. */
  sliceMs?: number;
  /** Resolves when a query may go on. Default: in a later task. */
  nextTurn?: () => Promise<void>;
  /** Each slice of a query runs inside this. */
  around?: <T>(slice: () => T) => T;
}

export interface Local {
  handlers: Handlers;
  status(): Status;
  /** Whether a game is running, so that the status changes all the time. */
  isLive?(): boolean;
  /** Why a method that has no handler is refused. */
  refusal: string;
  /** Called when the last listener leaves. */
  release(): void;
  dispose?(): void;
}

/** An inspector over code in this process. Its status is polled, so that it adds nothing to a tick. */
export function localInspector(local: Local, pace: Pace): Inspector {
  const { statusMs = 33, liveStatusMs, sliceMs = SLICE_MS, nextTurn, around } = pace;
  const changed = new Subject<void>();
  const disposed = new Subject<void>();
  let isDisposed = false;

  const polls = new Observable<void>((subscriber) => {
    let pollsToSkip = 0;
    function poll(): void {
      pollsToSkip = liveStatusMs && local.isLive?.() ? liveStatusMs() / statusMs - 1 : 0;
      subscriber.next();
    }
    const subscription = changed.subscribe(poll);
    subscription.add(repeat(() => (pollsToSkip-- <= 0 || !local.isLive?.()) && poll(), statusMs));
    subscription.add(() => changed.observed || local.release());
    subscriber.next();
    if (isDisposed) subscriber.complete();
    return subscription;
  });

  function* start(name: MethodName, args: object): Task<unknown> {
    const handler = local.handlers[name] as ((args: object) => unknown) | undefined;
    if (!handler) throw new TickbackError('READ_ONLY', local.refusal);
    const outcome = handler(args);
    return (isTask(outcome) ? yield* outcome : outcome) ?? null;
  }

  async function call(name: MethodName, args: object, signal?: AbortSignal): Promise<unknown> {
    const startedAt = realNow();
    try {
      const task = around ? eachSlice(start(name, args), around) : start(name, args);
      return await runSliced(task, sliceMs, () => isDisposed || signal?.aborted === true, nextTurn);
    } finally {
      if (METHODS[name].kind !== 'query') {
        // A restore cannot be sliced. After a slow one, the page draws the result in a later task, so as not to add to the wait.
        if (!nextTurn && realNow() - startedAt > sliceMs * 2) await nextTask();
        changed.next();
      }
    }
  }

  return {
    ...clientOf(METHODS, call),
    status$: polls.pipe(
      map(() => local.status()),
      distinctUntilChanged(Object.is, (status) => JSON.stringify(status)),
      takeUntil(disposed),
    ),
    dispose(): void {
      isDisposed = true;
      disposed.next();
      local.release();
      local.dispose?.();
    },
  };
}
