export type { Layer, Shape } from '../../inspector/world/types.js';
export type { MatchOptions } from './match.js';
export { type InspectorServer, type InspectorServerOptions, serveInspector } from './serve-inspector.js';
