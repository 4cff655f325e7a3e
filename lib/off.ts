// `tickback/off`: the same API with the recorder taken out, for a bundler alias in a release build.
import type { ReadOptions, Recording } from './recording/types.js';
import type { Rewind, RewindOptions } from './rewind/api.js';
import { createDisabledRewind, refuse } from './rewind/disabled.js';
import { NO_EVENTS } from './rewind/no-events.js';

export { createActions } from './base/actions.js';
export { TickbackError } from './base/errors.js';
export { tracked } from './capture/observe/tracked.js';
export type * from './rewind/types.js';

export function createRewind(options: RewindOptions = {}): Rewind {
  return createDisabledRewind(options, NO_EVENTS);
}

export const readRecording: (bytes: Uint8Array | ArrayBuffer, options?: ReadOptions) => Recording = refuse;
