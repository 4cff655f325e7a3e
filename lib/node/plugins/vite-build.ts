import { createHash } from 'node:crypto';
import { posix } from 'node:path';
import type { Plugin } from 'vite';
import { browserScript } from '../own-files.js';
import { putFirst } from '../pages/html.js';
import { holdImports } from '../pages/imports.js';

const RECORDER = 'tickback.record.js';

/** Puts the recorder first in each page of a build, with an id that tells this build from others. */
export function recordPlugin(): Plugin {
  let base: string;
  return {
    name: 'tickback:record',
    apply: 'build',
    applyToEnvironment: ({ config }) => config.consumer === 'client',
    configResolved(config) {
      base = config.base;
    },
    // A browser must not take a chunk from its cache that was built without the recorder.
    augmentChunkHash: () => RECORDER,
    transformIndexHtml: {
      order: 'post',
      handler(html, { path, bundle = {} }) {
        const hash = createHash('sha256');
        for (const name of Object.keys(bundle).sort()) {
          const file = bundle[name];
          if (file.type === 'chunk') hash.update(file.code);
        }
        const src = base === './' ? posix.relative(posix.dirname(path), `/${RECORDER}`) : base + RECORDER;
        return putFirst(
          html,
          `<script src="${encodeURI(decodeURI(src))}" data-build="${hash.digest('hex').slice(0, 12)}"></script>`,
        );
      },
    },
    // Vite itself looks for `import()` in this hook, so this goes after it.
    generateBundle: {
      order: 'post',
      async handler(_options, bundle) {
        for (const file of Object.values(bundle))
          if (file.type === 'chunk') file.code = holdImports(file.code, file.fileName);
        this.emitFile({ type: 'asset', fileName: RECORDER, source: await browserScript(RECORDER) });
      },
    },
  };
}
