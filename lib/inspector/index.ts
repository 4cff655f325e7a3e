export type { Rewind } from '../api.js';
export { endWait } from '../waits.js';
export type { ConsoleAnswer, ConsoleControls, ConsoleStatus } from './console.js';
export { inspectRecording } from './inspect-recording.js';
export { type InspectOptions, inspectRewind } from './inspect-rewind.js';
export { type ArgsOf, type Inspector, inspectorOver, type MethodName, METHODS, type ResultOf } from './inspector.js';
export { fromBase64, savedBytes, toBase64 } from './pieces.js';
export type * from './types.js';
