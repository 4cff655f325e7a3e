import { datedFileName } from '../base/download.js';
import { A_STRING, checkOptions, type Rule } from '../base/check.js';
import { listen, realDateNow } from '../base/host.js';
import { Flight, FLIGHT_RULES, type FlightOptions } from '../flight/flight.js';
import { saveRecording } from '../recording/file/save.js';
import type { Rewind } from '../rewind/api.js';
import { internalsOf } from '../rewind/internals.js';
import { openDatabase, storeBatch } from './database.js';
import { downloadRecording } from './download.js';
import { isHotkey, isPressOf } from './hotkey.js';
import { beginRun, DEFAULT_NAME, pruneRuns } from './runs.js';

export interface FlightRecorderOptions extends FlightOptions {
  /** Keeps the games of one site apart, and starts a download's file name. Default `game`. */
  name?: string;
  /** Downloads the recording: `F8`, `Ctrl+Shift+S`, or false for none. Default `F8`. */
  hotkey?: string | false;
}

export interface FlightRecorder {
  /** Stores the new frames now. It never rejects: a failure goes to `onError`. */
  flush(): Promise<void>;
  /** Flushes and stops. The run stays stored. */
  stop(): Promise<void>;
}

const RULES: Record<keyof FlightRecorderOptions, Rule> = {
  ...FLIGHT_RULES,
  name: A_STRING,
  hotkey: [(value) => value === false || isHotkey(value), 'a key such as "F8" or "Ctrl+Shift+S", or false'],
};

/** Keeps the history in IndexedDB, where `previousRun` finds it after a reload or a killed tab. */
export function startFlightRecorder(rewind: Rewind, options: FlightRecorderOptions = {}): FlightRecorder {
  const internals = internalsOf(rewind, 'startFlightRecorder');
  checkOptions('startFlightRecorder', options, RULES);
  if (!internals) return { flush: () => Promise.resolve(), stop: () => Promise.resolve() };
  const { name = DEFAULT_NAME, hotkey = 'F8' } = options;
  const flight = new Flight(internals, options);
  const writer = new RunWriter(flight, name);
  const listening = new AbortController();
  let stopped: Promise<void> | undefined;

  function flush(): Promise<void> {
    if (!stopped) flight.storeState();
    return stopped ?? writer.flush();
  }
  function stop(): Promise<void> {
    if (!stopped) flight.storeState();
    flight.stop();
    listening.abort();
    return (stopped ??= writer.close());
  }
  function crashed(error: unknown): void {
    if (flight.noteCrash(error)) void flush();
  }
  function on<Type extends keyof WindowEventMap>(type: Type, listener: (event: WindowEventMap[Type]) => void): void {
    // Capturing, so that a game which stops its events does not hide them.
    listen(window, type, listener, { capture: true, signal: listening.signal });
  }

  // An image that fails to load sends an error event too.
  on('error', (event) => event instanceof ErrorEvent && crashed(event.error ?? event.message));
  on('unhandledrejection', (event) => crashed(event.reason));
  on('pagehide', flush);
  on('visibilitychange' as keyof WindowEventMap, flush);
  on('keydown', (event) => {
    if (!hotkey || !isPressOf(hotkey, event)) return;
    event.preventDefault();
    downloadRecording(saveRecording(internals.history, flight.crash), datedFileName(name));
  });
  flight.start(() => writer.isBusy || writer.flush(), stop);
  return { flush, stop };
}

/** Writes one run to the database. */
class RunWriter {
  private readonly run = beginRun();
  private database: IDBDatabase | undefined;
  private opening: Promise<void> | undefined;
  private writing: Promise<void> | undefined;

  constructor(
    private readonly flight: Flight,
    private readonly name: string,
  ) {
    void this.open();
  }

  get isBusy(): boolean {
    return this.writing !== undefined;
  }

  /** With the database open, nothing is awaited before the write: a page that is closing gets no later turn. */
  async flush(): Promise<void> {
    if (!this.database) await this.open();
    const writing = (this.writing = Promise.all([this.writing, this.write()]).then(() => {
      if (this.writing === writing) this.writing = undefined;
    }));
    return writing;
  }

  async close(): Promise<void> {
    await this.flush();
    this.database?.close();
    this.run.end();
  }

  private open(): Promise<void> {
    return (this.opening ??= openDatabase().then(
      (database) => {
        this.database = database;
        // If this fails, the old runs go at the next start.
        pruneRuns(database, this.name).catch(() => undefined);
      },
      (error: unknown) => this.fail(error),
    ));
  }

  private async write(mayRetry = true): Promise<void> {
    const { database, flight } = this;
    // A run with no frames must not pass for the previous one.
    if (!database || flight.info.last < 0) return;
    try {
      if (await this.store(database)) return;
      flight.startOver();
      await this.store(database);
      flight.recovered('This run was removed from IndexedDB while the game ran.', 'Earlier runs may be gone too.');
    } catch (error) {
      if (!mayRetry) return this.fail(error);
      // Deleting the database or clearing the site's data closes the connection.
      this.disconnect();
      await this.open();
      await this.write(false);
    }
  }

  /** Resolves to false if what was stored earlier has gone. It checks that also when there is nothing new, as in a pause. */
  private async store(database: IDBDatabase): Promise<boolean> {
    const { flight, name } = this;
    const { label, crash } = flight.info;
    const batch = flight.next();
    const run = { id: this.run.id, name, savedAt: realDateNow(), label, crash, isSparse: flight.isSparse };
    const wasThere = await storeBatch(database, run, batch);
    if (batch) flight.succeeded(batch);
    return wasThere || batch?.isWhole === true;
  }

  private disconnect(): void {
    this.database?.close();
    this.database = this.opening = undefined;
  }

  private fail(error: unknown): void {
    this.disconnect();
    const cause = error instanceof Error && !error.message ? new Error(error.name, { cause: error }) : error;
    this.flight.failed('IndexedDB', cause, 'Allow this site to store data, free some space, or lower maxBytes.');
  }
}
