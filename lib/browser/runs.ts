import { A_BOOLEAN, A_STRING, checkOptions } from '../base/check.js';
import { messageOf, TickbackError } from '../base/errors.js';
import { nextTask } from '../base/scheduler.js';
import type { Crash } from '../recording/types.js';
import { deleteRun, openDatabase, readFile, readRuns, type Run } from './database.js';

export const DEFAULT_NAME = 'game';
const KEPT_RUNS = 3;
/** After a reload, the browser may take a moment to release the old page's lock. */
const LOCK_RELEASE_MS = 250;

export interface PreviousRun {
  /** For `load`, `readRecording` or `downloadRecording`. */
  readonly bytes: ReturnType<Uint8Array['slice']>; // Uint8Array<ArrayBuffer>, which TypeScript before 5.7 cannot read.
  /** When its last frames were stored, as `Date.now` gives it. */
  readonly savedAt: number;
  readonly label: string | undefined;
  /** Its uncaught error. A tab that was killed has none. */
  readonly crash: Crash | undefined;
}

const runningHere = new Set<string>();

/** Pages served over plain HTTP have no locks. */
function locks(): LockManager | undefined {
  return navigator.locks as LockManager | undefined;
}

/** A run holds a lock until it ends. The browser releases the lock even if the tab is killed. */
export function beginRun(): { id: string; end(): void } {
  const id = `tickback-${crypto.getRandomValues(new Uint32Array(3)).join('-')}`;
  runningHere.add(id);
  let release!: () => void;
  const ended = new Promise<void>((resolve) => (release = resolve));
  // Where locks are refused, so is storage, and that is reported.
  locks()
    ?.request(id, () => ended)
    .catch(() => undefined);
  return {
    id,
    end(): void {
      runningHere.delete(id);
      release();
    },
  };
}

/** Newest first. */
async function endedRuns(database: IDBDatabase, name: string): Promise<Run[]> {
  const runs = (await readRuns(database)).filter((run) => run.name === name && !runningHere.has(run.id));
  const unlocked = async (): Promise<Run[]> => {
    const held = (await locks()?.query())?.held ?? [];
    return runs.filter(({ id }) => !held.some((lock) => lock.name === id));
  };
  if ((await unlocked()).length < runs.length) await nextTask(LOCK_RELEASE_MS);
  return (await unlocked()).sort((a, b) => b.savedAt - a.savedAt);
}

/** Keeps the last few runs, and the last that crashed. */
export async function pruneRuns(database: IDBDatabase, name: string): Promise<void> {
  const runs = await endedRuns(database, name);
  const crashed = runs.find((run) => run.crash);
  for (const run of runs.slice(KEPT_RUNS)) if (run !== crashed) await deleteRun(database, run.id);
}

export interface PreviousRunOptions {
  /** The flight recorder's name. Default `game`. */
  name?: string;
  /** Only a run that had an uncaught error. Default false. */
  crashed?: boolean;
}

/** The last run that a flight recorder stored and that has ended: by a reload, a closed tab or a killed one. */
export async function previousRun(options: PreviousRunOptions = {}): Promise<PreviousRun | undefined> {
  checkOptions('previousRun', options, { name: A_STRING, crashed: A_BOOLEAN });
  let database: IDBDatabase | undefined;
  try {
    database = await openDatabase();
    const runs = await endedRuns(database, options.name ?? DEFAULT_NAME);
    const run = runs.find(({ crash }) => crash || !options.crashed);
    return run && { bytes: await readFile(database, run), savedAt: run.savedAt, label: run.label, crash: run.crash };
  } catch (cause) {
    const message = `The previous run cannot be read from IndexedDB (${messageOf(cause)}). Allow this site to store data.`;
    throw new TickbackError('CANNOT_READ', message, { cause });
  } finally {
    database?.close();
  }
}
