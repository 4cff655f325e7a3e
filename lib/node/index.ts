export { type FlightRecorder, type FlightRecorderOptions, startFlightRecorder } from './flight-recorder.js';
export * from './server/index.js';
