import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { bundleOptions } from '../../sandbox/server.js';

/** A tester's build of a page of the sandbox: minified, with tickback switched off and the recorder's tag added. */
export async function testersBuild(checkout, name, tag) {
  const read = (path) => readFileSync(join(checkout, 'sandbox', path), 'utf8');
  const html = read(`${name}/index.html`).replace('<head>', `<head>${tag}`);
  const style = { 'page/style.css': read('page/style.css') };
  if (name === 'classic') {
    const bare = html.replace(/<script src="..\/tickback.global.js"><\/script>|<script>[^]*?<\/script>/g, '');
    return { ...style, 'classic/index.html': bare, 'classic/game.js': read('classic/game.js') };
  }
  const options = bundleOptions(join(checkout, 'sandbox', name), checkout);
  const off = {
    name: 'off',
    setup: (bundler) => bundler.onResolve({ filter: /^tickback$/ }, () => ({ path: join(checkout, 'lib/off.ts') })),
  };
  const { outputFiles } = await build({ ...options, plugins: [off], minify: true, sourcemap: false });
  return { ...style, [`${name}/index.html`]: html, [`${name}/main.js`]: outputFiles[0].text };
}
