// The build replaces this module with one that holds the script. This one serves the tests and the sandbox.
import { outputOf } from '../own-files.js';

/** Bundled at each call, so that a reload shows an edit. */
export function pageScript(): Promise<string> {
  return outputOf('page-bundle.js');
}
