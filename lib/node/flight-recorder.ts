import { resolve } from 'node:path';
import { checkArgument, checkOptions, type Rule } from '../base/check.js';
import { Flight, FLIGHT_RULES, type FlightOptions } from '../flight/flight.js';
import type { Rewind } from '../rewind/api.js';
import { internalsOf } from '../rewind/internals.js';
import { keepEarlierRuns, keepReplacement } from './earlier-runs.js';
import { FlightFile } from './flight-file.js';
import { onProcessEnd } from './process-end.js';

export interface FlightRecorderOptions extends FlightOptions {
  /** The file to keep current. Its folder is made if need be. Give each process a path of its own. */
  path: string;
}

export interface FlightRecorder {
  /** Writes the new frames now. It never throws: a failure goes to `onError`. */
  flush(): void;
  /** Flushes and stops. The file stays. */
  stop(): void;
}

const A_PATH: Rule = [(value) => typeof value === 'string' && value !== '', 'the path of a file'];

/** Keeps `path` readable by `readRecording` at all times, and at most `everyMs` behind the game. */
export function startFlightRecorder(rewind: Rewind, options: FlightRecorderOptions): FlightRecorder {
  const internals = internalsOf(rewind, 'startFlightRecorder');
  checkOptions('startFlightRecorder', options, { ...FLIGHT_RULES, path: A_PATH });
  checkArgument('The option path of startFlightRecorder', options?.path, A_PATH, 'BAD_OPTION');
  if (!internals) return { flush: () => undefined, stop: () => undefined };
  // The game may change its working folder later.
  const path = resolve(options.path);
  const flight = new Flight(internals, options);
  let isStopped = false;
  /** Moves away a file at the path that is not this recorder's. */
  let makeRoom: ((path: string) => void) | undefined = keepEarlierRuns;
  const file = new FlightFile(path, () => {
    makeRoom?.(path);
    makeRoom = undefined;
  });

  function write(): void {
    const harm = file.findHarm();
    if (harm) file.close();
    if (harm === 'replaced') makeRoom = keepReplacement;
    if (!file.isOpen) flight.startOver();
    const batch = flight.next();
    if (!batch) return;
    file.write(batch);
    flight.succeeded(batch);
    if (harm)
      flight.recovered(
        `${path} was ${harm} while the game ran.`,
        'Give each process a path that nothing else touches.',
      );
  }

  function flush(): void {
    if (!isStopped) flight.storeState();
    flushStored();
  }

  function flushStored(): void {
    if (isStopped) return;
    try {
      write();
    } catch (error) {
      flight.failed(path, error, 'Free some space, or choose a path that it may write.');
    }
  }

  function stop(): void {
    flush();
    isStopped = true;
    flight.stop();
    stopListening();
    file.close();
  }

  const stopListening = onProcessEnd(flush, (error) => {
    if (flight.noteCrash(error)) flush();
  });
  flight.start(flushStored, stop);
  flush();
  return { flush, stop };
}
