// The public types, which `tickback` and `tickback/off` share.
export type { Rewind, RewindOptions } from './api.js';
export type { Projection, ProjectionOptions } from './projections.js';
export type { Actions, ActionState } from '../base/actions.js';
export type { DebugShape } from '../base/shapes.js';
export type { BlindSpot } from '../blind-spots/report.js';
export type { BindOptions, TrackOptions } from '../capture/classify/policy.js';
export type { Tracked } from '../capture/observe/tracked.js';
export type { Bookmark } from '../recording/bookmarks.js';
export type {
  Change,
  Crash,
  FrameInputs,
  FrameRange,
  LogEntry,
  Loss,
  PathCost,
  ReadOptions,
  Recording,
  RootCoverage,
} from '../recording/types.js';
export type { ReplayOptions, ReplayResult } from '../replay/result.js';
export type { Write } from '../why/why.js';
