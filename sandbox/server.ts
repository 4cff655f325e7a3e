import { join } from 'node:path';
import { context } from 'esbuild';

export interface Site {
  /** Ends in a slash. */
  url: string;
  close(): Promise<void>;
}

/**
 * Serves a folder on loopback. Each `main.ts` under it is bundled on request as `main.js`, so a reload shows an edit.
 * Port 0 takes any free port; with none given, it is the first free one from 8000.
 */
export async function serveFolder(folder: string, checkout: string, port?: number): Promise<Site> {
  const bundler = await context({
    absWorkingDir: folder,
    entryPoints: ['./**/main.ts'],
    outbase: '.',
    outdir: '.',
    write: false,
    tsconfig: join(checkout, 'tsconfig.json'),
    nodePaths: [join(checkout, 'node_modules')],
    bundle: true,
    format: 'esm',
    target: 'es2022',
    sourcemap: true,
  });
  try {
    const server = await bundler.serve({ host: '127.0.0.1', port, servedir: folder });
    return { url: `http://127.0.0.1:${server.port}/`, close: () => bundler.dispose() };
  } catch (error) {
    await bundler.dispose();
    throw error;
  }
}
