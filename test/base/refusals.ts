import { TickbackError } from 'tickback';

/** Runs `action`, and returns the TickbackError with that code which it must throw. */
export function expectRefusal(action: () => unknown, code: string, words: string | RegExp = /./): TickbackError {
  let thrown;
  try {
    action();
  } catch (error) {
    thrown = error;
  }
  expect(thrown).toBeInstanceOf(TickbackError);
  expect(thrown.code).toBe(code);
  expect(thrown.message).toMatch(words);
  // One sentence for the cause and one for the remedy.
  expect(thrown.message).toMatch(/\. [A-Z].*\.$/s);
  return thrown;
}

/** Collects what `console.warn` is given, afresh for each test of the file. */
export function collectWarnings(): string[] {
  const warnings: string[] = [];
  beforeEach(() => {
    warnings.length = 0;
    jest.spyOn(console, 'warn').mockImplementation((message) => void warnings.push(message));
  });
  afterEach(() => jest.restoreAllMocks());
  return warnings;
}
