import { statSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { type Command, Option } from 'commander';
import { messageOf, TickbackError } from '../../base/errors.js';
import type { ReadOptions } from '../../recording/types.js';
import { openPageFile } from '../pages/page-file.js';
import { readRecordingFile } from '../read-file.js';
import { pageHtml } from '../server/page.js';
import { openSite } from '../server/site.js';
import { openRecording, readingCommand } from './arguments.js';
import { announce, withLink } from './link.js';
import { type GameFlags, serveGame, withRewriting } from './serve.js';

interface Flags extends ReadOptions, GameFlags {
  html?: string;
  page?: string;
  compare: boolean;
}

export function addView(program: Command): void {
  const description = 'open a recording in the browser, or write it as one page that works offline';
  withRewriting(withLink(readingCommand(program, 'view', description)))
    .argument('<file>', 'a .tickback file')
    .option('--html <out>', 'write the page to this file, and serve nothing')
    .addOption(new Option('--page <folder or URL>', "open a page's recording in the game itself").conflicts('html'))
    .option('--no-compare', 'with --page, do not report where the run differs from the recording')
    .action(async (file: string, flags: Flags) => {
      if (flags.page !== undefined) {
        const { header, base64 } = openPageFile(readRecordingFile(file));
        const launch = { mode: 'view', file: base64, compare: flags.compare } as const;
        return announce(file, await serveGame(flags.page, launch, flags, header.address), flags);
      }
      const html = await pageHtml({ name: basename(file), bytes: openRecording(file, flags).bytes });
      if (flags.html !== undefined) return writePage(flags.html, html, file);
      await announce(file, (await openSite({ port: flags.port, page: async () => html })).url, flags);
    });
}

function writePage(out: string, html: string, file: string): void {
  try {
    const [target, source] = [out, file].map((path) => statSync(path, { bigint: true, throwIfNoEntry: false }));
    if (target && target.ino === source?.ino && target.dev === source.dev)
      throw new Error('it is the recording itself');
    writeFileSync(out, html);
  } catch (cause) {
    const message = `${out} cannot be written (${messageOf(cause)}). Give --html another path.`;
    throw new TickbackError('CANNOT_WRITE', message, { cause });
  }
}
