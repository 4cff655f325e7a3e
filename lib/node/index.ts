export { type FlightRecorder, type FlightRecorderOptions, startFlightRecorder } from './flight-recorder.js';
export type { Layer, Shape } from '../inspector/world/types.js';
export type { MatchOptions } from './server/match.js';
export { type InspectorServer, type InspectorServerOptions, serveInspector } from './server/serve-inspector.js';
