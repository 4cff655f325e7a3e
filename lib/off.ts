// `tickback/off`: the same API with the recorder taken out, for a bundler alias in a release build.
export { createActions } from './base/actions.js';
export { TickbackError } from './base/errors.js';
export { tracked } from './capture/tracked.js';
export { createIdleRewind as createRewind, refuse as readRecording } from './idle.js';
export type * from './types.js';
