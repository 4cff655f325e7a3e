import type { RootOptions } from './options.js';

/** The last arguments of an adapter: a root's options, with or without the game's own copy of the engine before them. */
export type LibraryAndOptions<Library> =
  [options?: RootOptions] | [library: Library | undefined, options?: RootOptions];

/** Tells the two apart by `member`, which the library has and no option is named. */
export function splitArguments<Library>(
  [first, ...rest]: LibraryAndOptions<Library>,
  member: keyof Library,
  imported: Library,
): [library: Library, options: RootOptions | undefined] {
  const hasLibrary = rest.length > 0 || member in Object(first);
  return hasLibrary ? [(first as Library | undefined) ?? imported, rest[0]] : [imported, first as RootOptions];
}
