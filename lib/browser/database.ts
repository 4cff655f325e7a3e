import { type Batch, INFO_KEY } from '../flight/journal.js';
import { concat, headerFor } from '../recording/file/records.js';
import type { Crash } from '../recording/types.js';
import { resultOf } from './result-of.js';

const DATABASE = 'tickback';
const RUNS = 'runs';
/** The records of each run's file, under `[run id, key]`. */
const PIECES = 'pieces';

/** One start of a flight recorder. Each has an id of its own, so tabs cannot overwrite each other. */
export interface Run {
  /** Some frames lack their state. Older runs do not say. */
  readonly isSparse?: boolean;
  readonly id: string;
  readonly name: string;
  readonly savedAt: number;
  readonly label: string | undefined;
  readonly crash: Crash | undefined;
}

export async function openDatabase(): Promise<IDBDatabase> {
  const request = indexedDB.open(DATABASE, 1);
  request.onupgradeneeded = (): void => {
    request.result.createObjectStore(RUNS, { keyPath: 'id' });
    request.result.createObjectStore(PIECES);
  };
  const database = await resultOf(request);
  // An open connection would block whoever deletes the database.
  database.onversionchange = (): void => database.close();
  return database;
}

/**
 * Stores a batch, all or nothing. It is handed to the browser before this returns, so it can outlive the page.
 * Resolves to whether the run was there before. With no batch, it only finds that out.
 */
export async function storeBatch(database: IDBDatabase, run: Run, batch: Batch | undefined): Promise<boolean> {
  const counts = await change(database, (runs, pieces) => {
    const before = [runs.count(run.id), pieces.count([run.id, INFO_KEY])];
    if (!batch) return before;
    if (batch.isWhole) pieces.delete(piecesOf(run.id));
    for (const key of batch.removed) pieces.delete([run.id, key]);
    for (const { key, bytes } of batch.added) pieces.put(bytes, [run.id, key]);
    runs.put(run);
    return before;
  });
  return counts.every(({ result }) => result > 0);
}

export function deleteRun(database: IDBDatabase, id: string): Promise<unknown> {
  return change(database, (runs, pieces) => [runs.delete(id), pieces.delete(piecesOf(id))]);
}

export function readRuns(database: IDBDatabase): Promise<Run[]> {
  return resultOf(database.transaction(RUNS).objectStore(RUNS).getAll() as IDBRequest<Run[]>);
}

export async function readFile(database: IDBDatabase, { id, isSparse = false }: Run): Promise<Uint8Array<ArrayBuffer>> {
  const request = database.transaction(PIECES).objectStore(PIECES).getAll(piecesOf(id));
  return concat([headerFor(isSparse), ...(await resultOf(request as IDBRequest<Uint8Array[]>))]);
}

function piecesOf(id: string): IDBKeyRange {
  return IDBKeyRange.bound([id, 0], [id, Infinity]);
}

function change<T>(database: IDBDatabase, edit: (runs: IDBObjectStore, pieces: IDBObjectStore) => T): Promise<T> {
  return new Promise((resolve, reject) => {
    const transaction = database.transaction([RUNS, PIECES], 'readwrite');
    transaction.onabort = (): void => reject(transaction.error);
    try {
      const result = edit(transaction.objectStore(RUNS), transaction.objectStore(PIECES));
      transaction.oncomplete = (): void => resolve(result);
      transaction.commit();
    } catch (error) {
      reject(error);
      transaction.abort();
    }
  });
}
