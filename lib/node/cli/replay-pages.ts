// `tickback replay --page`
import { basename, extname } from 'node:path';
import { messageOf } from '../../base/errors.js';
import { printable } from '../../recording/text/printable.js';
import type { PageReplayResult } from '../pages/types.js';
import { readRecordingFile } from '../read-file.js';
import { Exit, print, printJson, progress } from './terminal.js';

export interface PageFlags {
  page: string;
  compare: boolean;
  screenshot?: string;
  timeout?: number;
  json?: boolean;
}

/** How one file fared. `problem` is set if it could not be replayed at all. */
type Verdict = { file: string } & (
  (PageReplayResult & { compared?: false }) | { ok: false; code?: string; problem: string }
);

/** These would be the same for every file. */
const FATAL = ['NO_BROWSER', 'BAD_PAGE'];
const CALLS_SHOWN = 8;

export async function replayPages(files: readonly string[], flags: PageFlags): Promise<void> {
  const { page, compare, timeout } = flags;
  const runner = new (await import('../pages/runner.js')).PageRunner();

  async function verdictOf(file: string, index: number): Promise<Verdict> {
    const report = progress(`Replaying ${file}`);
    const onProgress = (frame: number, frames: number): void => report(frame / Math.max(frames, 1));
    const screenshot = screenshotPath(flags.screenshot, files, index);
    try {
      const result = await runner.run(readRecordingFile(file), { page, compare, timeout, screenshot, onProgress });
      return { file, ...result, ...(!compare && { compared: false }) };
    } catch (error) {
      const { code } = error as { code?: string };
      if (FATAL.includes(code ?? '')) throw error;
      return { file, ok: false, code, problem: messageOf(error).replace(`${file}: `, '') };
    }
  }

  try {
    for (const [index, file] of files.entries()) {
      const verdict = await verdictOf(file, index);
      if (!verdict.ok)
        process.exitCode = Math.max(Number(process.exitCode ?? 0), 'problem' in verdict ? Exit.Error : Exit.No);
      await (flags.json ? printJson(verdict) : print(linesOf(verdict).map(printable)));
    }
  } finally {
    await runner.close();
  }
}

/** With several files, each has its place in the list and its name in that of its screenshot. */
function screenshotPath(path: string | undefined, files: readonly string[], index: number): string | undefined {
  if (path === undefined || files.length === 1) return path;
  return `${path.slice(0, -'.png'.length)}-${index + 1}-${basename(files[index], extname(files[index]))}.png`;
}

function linesOf(verdict: Verdict): string[] {
  const indented = (texts: string[]): string[] =>
    texts.flatMap((text) => text.split('\n')).map((line) => `      ${line}`);
  if ('problem' in verdict) return [`error ${verdict.file}`, ...indented([verdict.problem])];
  const { file, ok, frame, frames, errors, divergence, warnings } = verdict;
  const thrown = errors.flatMap(({ frame, name, message, stack = '' }) => [
    `In frame ${frame}, ${name}: ${message}`,
    ...stack
      .split('\n')
      .filter((line) => /^\s+at /.test(line))
      .slice(0, CALLS_SHOWN),
  ]);
  const left = divergence ? [`It left the recording in frame ${divergence.frame}: ${divergence.message}`] : [];
  const reach = frame < frames ? `${frame} of ${frames} frames` : `${frames} frames`;
  const isCompared = verdict.compared !== false && verdict.comparedUpTo >= 0;
  const failedAt = Math.min(errors[0]?.frame ?? frame, divergence?.frame ?? frame);
  return [
    ok
      ? `ok    ${file}: ${reach}${isCompared ? '' : ', not compared'}`
      : `FAIL  ${file}: frame ${failedAt} of ${frames}`,
    ...indented([...thrown, ...left, ...warnings.map((warning) => `Note: ${warning}`)]),
  ];
}
