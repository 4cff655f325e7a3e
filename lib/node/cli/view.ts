import { spawn } from 'node:child_process';
import { statSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { type Command, InvalidArgumentError } from 'commander';
import { messageOf, TickbackError } from '../../base/errors.js';
import { printable } from '../../recording/text/printable.js';
import type { ReadOptions } from '../../recording/types.js';
import { pageHtml } from '../server/page.js';
import { openSite } from '../server/site.js';
import { openRecording, readingCommand, wholeNumber } from './arguments.js';
import { print } from './terminal.js';

interface Flags extends ReadOptions {
  html?: string;
  port?: number;
  open: boolean;
}

const OPENERS: Partial<Record<NodeJS.Platform, string[]>> = {
  darwin: ['open'],
  win32: ['rundll32', 'url.dll,FileProtocolHandler'],
};

export function addView(program: Command): void {
  readingCommand(program, 'view', 'open a recording in the browser, or write it as one page that works offline')
    .argument('<file>', 'a .tickback file')
    .option('--html <out>', 'write the page to this file, and serve nothing')
    .option('--port <port>', 'the port on this machine (default: a free one)', portNumber)
    .option('--no-open', 'only print the link')
    .action(async (file: string, flags: Flags) => {
      const html = await pageHtml({ name: basename(file), bytes: openRecording(file, flags).bytes });
      if (flags.html !== undefined) return writePage(flags.html, html, file);
      const { url } = await openSite({ port: flags.port, page: async () => html });
      await print([`${printable(file)} is at ${url} (Ctrl+C stops it).`]);
      if (flags.open && process.stdout.isTTY) openBrowser(url);
    });
}

function portNumber(text: string): number {
  if (wholeNumber(text) > 65_535) throw new InvalidArgumentError('Pass a port from 0 to 65535.');
  return Number(text);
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

function openBrowser(url: string): void {
  const [command, ...args] = OPENERS[process.platform] ?? ['xdg-open'];
  // Where there is no browser to start, the printed link is enough.
  spawn(command, [...args, url], { stdio: 'ignore', detached: true })
    .on('error', () => undefined)
    .unref();
}
