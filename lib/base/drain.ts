/** Work that yields wherever it may be put aside. */
export type Steps<T> = Generator<void, T>;

/** Runs it to the end, all at once. */
export function drain<T>(steps: Steps<T>): T {
  let step = steps.next();
  while (!step.done) step = steps.next();
  return step.value;
}
