import { createHash } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import { unescape } from 'node:querystring';
import type { EncodedSourceMap } from '@jridgewell/trace-mapping';
import MagicString from 'magic-string';
import { mapLinkIn } from '../../panel/source.js';
import type { Rewriter } from '../plugins/rewriter.js';
import { editDocument, type InlineScript } from './html.js';
import { hasModuleSyntax, holdImports } from './imports.js';
import { OWN_PATH, unrecordedViteClient } from './launch-tags.js';
import { pathOf, type Site } from './site.js';
import { resolveTarget, sourceMapOf } from './source-maps.js';

interface Script {
  code: string;
  /** Relative to the site, with `/`. */
  file: string;
  isModule: boolean;
}

interface Edited {
  /** Where the code and its map are served. */
  path: string;
  code: string;
  map: object | undefined;
}

const EDITED_PATH = `${OWN_PATH}edited/`;

/** Changes a site's documents and scripts on their way to the browser, and keeps the source maps of what it changed. */
export class Editor {
  /** The latest version of each script, by its place in the site. */
  readonly #edited = new Map<string, Edited>();
  readonly #classicPaths = new Set<string>();

  /** @param rewriter Without it, only `import()` is changed. */
  constructor(
    private readonly site: Site,
    private readonly rewriter?: Rewriter,
  ) {}

  /** @param written The document as its file has it, if a bundler has added lines since. */
  document(html: string, target: string, first: string, written: string = html): Promise<string> {
    const path = pathOf(target).replace(/\/$/, '/index.html');
    let count = 0;
    return editDocument(html, {
      first,
      editScript: (script) => {
        const text = html.slice(script.start, script.end);
        const start = written === html ? -1 : written.indexOf(text);
        if (start < 0) return this.#inlineScript(script, html, path, ++count);
        return this.#inlineScript({ ...script, start, end: start + text.length }, written, path, ++count);
      },
      meetClassicScript: (src) => this.#classicPaths.add(pathOf(resolveTarget(src, target) ?? '')),
    });
  }

  async script(code: string, target: string, headers: IncomingHttpHeaders): Promise<string> {
    const path = pathOf(target);
    if (path.endsWith('/@vite/client')) return unrecordedViteClient(code);
    if (!this.rewriter) return holdImports(code, path);
    // A browser asks for a module with CORS, and for a classic script only if its tag says `crossorigin`.
    const isModule = headers['sec-fetch-mode'] === 'cors' ? !this.isClassic(path) : hasModuleSyntax(code);
    const edited = await this.#edit(path, { code, file: fileOf(path), isModule }, () =>
      sourceMapOf(code, target, this.site),
    );
    return edited.code;
  }

  /** Whether a document has loaded this path as a classic script. */
  isClassic(path: string): boolean {
    return this.#classicPaths.has(path);
  }

  /** What only this editor has: an inline script under a name of its own, or a source map. */
  made(target: string): { type: string; text: string } | undefined {
    const edited = this.#editedAt(target.replace(/\.map$/, ''));
    if (!target.endsWith('.map')) return edited && { type: 'text/javascript', text: edited.code };
    return edited?.map && { type: 'application/json', text: JSON.stringify(edited.map) };
  }

  /** The map for a script that was not rewritten. */
  async mapAt(target: string): Promise<EncodedSourceMap | undefined> {
    if (target.startsWith(OWN_PATH)) return this.#editedAt(target)?.map as EncodedSourceMap | undefined;
    const script = await this.site.read(target, 'script');
    return script && sourceMapOf(script.bytes.toString(), target, this.site);
  }

  /** It gets a URL, so that a stack counts lines from the script's start, as its source map does. */
  async #inlineScript(
    { code, isModule, start, end }: InlineScript,
    html: string,
    path: string,
    count: number,
  ): Promise<string> {
    const inputMap = async (): Promise<EncodedSourceMap> =>
      (mapLinkIn(code) && (await sourceMapOf(code, path, this.site))) || mapOfPart(html, start, end, path);
    const edited = await this.#edit(`${path}/${count}`, { code, file: fileOf(path), isModule }, inputMap, html);
    return `${edited.code}\n//# sourceURL=${edited.path}\n`;
  }

  /** @param version Text that differs whenever the result would. */
  async #edit(
    place: string,
    script: Script,
    readMap: () => Promise<EncodedSourceMap | undefined>,
    version: string = script.code,
  ): Promise<Edited> {
    const hash = createHash('sha256').update(`${place} ${script.isModule} ${version}`).digest('hex');
    const path = `${EDITED_PATH}${hash.slice(0, 16)}.js`;
    if (this.#edited.get(place)?.path === path) return this.#edited.get(place)!;
    const inputMap = await readMap();
    const rewritten = this.rewriter?.rewrite(script.code, script.file, script.isModule ? 'module' : 'script', inputMap);
    const { code, map } = rewritten ?? { code: script.code, map: inputMap };
    const link = map ? `\n//# sourceMappingURL=${path}.map` : '';
    // A map is served from another folder than its script.
    const edited = {
      path,
      code: holdImports(code, script.file) + link,
      map: map && (inputMap ? map : { ...map, sources: [place] }),
    };
    this.#edited.set(place, edited);
    return edited;
  }

  #editedAt(path: string): Edited | undefined {
    return [...this.#edited.values()].find((edited) => edited.path === path);
  }
}

function fileOf(path: string): string {
  return unescape(path).slice(1);
}

function mapOfPart(html: string, start: number, end: number, path: string): EncodedSourceMap {
  const { mappings } = new MagicString(html).snip(start, end).generateMap({ hires: 'boundary' });
  return { version: 3, names: [], sources: [path], sourcesContent: [html], mappings };
}
