// Bundles the page of the inspector server and of `tickback view` into one script. Run by itself, it prints that.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const CHECKOUT = fileURLToPath(new URL('..', import.meta.url));

/**
 * @param {string} folder A package's.
 * @returns {string}
 */
function noticeOf(folder) {
  const { name, version } = JSON.parse(readFileSync(join(CHECKOUT, folder, 'package.json'), 'utf8'));
  const file = readdirSync(join(CHECKOUT, folder)).find((each) => /^licen[cs]e/i.test(each));
  if (!file) throw new Error(`${name} is bundled into the page, but has no licence file to go with it.`);
  return `${name} ${version}\n\n${readFileSync(join(CHECKOUT, folder, file), 'utf8').trim()}`;
}

/** @returns {Promise<string>} Code that can stand inside a script element. */
async function bundlePage() {
  const { outputFiles, metafile } = await build({
    absWorkingDir: CHECKOUT,
    entryPoints: ['lib/panel/page/main.tsx'],
    bundle: true,
    format: 'iife',
    target: 'es2022',
    minify: true,
    legalComments: 'none',
    metafile: true,
    write: false,
  });
  const inputs = Object.keys(Object.values(metafile.outputs)[0].inputs);
  const packages = new Set(inputs.flatMap((input) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input) ?? []));
  const notices = ['.', ...packages].map(noticeOf).join('\n\n----\n\n').replaceAll('*/', '* /');
  // A browser turns CRLF into LF before it checks the script's hash.
  const script = `/*!\n${notices}\n*/\n${outputFiles[0].text}`.replaceAll('\r', '');
  if (/<!--|<\/script/i.test(script)) throw new Error('The bundle holds text that would end its script element.');
  return script;
}

/**
 * Puts the bundle in the place of the module that makes it on demand.
 * @returns {Promise<void>}
 */
export async function buildPage() {
  const code = `async () => ${JSON.stringify(await bundlePage())};\n`;
  writeFileSync('dist/esm/lib/node/server/page-script.js', `export const pageScript = ${code}`);
  writeFileSync('dist/cjs/lib/node/server/page-script.js', `exports.pageScript = ${code}`);
}

if (process.argv[1] === fileURLToPath(import.meta.url)) process.stdout.write(await bundlePage());
