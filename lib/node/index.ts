export { type FlightRecorder, type FlightRecorderOptions, startFlightRecorder } from './flight-recorder.js';
export type { Shape } from '../base/shapes.js';
export type { Layer } from '../inspector/world/types.js';
export type { MatchOptions } from './server/match.js';
export { type InspectorServer, type InspectorServerOptions, serveInspector } from './server/serve-inspector.js';
