import { startPage } from './develop/start.js';

export { attach, detach } from './attach.js';
export type { AttachOptions } from './options.js';

if (typeof document !== 'undefined') startPage();
