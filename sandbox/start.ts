import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { resolve } from 'node:path';
import { serveFolder } from './server.js';

/** Runs `tickback serve` from the source, until this process ends. Returns its link. */
async function serveWithTickback(folder: string): Promise<string> {
  const args = ['scripts/run.js', 'lib/node/cli/bin.ts', 'serve', folder, '--no-open'];
  const server = spawn(process.execPath, args, { stdio: ['ignore', 'pipe', 'inherit'] });
  server.once('exit', (code) => process.exit(code ?? 1));
  for (const event of ['SIGINT', 'SIGTERM', 'exit']) process.once(event, () => server.kill());
  return /http\S+/.exec(String(await once(server.stdout, 'data')))![0];
}

const { PORT } = process.env;
const orchard = await serveWithTickback('sandbox/orchard');
const site = await serveFolder(resolve('sandbox'), resolve(), PORT ? Number(PORT) : undefined, orchard);
console.log(`The sandbox is at ${site.url} (Ctrl+C stops it).`);
