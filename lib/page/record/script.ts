// dist/tickback.record.js
import { configure, onCrash, save, savePrevious } from './index.js';
import { installRecorder } from './install.js';
import { optionsOfTag } from './options.js';

const scope = globalThis as { Tickback?: object };
// The full script may be in the page already. Its `save` has the state too.
scope.Tickback ??= {};
for (const [name, value] of Object.entries({ configure, onCrash, save, savePrevious }))
  if (!(name in scope.Tickback)) Reflect.set(scope.Tickback, name, value);
try {
  if (document.currentScript) configure(optionsOfTag(document.currentScript as HTMLElement));
} catch (error) {
  // What was meant to be excluded must not be logged.
  installRecorder().recorder.log.stop('an attribute of its tag is wrong');
  throw error;
}
