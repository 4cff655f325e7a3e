import { TickbackError } from '../../base/errors.js';
import { Folder } from './folder.js';
import type { Site } from './site.js';
import { Upstream } from './upstream.js';

/**
 * @param page A folder, an HTML file or a URL.
 * @param address Where a recording was made. It comes from a file, so it never chooses a server, or a path on one.
 */
export async function openSite(page: string, address: string = '/'): Promise<Site> {
  const recorded = new URL(`http://recorded/${address.replace(/^\/+/, '')}`);
  if (/^https?:\/\//i.test(page)) {
    if (!URL.canParse(page)) throw new TickbackError('BAD_PAGE', `${page} is not a URL. Check its spelling.`);
    const url = new URL(page);
    url.search ||= recorded.search;
    url.hash ||= recorded.hash;
    return Upstream.open(url);
  }
  const folder = new Folder(page, recorded);
  if (await folder.read(folder.entry, 'html')) return folder;
  throw new TickbackError(
    'BAD_PAGE',
    `${page} has no index.html. Name the folder that has one, or the game's HTML file.`,
  );
}
