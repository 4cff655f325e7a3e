import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { isAbsolute, resolve } from 'node:path';
import type { Plugin as EsbuildPlugin } from 'esbuild';
import type { DepOptimizationOptions, Plugin, ResolvedConfig } from 'vite';
import { VERSION } from '../../base/version.js';
import { decode } from '../pages/decode.js';
import { Editor } from '../pages/editor.js';
import { Folder } from '../pages/folder.js';
import { holdImports } from '../pages/imports.js';
import { launchTags, OWN_PATH, unrecordedViteClient } from '../pages/launch-tags.js';
import { answerOwnPath, sendScript } from '../pages/server.js';
import { pathOf } from '../pages/site.js';
import { isOwnHost } from '../server/access.js';
import type { RewriteOptions } from './filter.js';
import { Rewriter, type RewrittenFile, withInlineMap } from './rewriter.js';

const JAVASCRIPT = /\.[cm]?js$/;
/** What is code by the time that Vite's own plugins have run, and may hold a game's state. */
const SOURCE = /\.(?:[cm]?[jt]sx?|vue|svelte)$/;
const INLINE_MODULE = /[?&]html-proxy&index=\d+\.js$/;
const NOT_AS_CODE = /[?&](?:raw|url|worker|sharedworker|type=style)(?:&|$)/;
const VITE_CLIENT = /\/dist\/client\/(client|env)\.mjs$/;
const STYLE_SHEET = /\.(?:css|less|s[ac]ss|styl|pcss)$/;

/** Vitest runs on the project's Vite config too, and has no page. */
const inDevelopment: Pick<Plugin, 'apply' | 'applyToEnvironment'> = {
  apply: (_config, { command, isPreview }) => command === 'serve' && !isPreview && !process.env.VITEST,
  applyToEnvironment: ({ config }) => config.consumer === 'client',
};

export function developPlugins(options: RewriteOptions): Plugin[] {
  let config: ResolvedConfig;
  let rewriter: Rewriter;
  let editor: Editor;
  let publicFolder: Folder | undefined;

  /** The pre-bundler also reads the project's own files, to find their imports. Those are rewritten later. */
  async function rewriteDependency(path: string): Promise<RewrittenFile | undefined> {
    const isDependency = isAbsolute(path) && /^\.\.\/|(?:^|\/)node_modules\//.test(rewriter.nameOf(path));
    if (!isDependency || !JAVASCRIPT.test(path) || !existsSync(path)) return undefined;
    return rewriter.rewriteFile(await readFile(path, 'utf8'), path);
  }

  /** Vite passes no file of its public folder to a plugin. */
  async function answer(request: IncomingMessage, response: ServerResponse): Promise<boolean> {
    const { url = '', headers } = request;
    // Vite 6 checks Host only after this. A name that is not this machine's is left for Vite to judge.
    const isTrusted = isOwnHost(headers.host ?? '', '0.0.0.0');
    if (url.startsWith(OWN_PATH)) return answerOwnPath(url, editor, response).then(() => true);
    const isScript = headers['sec-fetch-dest'] === 'script' || editor.isClassic(pathOf(url));
    const script = isTrusted && isScript && (await publicFolder?.read(url, 'script'));
    if (script) sendScript(response, await editor.script(decode(script.bytes), url, headers), script);
    return Boolean(script);
  }

  const main: Plugin = {
    ...inDevelopment,
    name: 'tickback',
    enforce: 'post',
    config(this: { meta?: object } | void) {
      // Vite bundles the dependencies again when the name of a plugin changes.
      const name = `tickback ${VERSION} ${JSON.stringify([options.include, options.exclude])}`;
      return { optimizeDeps: preBundling(name, 'rolldownVersion' in (this?.meta ?? {}), rewriteDependency) };
    },
    configResolved(resolved) {
      config = resolved;
      rewriter = new Rewriter(options, config.root);
      const address = { pathname: config.base, search: '', hash: '' };
      publicFolder = existsSync(config.publicDir) ? new Folder(config.publicDir, address) : undefined;
      editor = new Editor(publicFolder ?? new Folder(config.root, address), rewriter);
    },
    configureServer({ middlewares }) {
      middlewares.use((request, response, next) => {
        answer(request, response).then((isAnswered) => isAnswered || next(), next);
      });
    },
    transformIndexHtml: {
      order: 'post',
      async handler(html, { path, filename }) {
        // A framework may hand Vite a document that has no file.
        const written = await readFile(filename, 'utf8').catch(() => html);
        return editor.document(html, config.base + path.slice(1), launchTags({ mode: 'develop' }), written);
      },
    },
    transform(code, id) {
      const path = pathOf(id);
      const isSource = INLINE_MODULE.test(id) || (SOURCE.test(path) && !NOT_AS_CODE.test(id));
      const isPreBundled = resolve(path).startsWith(resolve(config.cacheDir));
      if (!isSource || !isAbsolute(path) || isPreBundled || VITE_CLIENT.test(path)) return undefined;
      const file = rewriter.nameOf(path);
      return rewriter.rewrite(code, file, editor.isClassic(config.base + file) ? 'script' : 'module');
    },
    // A hot update would reset a module's variables in the middle of a run. A style sheet has none.
    hotUpdate({ file, modules }) {
      const isPublicScript =
        publicFolder && JAVASCRIPT.test(file) && resolve(file).startsWith(resolve(config.publicDir));
      if (this.environment.name !== 'client' || STYLE_SHEET.test(file)) return undefined;
      if (modules.length === 0 && !isPublicScript) return undefined;
      this.environment.hot.send({ type: 'full-reload', path: '*' });
      return [];
    },
  };

  const last: Plugin = {
    ...inDevelopment,
    name: 'tickback:imports',
    // After Vite has resolved the specifier of each `import()`.
    transform: {
      order: 'post',
      handler(code, id) {
        const isClient = VITE_CLIENT.exec(id)?.[1] === 'client';
        const edited = isClient ? unrecordedViteClient(code) : holdImports(code, rewriter.nameOf(pathOf(id)));
        return edited === code ? undefined : { code: edited, map: null };
      },
    },
  };
  return [main, last];
}

/** Vite 8 pre-bundles with Rolldown, and earlier versions with esbuild. */
function preBundling(
  name: string,
  hasRolldown: boolean,
  load: (path: string) => Promise<RewrittenFile | undefined>,
): DepOptimizationOptions {
  if (hasRolldown) return { rolldownOptions: { plugins: [{ name, load }] } };
  const setup: EsbuildPlugin['setup'] = (build) =>
    build.onLoad({ filter: JAVASCRIPT, namespace: 'file' }, async ({ path }) => {
      const result = await load(path);
      return result && { contents: withInlineMap(result) };
    });
  return { esbuildOptions: { plugins: [{ name, setup }] } };
}
