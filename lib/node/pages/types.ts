export interface PageReplayOptions {
  /** The game: its folder, an HTML file in that folder, or a URL. */
  page: string;
  /** False asks only for no error, for a game that has changed since the recording. Default true. */
  compare?: boolean;
  /** A PNG file to write, of the page as the run left it. */
  screenshot?: string;
  /** How many seconds the page may go without answering before it counts as hung. Default 30. */
  timeout?: number;
  onProgress?(frame: number, frames: number): void;
  /** Ends the run, which then rejects with the signal's reason. */
  signal?: AbortSignal;
}

export interface PageReplayResult {
  /** It reached the end of the log with no error and no divergence. */
  ok: boolean;
  /** How far it came. */
  frame: number;
  frames: number;
  /** The last frame whose drawing and text were compared with the recording. -1 if none was. */
  comparedUpTo: number;
  /** Uncaught errors and rejections, with stacks that name the source. A page that hung has one named `PageHung`. */
  errors: { frame: number; name: string; message: string; stack?: string }[];
  /** Where the run first left the recording. */
  divergence?: { frame: number; message: string };
  /** What differs from the tester's page, such as the build, an asset or the browser. */
  warnings: string[];
}
