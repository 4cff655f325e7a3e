export { createActions } from './base/actions.js';
export { TickbackError } from './base/errors.js';
export { tracked } from './capture/tracked.js';
export { readRecording } from './recording/file/read.js';
export { createRewind } from './rewind.js';
export type * from './types.js';
