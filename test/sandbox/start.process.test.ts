import { once } from 'node:events';
import { startScript } from '../support/processes.js';

test('the server prints a loopback address, and serves the pages and their bundles there', async () => {
  const server = startScript('sandbox/start.ts', { env: { PORT: '0' } });
  try {
    const [url] = String(await once(server.stdout, 'data')).match(/http:\/\/127\.0\.0\.1:\d+\//);
    const read = async (path) => (await fetch(url + path)).text();
    expect(await read('')).toContain('href="platformer/"');
    expect(await read('platformer/main.js')).toContain('function createPlatformer');
  } finally {
    server.kill();
  }
});
