export { createActions } from './base/actions.js';
export { TickbackError } from './base/errors.js';
export { tracked } from './capture/observe/tracked.js';
export { readRecording } from './recording/file/read.js';
export { createRewind } from './rewind/create-rewind.js';
export type * from './rewind/types.js';
