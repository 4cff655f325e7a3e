import { A_BOOLEAN, A_FUNCTION, A_STRING, checkArgument, checkOptions, type Rule } from '../../base/check.js';
import { readRecordingFile } from '../read-file.js';
import type { PageReplayOptions, PageReplayResult } from './types.js';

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
