export { dump, type DumpOptions } from './recording/text/dump.js';
