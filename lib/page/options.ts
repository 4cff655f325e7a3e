import { type RewindOptions, TickbackError, type TrackOptions } from 'tickback';

export interface AttachOptions
  extends Omit<RewindOptions, 'patchGlobals' | 'outsideWrites'>, Pick<TrackOptions, 'ignore' | 'opaque'> {
  /** Also records the page's own global variables, each as a root. Default false. */
  globals?: boolean;
  /** Draws the game's state as it is, and changes nothing. It runs after each restore. */
  draw?: () => void;
  /** Memory for stored pictures of the canvases; 0 stores none. Default 64 MiB, or 0 with `draw`. */
  maxPictureBytes?: number;
  /** False mounts no panel. Default true. */
  panel?: boolean;
}

type Rule = [test: (value: unknown) => boolean, expected: string];

const A_BOOLEAN: Rule = [(value) => typeof value === 'boolean', 'true or false'];
const A_FUNCTION: Rule = [(value) => typeof value === 'function', 'a function'];
const NOT_GIVEN: Rule = [() => false, "left out, since attach itself looks after the page's time and input"];
/** The rewind checks the others. */
const RULES: Record<string, Rule> = {
  globals: A_BOOLEAN,
  draw: A_FUNCTION,
  maxPictureBytes: [(value) => typeof value === 'number' && value >= 0, 'a number of bytes'],
  panel: A_BOOLEAN,
  ignore: [(value) => Array.isArray(value) || typeof value === 'function', 'a list of keys or a function'],
  opaque: A_FUNCTION,
  patchGlobals: NOT_GIVEN,
  outsideWrites: NOT_GIVEN,
};

export function checkArguments(roots: unknown, options: unknown): void {
  if (!isPlain(roots)) refuse('attach() takes its roots by name, as in attach({ game }).');
  if (!isPlain(options)) refuse('The options of attach() must be an object, as in attach({ game }, { draw }).');
  for (const [name, [test, expected]] of Object.entries(RULES)) {
    if (options[name] !== undefined && !test(options[name]))
      refuse(`The option ${name} of attach() must be ${expected}.`);
  }
  const misplaced = ['globals', 'draw', 'panel'].find((name) => RULES[name][0](roots[name]));
  if (misplaced)
    refuse(`${misplaced} is an option, and options come after the roots: attach({}, { ${misplaced}: … }).`);
}

function isPlain(value: unknown): value is Record<string, unknown> {
  return (
    typeof value === 'object' &&
    value !== null &&
    [Object.prototype, null].includes(Object.getPrototypeOf(value) as null)
  );
}

function refuse(message: string): never {
  throw new TickbackError('BAD_ARGUMENT', message);
}
