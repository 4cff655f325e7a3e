// `tickback/off`: the same API with the recorder taken out, for a bundler alias in a release build.
import { refuse } from './idle.js';
import type { ReadOptions, Recording } from './recording/types.js';

export { createActions } from './base/actions.js';
export { TickbackError } from './base/errors.js';
export { tracked } from './capture/tracked.js';
export { createIdleRewind as createRewind } from './idle.js';
export type * from './types.js';

export const readRecording: (bytes: Uint8Array | ArrayBuffer, options?: ReadOptions) => Recording = refuse;
