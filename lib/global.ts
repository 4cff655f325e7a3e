// dist/tickback.global.js: the page adapter as a classic script, which defines `Tickback`.
import { offerEngines } from './engines/index.js';
import { attach, detach } from './page/attach.js';
import { launch, startPage } from './page/develop/start.js';
import { saveOfPage } from './page/save.js';
import { installRuntime } from './rewrite/runtime/install.js';

const scope = globalThis as { Tickback?: object };
// The recorder's own script may have made it.
scope.Tickback ??= {};
const rewind = startPage();
// tickback's servers rewrite the code of a page, except for a test.
if (launch && launch.mode !== 'test') {
  installRuntime();
  offerEngines();
}

Object.assign(scope.Tickback, { attach, detach, save: () => saveOfPage() });
Object.defineProperty(scope.Tickback, 'rewind', { get: rewind, enumerable: true, configurable: true });
