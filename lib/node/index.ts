export { type FlightRecorder, type FlightRecorderOptions, startFlightRecorder } from './flight-recorder.js';
