import type { Container, Contents } from './containers.js';

/** One type of observable, such as Vue's `shallowRef`, and how to read, write and make one. */
export interface ObservableType extends Container {
  /** Stored in files, so it must not change. */
  readonly name: string;
  /** Makes an empty one, for an object of a loaded file or of an edit. */
  create(recorded: Recorded): object;
  /** The object under a proxy, which the game may hold too. */
  targetOf?(observable: object): object | undefined;
  /** Runs after each restore, for views that depend on more than the observable's own contents. */
  refresh?(observable: object): void;
}

/** What a frame says of an observable. */
export interface Recorded {
  readonly prototype: object | null;
  readonly roles: Contents['roles'];
  /** The live value that it holds, if it is a box. */
  content(): unknown;
}

/** Takes the function that the library called, where a stack trace is to be cut. */
export type Heard = (listener: () => void) => void;

/** What differs between Vue, valtio and MobX. */
export interface Library {
  readonly adapter: string;
  /** What the adapter takes, for an error. */
  readonly expected: string;
  readonly types: readonly ObservableType[];
  /** Undefined for an object that is no observable of this library. */
  typeOf(value: object): ObservableType | undefined;
  /** The types that an object from an edit may get. The first that has its form is taken. */
  readonly defaultTypes: readonly ObservableType[];
  /** A computed value, say. It is kept by reference, and the library keeps it up to date. */
  isDerived(value: object): boolean;
  /** A root's `harmless`, for the library's own code on the game's classes. */
  readonly isHarmless?: (value: object) => boolean;
  /** Keeps the library from making an observable of a plain object. */
  keepPlain?(value: object): void;
  /** Runs reads that no view must come to depend on. */
  untracked(read: () => void): void;
  /** Runs writes, and tells the subscribers afterwards where the library can. `write` does not throw. */
  batch(write: () => void): void;
  /** Calls `heard` from inside each write that may change what `read` returns. Returns a function that stops it. */
  listen(observable: object, read: () => void, heard: Heard): () => void;
}
