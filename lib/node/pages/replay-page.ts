import { A_BOOLEAN, A_FUNCTION, A_STRING, checkArgument, checkOptions, type Rule } from '../../base/check.js';
import { readRecordingFile } from '../read-file.js';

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

const A_FILE: Rule = [(value) => typeof value === 'string' || ArrayBuffer.isView(value), "a path, or the file's bytes"];
const RULES: Record<keyof PageReplayOptions, Rule> = {
  page: [A_STRING[0], "the game's folder or URL"],
  compare: A_BOOLEAN,
  screenshot: [(value) => typeof value === 'string' && /\.png$/i.test(value), 'a path that ends in .png'],
  timeout: [(value) => typeof value === 'number' && value > 0, 'a number of seconds above 0'],
  onProgress: A_FUNCTION,
  signal: [(value) => typeof (value as AbortSignal | null)?.throwIfAborted === 'function', 'an AbortSignal'],
};

/**
 * Runs a page's recording from the start, in the machine's own Chrome, Chromium or Edge.
 * It rejects if the file cannot be run on that page at all.
 * @param file A path, or the file's bytes.
 */
export async function replayPage(file: string | Uint8Array, options: PageReplayOptions): Promise<PageReplayResult> {
  checkArgument('The file of replayPage', file, A_FILE);
  checkOptions('replayPage', options, RULES);
  checkArgument('The option page of replayPage', options?.page, RULES.page, 'BAD_OPTION');
  // Loaded on demand, since most programs that import `tickback/node` replay no page.
  const { PageRunner } = await import('./runner.js');
  const runner = new PageRunner();
  try {
    return await runner.run(typeof file === 'string' ? readRecordingFile(file) : file, options);
  } finally {
    await runner.close();
  }
}
