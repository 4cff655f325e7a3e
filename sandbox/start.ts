import { resolve } from 'node:path';
import { serveFolder } from './server.js';

const { PORT } = process.env;
const site = await serveFolder(resolve('sandbox'), resolve(), PORT ? Number(PORT) : undefined);
console.log(`The sandbox is at ${site.url} (Ctrl+C stops it).`);
