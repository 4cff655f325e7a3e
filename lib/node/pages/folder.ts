import { realpathSync, statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { basename, dirname, isAbsolute, join, relative, sep } from 'node:path';
import send from 'send';
import { TickbackError } from '../../base/errors.js';
import { pathOf, refuse, type Resource, type ResourceKind, type Site } from './site.js';

type Address = Pick<URL, 'pathname' | 'search' | 'hash'>;

const INDEX = 'index.html';
const NAMES: Record<ResourceKind, RegExp> = { html: /\.html?$/i, script: /\.[cm]?js$/i, any: /./ };

/** Hands out the files of one folder. It hides names that start with a dot, and links that lead out of the folder. */
export class Folder implements Site {
  readonly entry: string;
  readonly root: string;
  /** Under this path the folder is served a second time, for a build that was made to live there. */
  readonly #base: string;

  /**
   * @param name A folder, or a page in one.
   * @param address Where the page was on the tester's server. It chooses among a folder's pages.
   */
  constructor(
    readonly name: string,
    address: Address = { pathname: '/', search: '', hash: '' },
  ) {
    const { pathname, search, hash } = address;
    const stats = statSync(name, { throwIfNoEntry: false });
    if (!stats) throw new TickbackError('BAD_PAGE', `${name}: There is no such folder. Check the path.`);
    if (!stats.isDirectory() && !NAMES.html.test(name))
      throw new TickbackError('BAD_PAGE', `${name} is not a page. Name the game's folder, or an HTML file in it.`);
    this.root = realpathSync.native(stats.isDirectory() ? name : dirname(name));
    const bases = [...pathname.matchAll(/\//g)].map(({ index }) => pathname.slice(0, index + 1));
    const holdsPage = (base: string): boolean => NAMES.html.test(this.#find(pathname.slice(base.length)) ?? '');
    const base = stats.isDirectory() ? bases.find(holdsPage) : undefined;
    this.#base = base ?? bases.at(-1) ?? '/';
    const page = base ? pathname : this.#base + (stats.isDirectory() ? '' : encodeURIComponent(basename(name)));
    this.entry = page + search + hash;
  }

  async read(target: string, kind: ResourceKind): Promise<Resource | undefined> {
    const file = this.#fileOf(pathOf(target));
    return file && NAMES[kind].test(file) ? { bytes: await readFile(file), file } : undefined;
  }

  async pass(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const path = pathOf(request.url!);
    const file = this.#fileOf(path);
    if (file) return void send(request, encodeURI(file), { dotfiles: 'allow', cacheControl: false }).pipe(response);
    if (!this.#fileOf(`${path}/`)) return refuse(response, 404, 'The folder has no such file.');
    response.writeHead(302, { Location: `./${basename(path)}/${request.url!.slice(path.length)}` }).end();
  }

  #fileOf(path: string): string | undefined {
    return (path.startsWith(this.#base) ? this.#find(path.slice(this.#base.length)) : undefined) ?? this.#find(path);
  }

  /** The real path of the file that a URL's path names, if it may be handed out. */
  #find(path: string): string | undefined {
    try {
      const asked = decodeURIComponent(path).replace(/(?<=^|\/)$/, INDEX);
      const file = realpathSync.native(join(this.root, asked));
      const inside = relative(this.root, file);
      // pnpm links to packages that it keeps in node_modules/.pnpm.
      const names = [...asked.split(/[\\/]/), ...inside.replace(/node_modules[\\/]\.(?=pnpm)/g, '').split(sep)];
      const isHidden = isAbsolute(inside) || names.some((name) => name.startsWith('.'));
      return !isHidden && statSync(file).isFile() ? file : undefined;
    } catch {
      return undefined;
    }
  }
}
