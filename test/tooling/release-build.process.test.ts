import { join } from 'node:path';
import { build } from 'esbuild';
import { CHECKOUT } from '../support/processes.js';

const GAME = `
  import { createRewind } from 'tickback/off';
  import { startFlightRecorder } from 'tickback/browser';
  import { createConsole } from 'tickback/console';
  import { mountPanel } from 'tickback/panel';
  const rewind = createRewind();
  rewind.loop(() => {})();
  if (DEV) for (const tool of [mountPanel, createConsole, startFlightRecorder]) tool(rewind);`;

/** The tools, and the parts of the recorder, that have code in the game's bundle. */
async function partsBundled(isDev) {
  const { metafile } = await build({
    absWorkingDir: CHECKOUT,
    stdin: { contents: GAME, resolveDir: CHECKOUT, sourcefile: join(CHECKOUT, 'game.js') },
    tsconfig: 'tsconfig.json',
    define: { DEV: String(isDev) },
    bundle: true,
    minify: true,
    metafile: true,
    write: false,
  });
  const files = Object.entries(Object.values(metafile.outputs)[0].inputs).filter(([, file]) => file.bytesInOutput > 0);
  const parts = ['panel', 'console', 'browser', 'inspector', 'store', 'uplot', 'preact', 'rxjs'];
  return parts.filter((part) => files.some(([path]) => path.includes(`/${part}/`)));
}

test('tools that are called behind a false flag leave nothing in a build', async () => {
  expect(await partsBundled(true)).toEqual([
    'panel',
    'console',
    'browser',
    'inspector',
    'store',
    'uplot',
    'preact',
    'rxjs',
  ]);
  expect(await partsBundled(false)).toEqual([]);
});
