// `tickback/record`: the recorder alone, for a tester's build. Import it before the game.
import { TickbackError } from '../../base/errors.js';
import { installRecorder } from './install.js';
import type { RecordOptions } from './options.js';
import { type FileBytes, type Tester, testerOf } from './tester.js';

export type { RecordOptions } from './options.js';

const tester = typeof document === 'undefined' ? undefined : testerOf(installRecorder());

function inPage(): Tester {
  if (tester) return tester;
  throw new TickbackError(
    'NO_PAGE',
    'tickback/record needs a page. In Node, use the flight recorder of tickback/node.',
  );
}

/** The run so far, as the bytes of a `.tickback` file. */
export function save(): Promise<FileBytes> {
  return inPage().save();
}

/** The same for this page's run before this one, such as that of a tab which was killed. */
export function savePrevious(): Promise<FileBytes | undefined> {
  return inPage().previous();
}

/** Calls back with the file after an uncaught error or rejection. Returns a function that removes the callback. */
export function onCrash(callback: (file: FileBytes, error: unknown) => void): () => void {
  return inPage().onCrash(callback);
}

export function configure(options: RecordOptions): void {
  tester?.configure(options);
}
