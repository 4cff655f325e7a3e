// The rewriting alone, for bundlers that serve no page of tickback's.
import { readFile } from 'node:fs/promises';
import { dirname, extname, isAbsolute } from 'node:path';
import type { PluginBuild } from 'esbuild';
import { createEsbuildPlugin, createWebpackPlugin } from 'unplugin';
import { builtFile } from '../own-files.js';
import type { RewriteOptions } from './filter.js';
import { Rewriter, sourceTypeOf } from './rewriter.js';

const SCRIPT = /\.[cm]?[jt]sx?$/;
/** Goes first in the bundle, so that the game needs no import for it. */
const RUNTIME = 'lib/engines/start.js';

export const esbuildPlugin = createEsbuildPlugin((options: RewriteOptions) => {
  let rewriter: Rewriter;
  return {
    name: 'tickback',
    esbuild: {
      onLoadFilter: SCRIPT,
      loader: 'js',
      config(settings) {
        rewriter = new Rewriter(options, settings.absWorkingDir ?? process.cwd());
        settings.inject = [builtFile(RUNTIME), ...(settings.inject ?? [])];
      },
    },
    async load(path) {
      const context = this.getNativeBuildContext?.();
      if (context?.framework !== 'esbuild' || !isAbsolute(path) || !rewriter.accepts(rewriter.nameOf(path))) return;
      return rewriter.rewriteFile(await javaScriptOf(path, context.build), path);
    },
  };
});

/** esbuild gives a plugin the file as it was written, so TypeScript and JSX are compiled first, with the build's settings. */
async function javaScriptOf(path: string, { esbuild, initialOptions }: PluginBuild): Promise<string> {
  const { loader, tsconfig, tsconfigRaw, absWorkingDir, jsx, jsxDev, jsxFactory, jsxFragment, jsxImportSource } =
    initialOptions;
  if (/\.[cm]?js$/.test(path) && (loader?.[extname(path)] ?? 'js') === 'js') return readFile(path, 'utf8');
  const settings = {
    loader,
    tsconfig,
    tsconfigRaw,
    absWorkingDir,
    jsx,
    jsxDev,
    jsxFactory,
    jsxFragment,
    jsxImportSource,
  };
  const output = { outdir: dirname(path), outExtension: { '.js': '.out' }, write: false, sourcemap: 'inline' } as const;
  // The rewriting's parser knows all of ES2022, and later syntax such as decorators only in part.
  const { outputFiles } = await esbuild.build({
    ...settings,
    ...output,
    entryPoints: [path],
    target: 'es2022',
    logLevel: 'silent',
  });
  return outputFiles[0].text;
}

export const webpackPlugin = createWebpackPlugin((options: RewriteOptions) => {
  let rewriter: Rewriter;
  return {
    name: 'tickback',
    enforce: 'post',
    webpack(compiler) {
      rewriter = new Rewriter(options, compiler.context);
      new compiler.webpack.EntryPlugin(compiler.context, builtFile(RUNTIME), { name: undefined }).apply(compiler);
    },
    transform: {
      filter: { id: { include: SCRIPT, exclude: /node_modules[\\/](?:webpack|[\w-]+-loader)/ } },
      handler(code, path) {
        const result = rewriter.rewrite(code, rewriter.nameOf(path), sourceTypeOf(code, path));
        return result && { code: result.code, map: { ...result.map, sources: [path] } };
      },
    },
  };
});
