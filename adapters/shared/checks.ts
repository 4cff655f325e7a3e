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
  return new TickbackError('BAD_ARGUMENT', `${adapter} was given something else than ${expected}. Pass that.`);
}

/** For an engine whose private parts are not where the adapter looks for them. */
export function unsupportedVersion(adapter: string, missing: string, tested: string): TickbackError {
  const message = `${adapter} relies on ${missing}, which this version of the engine lacks. Use a tested version: ${tested}.`;
  return new TickbackError('UNSUPPORTED_ENGINE', message);
}
