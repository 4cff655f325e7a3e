// `tickback/off`: the same API with the recorder taken out, for a bundler alias in a release build.
import type { ReadOptions, Recording } from './recording/types.js';
import { refuse } from './rewind/disabled.js';

export { createActions } from './base/actions.js';
export { TickbackError } from './base/errors.js';
export { tracked } from './capture/observe/tracked.js';
export { createDisabledRewind as createRewind } from './rewind/disabled.js';
export type * from './rewind/types.js';

export const readRecording: (bytes: Uint8Array | ArrayBuffer, options?: ReadOptions) => Recording = refuse;
