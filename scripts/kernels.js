// Compiles lib/store/wasm/assembly/ into lib/store/wasm/kernel-bytes.ts. With --check it only says whether that file is current.
import { readFileSync, writeFileSync } from 'node:fs';
import asc from 'assemblyscript/asc';

const TARGET = 'lib/store/wasm/kernel-bytes.ts';
const FLAGS = ['-O3', '--runtime', 'stub', '--enable', 'simd', '--importMemory', '--noExportMemory', '--noAssert'];

/** @type {Uint8Array | string} */
let compiled = '';
const { error, stderr } = await asc.main(['lib/store/wasm/assembly/index.ts', '--outFile', 'kernels.wasm', ...FLAGS], {
  writeFile: (_, contents) => void (compiled = contents),
});
if (error) throw new Error(stderr.toString());

const source = `// Generated from assembly/ by \`npm run build:kernels\`.
export const KERNEL_BYTES: string =
  '${Buffer.from(compiled).toString('base64')}';
`;
if (!process.argv.includes('--check')) writeFileSync(TARGET, source);
else if (readFileSync(TARGET, 'utf8') !== source) {
  console.error(`${TARGET} is not what assembly/ compiles to. Run: npm run build:kernels`);
  process.exitCode = 1;
}
