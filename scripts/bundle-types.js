// tsc writes a declaration file for every module, and through them a user's compiler would read tickback's insides.
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { rollup } from 'rollup';
import { dts } from 'rollup-plugin-dts';

const { exports: entries } = JSON.parse(readFileSync('package.json', 'utf8'));
/** Users never have to name these types, since they are only ever extended or passed in. */
const NEVER_NAMED = /re-export: (FlightOptions|RootOptions|LibraryAndOptions)\./;

/**
 * Replaces the declarations in a build by one file for each entry, with only what that entry's exports need.
 * What several entries share goes into types/.
 * @param {string} folder `dist/esm` or `dist/cjs`.
 * @returns {Promise<void>}
 */
export async function bundleTypes(folder) {
  const names = Object.values(entries).map((entry) => entry.import.replace(/^\.\/dist\/esm\/|\.js$/g, ''));
  const bundle = await rollup({
    input: Object.fromEntries(names.map((name) => [name, join(folder, `${name}.d.ts`)])),
    external: (specifier) => !specifier.startsWith('.') && !isAbsolute(specifier),
    treeshake: { moduleSideEffects: false },
    plugins: [dts()],
    // An entry such as tickback/register has no types.
    onwarn: (warning, warn) => warning.code === 'EMPTY_BUNDLE' || NEVER_NAMED.test(warning.message) || warn(warning),
  });
  for (const file of readdirSync(folder, { recursive: true, encoding: 'utf8' }))
    if (file.endsWith('.d.ts')) rmSync(join(folder, file));
  await bundle.write({ dir: folder, chunkFileNames: 'types/[name].ts', minifyInternalExports: false });
  await bundle.close();
}
