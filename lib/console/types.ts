export interface Point {
  x: number;
  y: number;
  z?: number;
}

export interface ConsoleCommand {
  /** Gets the words after the command's name. What it returns is shown, and what it throws is reported. */
  run(...words: string[]): unknown;
  /** One line for `list` and `help`. */
  help?: string;
  example?: string;
}

export interface ConsoleOptions {
  /** The game's own commands, by name. */
  commands?: Readonly<Record<string, ConsoleCommand | ConsoleCommand['run']>>;
  /** What `call NAME` may call, besides the methods of the state. */
  functions?: Readonly<Record<string, (...args: never[]) => unknown>>;
  /** What `restart` calls. Default: resume from the oldest frame. */
  restart?: () => void;
  /** The paths of the collections that `destroy all` empties. */
  destroyAll?: readonly string[];
  /** Maps the pointer, in the pixels of the canvas under it, to the game's coordinates. */
  toWorld?: (screen: Point) => Point;
  /** Where saves, aliases and the history go: a folder in Node, a prefix of storage keys in a page. Default `tickback-saves`. */
  folder?: string;
}

export interface ConsoleResult {
  ok: boolean;
  text: string;
}

export interface Watched {
  path: string;
  text: string;
}

export interface GameConsole {
  /** Never throws. */
  run(line: string): ConsoleResult;
  /** Whole lines that `line` may become. */
  complete(line: string): string[];
  /** The lines run so far, oldest first, those of earlier runs of the game included. */
  readonly history: readonly string[];
  /** What is being watched, as it is now. */
  watches(): Watched[];
  /** Feeds `mouse.*`, for a game that does not mount the panel. */
  setPointer(x: number, y: number, down?: boolean): void;
  /** Feeds `keys.*` in the same way. `code` is a KeyboardEvent's, such as `KeyA` or `ArrowLeft`. */
  setKey(code: string, down: boolean): void;
  /** Removes its pins and watches, and the breakpoints that `break` set. Those set in the panel stay. */
  dispose(): void;
}
