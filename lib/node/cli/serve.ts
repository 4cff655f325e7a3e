import type { Command } from 'commander';
import { TickbackError } from '../../base/errors.js';
import type { Launch } from '../../page/launch.js';
import type { RewriteOptions } from '../plugins/filter.js';
import { collect } from './arguments.js';
import { announce, type LinkFlags, withLink } from './link.js';

export interface GameFlags extends LinkFlags, RewriteOptions {}

export function addServe(program: Command): void {
  withRewriting(withLink(program.command('serve')))
    .description("serve a game's folder with the recorder and the panel in its pages")
    .argument('<folder>', 'the folder that has index.html, or an HTML file in it')
    .action(async (folder: string, flags: GameFlags) => {
      if (/^https?:\/\//i.test(folder))
        throw new TickbackError('BAD_PAGE', `${folder} is a URL. Name the game's folder on this machine.`);
      await announce(folder, await serveGame(folder, { mode: 'develop' }, flags), flags);
    });
}

export function withRewriting(command: Command): Command {
  return command
    .option('--include <name>', 'rewrite only this file, glob or package; can be repeated', collect)
    .option('--exclude <name>', 'do not rewrite this file, glob or package; can be repeated', collect);
}

/** Returns the link. `address` is where the launch's file was recorded. */
export async function serveGame(page: string, launch: Launch, flags: GameFlags, address?: string): Promise<string> {
  // Loaded on demand, since they hold parsers that the other commands do not need.
  const [{ openSite }, { servePage }, { Rewriter }] = await Promise.all([
    import('../pages/open-site.js'),
    import('../pages/server.js'),
    import('../plugins/rewriter.js'),
  ]);
  const site = await openSite(page, address);
  const rewriter = new Rewriter(flags, site.root ?? process.cwd());
  const server = await servePage({ site, launch, port: flags.port, rewriter });
  return server.url;
}
