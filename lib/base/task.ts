/** Long work, as a generator that yields wherever it can be interrupted. `runSliced` spreads it over time. */
export type Task<T> = Generator<Pause, T>;
export type Pause = void | typeof NEW_TURN;

/** Yield this before work that cannot be interrupted, so that the work starts a fresh slice. */
export const NEW_TURN = Symbol.for('tickback.newTurn');

/** Tells a task from plain data. */
export function isTask(value: unknown): value is Task<unknown> {
  return typeof (value as Partial<Task<unknown>> | null | undefined)?.next === 'function';
}

/** Runs a task to its end, all at once. */
export function runSync<T>(steps: Task<T>): T {
  let step = steps.next();
  while (!step.done) step = steps.next();
  return step.value;
}

/** Gives undefined if the condition fails between two slices. */
export function* cancelUnless<T>(holds: () => boolean, task: Task<T>): Task<T | undefined> {
  try {
    for (let slice = task.next(); ; slice = task.next()) {
      if (slice.done) return slice.value;
      yield slice.value;
      if (!holds()) return undefined;
    }
  } finally {
    task.return(undefined as T);
  }
}

/** Runs each slice of a task inside `around`. */
export function* eachSlice<T>(task: Task<T>, around: <Slice>(run: () => Slice) => Slice): Task<T> {
  try {
    for (;;) {
      const slice = around(() => task.next());
      if (slice.done) return slice.value;
      yield slice.value;
    }
  } finally {
    task.return(undefined as T);
  }
}
