/** The keys of one object, as text. */
export type Form = readonly string[];

export interface SiteSetup {
  /** Of the first object that was found there. */
  readonly className: string;
  /** Each different list of keys that was found there. */
  readonly forms: readonly Form[];
}

/**
 * What a game's objects were like before anyone played, by site. A site is a path with `*` for the members of a
 * collection, such as `game.orcs.*`.
 */
export type Setup = ReadonlyMap<string, SiteSetup>;

/** The JavaScript engine that made the frames from `from` on. It has no name where that is not known. */
export interface EngineSpan {
  readonly from: number;
  readonly name?: string;
}

/** What a history knows of the game that made it. It outlives the eviction of frames. */
export interface Origin {
  /** In order. There are several after a game has loaded a file and played on. */
  readonly engines: readonly EngineSpan[];
  readonly setup: Setup;
  /** Nodes with this id or a higher one were made by play: they came after the newest root's first frame. */
  readonly firstPlayedId: number;
}

/** An origin's parts are replaced and never changed, so comparing them by identity is enough. */
export function isSameOrigin(a: Origin, b: Origin | undefined): boolean {
  return a.engines === b?.engines && a.setup === b.setup && a.firstPlayedId === b.firstPlayedId;
}

export function engineAt(origin: Origin | undefined, frame: number): string | undefined {
  return origin?.engines.filter(({ from }) => from <= frame).at(-1)?.name;
}

/** The names of the engines that made a range of frames. */
export function enginesIn(origin: Origin | undefined, first: number, last: number): string[] {
  const later = origin?.engines.filter(({ from }) => from > first && from <= last) ?? [];
  const names = [engineAt(origin, first), ...later.map(({ name }) => name)];
  return [...new Set(names.filter((name) => name !== undefined))];
}
