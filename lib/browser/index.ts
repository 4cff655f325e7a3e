export { downloadRecording } from './download.js';
export { type FlightRecorder, type FlightRecorderOptions, startFlightRecorder } from './flight-recorder.js';
export { type PreviousRun, type PreviousRunOptions, previousRun } from './runs.js';
