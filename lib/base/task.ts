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

/** `flatMap`, with a step for each item. */
export function* flatMapSteps<T, U>(items: Iterable<T>, map: (item: T, index: number) => readonly U[]): Task<U[]> {
  const results: U[] = [];
  let index = 0;
  for (const item of items) {
    for (const result of map(item, index++)) results.push(result);
    yield;
  }
  return results;
}

export function flatSteps<T>(groups: Iterable<readonly T[]>): Task<T[]> {
  return flatMapSteps(groups, (group) => group);
}
