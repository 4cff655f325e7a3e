/** Work that yields wherever it may be put aside. */
export type Steps<T> = Generator<Pause, T>;
export type Pause = void | typeof NEW_TURN;

/** Yielded before a long step, which then shares its turn with no earlier ones. */
export const NEW_TURN = Symbol();

/** Runs it to the end, all at once. */
export function drain<T>(steps: Steps<T>): T {
  let step = steps.next();
  while (!step.done) step = steps.next();
  return step.value;
}
