/** Work that yields wherever it may be put aside. */
export type Task<T> = Generator<Pause, T>;
export type Pause = void | typeof NEW_TURN;

/** Yielded before a long step, which then shares its turn with no earlier ones. */
export const NEW_TURN = Symbol();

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
