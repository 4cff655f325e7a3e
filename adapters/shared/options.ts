import { type BindOptions, TickbackError, type TrackOptions } from 'tickback';

/** The options of a root that a game may give an adapter. They add to the adapter's own. */
export type RootOptions = Omit<TrackOptions, 'trackedOnly'>;

type Callback = (...args: unknown[]) => unknown;

/** How an engine's state is read is up to its adapter. */
const ADAPTERS_OWN = ['trackedOnly', 'copy', 'immutable'];
const CALLBACKS = ['ignore', 'opaque', 'claims', 'harmless', 'afterRestore'];

/**
 * Adds the game's options to the adapter's own. A test such as `ignore` holds if either side's does, and the game's
 * `afterRestore` runs second. An unknown option is passed on, for `track` or `bind` to refuse.
 */
export function mergeOptions<Own extends TrackOptions | BindOptions>(
  adapter: string,
  own: Own,
  given: RootOptions = {},
): Own & RootOptions {
  if (!isRecord(given))
    throw new TickbackError(
      'BAD_OPTION',
      `The options of ${adapter} must be an object, such as { ignore: ['cache'] }.`,
    );
  const merged: Record<string, unknown> = { ...(own as object) };
  for (const [name, value] of Object.entries(given)) {
    if (value === undefined) continue;
    if (ADAPTERS_OWN.includes(name))
      throw new TickbackError('BAD_OPTION', `${adapter} has no option "${name}". Leave it out.`);
    if (CALLBACKS.includes(name) && !isCallback(name === 'ignore' ? asTest(value) : value)) {
      const expected = name === 'ignore' ? 'a list of keys or a function' : 'a function';
      throw new TickbackError('BAD_OPTION', `The option ${name} of ${adapter} must be ${expected}.`);
    }
    merged[name] = name === 'ignore' ? mergeIgnores(merged[name], value) : merge(name, merged[name], value);
  }
  return merged as Own & RootOptions;
}

function merge(name: string, own: unknown, given: unknown): unknown {
  if (isRecord(own) && isRecord(given)) return { ...own, ...given };
  if (!isCallback(own) || !isCallback(given)) return given;
  if (name === 'afterRestore') return (objects: unknown): void => [own, given].forEach((hook) => hook(objects));
  return (value: unknown, key: unknown): unknown => own(value, key) || given(value, key);
}

function mergeIgnores(own: unknown, given: unknown): unknown {
  return merge('ignore', asTest(own), asTest(given));
}

/** Turns a list of keys into the function that means the same. */
function asTest(ignore: unknown): unknown {
  if (!Array.isArray(ignore) || !ignore.every((key) => ['string', 'number', 'symbol'].includes(typeof key)))
    return ignore;
  const keys = new Set(ignore.map((key: PropertyKey) => (typeof key === 'number' ? String(key) : key)));
  return (_: object, key: string | symbol): boolean => keys.has(key);
}

function isRecord(value: unknown): value is object {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function isCallback(value: unknown): value is Callback {
  return typeof value === 'function';
}
