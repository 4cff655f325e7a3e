// What the commands that serve a page share.
import { spawn } from 'node:child_process';
import { type Command, InvalidArgumentError } from 'commander';
import { printable } from '../../recording/text/printable.js';
import { wholeNumber } from './arguments.js';
import { print } from './terminal.js';

export interface LinkFlags {
  port?: number;
  open: boolean;
}

const OPENERS: Partial<Record<NodeJS.Platform, string[]>> = {
  darwin: ['open'],
  win32: ['rundll32', 'url.dll,FileProtocolHandler'],
};

export function withLink(command: Command): Command {
  return command
    .option('--port <port>', 'the port on this machine (default: a free one)', portNumber)
    .option('--no-open', 'only print the link');
}

export async function announce(name: string, url: string, { open }: LinkFlags): Promise<void> {
  await print([printable(`${name} is at ${url} (Ctrl+C stops it).`)]);
  if (open && process.stdout.isTTY) openBrowser(url);
}

function portNumber(text: string): number {
  if (wholeNumber(text) > 65_535) throw new InvalidArgumentError('Pass a port from 0 to 65535.');
  return Number(text);
}

function openBrowser(url: string): void {
  const [command, ...args] = OPENERS[process.platform] ?? ['xdg-open'];
  // Where there is no browser to start, the printed link is enough.
  spawn(command, [...args, url], { stdio: 'ignore', detached: true })
    .on('error', () => undefined)
    .unref();
}
