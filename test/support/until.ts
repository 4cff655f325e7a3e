// Taken from the module, so that a test's fake timers leave it alone.
import { setTimeout as sleep } from 'node:timers/promises';

/** Only a test that fails waits this long. */
export const PATIENCE_MS = 120_000;

/** Asks again and again until the answer is truthy. */
export async function until(condition: () => unknown, description = String(condition)): Promise<void> {
  for (const end = performance.now() + PATIENCE_MS; !(await condition()); await sleep(10))
    if (performance.now() > end) throw new Error(`It never came true: ${description}`);
}
