// What tickback's servers and a page that they serve say to each other. A server puts two scripts first in the page: one
// that sets `globalThis[LAUNCH]`, and then dist/tickback.global.js, which sets `globalThis[CONTROL]`.

export const LAUNCH: unique symbol = Symbol.for('tickback.launch');
export const CONTROL: unique symbol = Symbol.for('tickback.control');
/** A script cannot hook `import(x)`, so it is rewritten as `(globalThis[IMPORT] ?? ((load) => load()))(() => import(x))`. */
export const IMPORT: unique symbol = Symbol.for('tickback.import');

/** The name of a Server-Timing metric. Its description is the size of a file before it was rewritten. */
export const ORIGINAL_SIZE = 'tickback-size';

export interface Launch {
  /**
   * `develop` records the page and shows the panel. `view` does so too, but first runs `file` up to its crash. `test`
   * only runs `file`, as fast as it can.
   */
  readonly mode: 'develop' | 'view' | 'test';
  /** A `.tickback` file with a page's log, in base64. */
  readonly file?: string;
  /** False goes on where the run leaves the recording. Default true. */
  readonly compare?: boolean;
  /** For a test: which pictures must be true. Default `last`. */
  readonly pictures?: 'none' | 'last' | 'all';
}

export interface Control {
  /** Loads the page again, and comes back to the frame that is shown. Call it when a source file has changed. */
  reload(): void;
  /** The run of a log that began when the page loaded, if there is one. */
  status(): RerunStatus | undefined;
  /** The text of the log that this page has kept. A run on a log is logged anew, as it really went. */
  log(): string;
}

export interface RerunStatus {
  /** How far the run has come. */
  readonly frame: number;
  readonly frames: number;
  /** Counts up as long as the run is alive, also while it waits for an asset. It gives up waiting by itself. */
  readonly heartbeat: number;
  /** Set when the run has ended. The page then stands still. */
  readonly result: RerunResult | undefined;
}

export interface RerunResult {
  /** It reached the end of the log with no error, no divergence and no refusal. */
  readonly ok: boolean;
  readonly frame: number;
  readonly frames: number;
  /** The last frame whose drawing and text were compared with the recording. -1 if none was. */
  readonly comparedUpTo: number;
  /** Uncaught errors and rejections, each message once. */
  readonly errors: readonly PageError[];
  /** Where the run first left the recording. */
  readonly divergence: { readonly frame: number; readonly message: string } | undefined;
  /** Why the log cannot run on this page. The message has the remedy. */
  readonly refusal: { readonly code: RefusalCode; readonly message: string } | undefined;
  /** What differs from the tester's page: the build, an asset, the browser, the pixel ratio. Also a log that is cut short. */
  readonly warnings: readonly string[];
  /** For each frame named here that a timeline numbers otherwise than the log does, the log's number. */
  readonly loggedFrames?: Readonly<Record<number, number>>;
  /** The game has read pixels that were left out, so the test says nothing. Run it again with all pictures. */
  readonly needsPictures?: true;
}

export type RefusalCode = 'BAD_LOG' | 'NO_RECORDER' | 'OTHER_GAME' | 'MISSING_ASSET' | 'STALLED';

export interface PageError {
  readonly frame: number;
  readonly name: string;
  readonly message: string;
  readonly stack: string | undefined;
}
