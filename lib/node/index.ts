export { explore } from './explore/explore.js';
export { shrink } from './explore/shrink.js';
export type {
  ExploreOptions,
  ExploreResult,
  Finding,
  PageShrinkOptions,
  ShrinkOptions,
  ShrinkResult,
} from './explore/types.js';
export type { InputGenerator } from '../explore/inputs/bot.js';
export { type FlightRecorder, type FlightRecorderOptions, startFlightRecorder } from './flight-recorder.js';
export type { Shape } from '../base/shapes.js';
export type { Layer } from '../inspector/world/types.js';
export type { MatchOptions } from './server/match.js';
export { type InspectorServer, type InspectorServerOptions, serveInspector } from './server/serve-inspector.js';
export { replayPage } from './pages/replay-page.js';
export type { PageReplayOptions, PageReplayResult } from './pages/types.js';
