import { TickbackError } from 'tickback';

/** Whether each dotted path leads to a value of that `typeof`, other than null. */
export function has(value: unknown, type: string, ...paths: string[]): boolean {
  return paths.every((path) => {
    const found = path.split('.').reduce((owner, key) => (owner as Record<string, unknown> | undefined)?.[key], value);
    return found !== null && typeof found === type;
  });
}

/** For an argument that is not what the adapter takes. */
export function wrongArgument(adapter: string, expected: string): TickbackError {
  return new TickbackError('BAD_ARGUMENT', `${adapter} cannot track what it was given. Pass ${expected}.`);
}

/** For a world that the adapter's own import of the engine did not make. */
export function anotherCopy(adapter: string, library: string): TickbackError {
  const message = `This world was made by another copy of ${library} than the one that ${adapter} imports. Pass the game's copy as the fourth argument.`;
  return new TickbackError('BAD_ARGUMENT', message);
}
