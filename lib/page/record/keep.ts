// Keeps the log in IndexedDB as it grows, so that it outlives a tab that is killed.
import { messageOf, warn } from '../../base/errors.js';
import { host, listen, realDateNow } from '../../base/host.js';
import { resultOf } from '../../browser/result-of.js';
import type { Recorder } from './recorder.js';

const DATABASE = 'tickback-page-log';
const STORE = 'pieces';
const EVERY_MS = 500;
/** Besides this one. */
const KEPT_RUNS = 2;

/** A piece's key: the page's path, when its run began, and its place in that run. */
type Key = [page: string, run: number, index: number];

export class LogKeeper {
  private readonly page = location.pathname;
  private readonly run = realDateNow();
  private database: IDBDatabase | undefined;
  private readonly opened: Promise<void>;
  private stored = 0;

  constructor(private readonly recorder: Recorder) {
    this.opened = this.open().catch((error: unknown) => this.giveUp(error));
    const store = (): void => this.store();
    host.setInterval(store, EVERY_MS);
    listen(window, 'pagehide', store);
    recorder.crashListeners.push(store);
  }

  /** The log of this page's last run before this one. */
  async previous(): Promise<string | undefined> {
    await this.opened;
    const run = (await this.earlierRuns()).pop();
    if (run === undefined) return undefined;
    return (await this.request<string[]>((store) => store.getAll(this.runs(run, run)))).join('');
  }

  private async open(): Promise<void> {
    const opening = indexedDB.open(DATABASE, 1);
    listen(opening, 'upgradeneeded', () => opening.result.createObjectStore(STORE));
    this.database = await resultOf(opening);
    listen(this.database, 'versionchange', () => this.giveUp('another page has deleted its database'));
    const newestDropped = (await this.earlierRuns()).at(-KEPT_RUNS - 1);
    if (newestDropped) await this.request((store) => store.delete(this.runs(0, newestDropped)));
  }

  private store(): void {
    const pieces = this.recorder.log.allPieces();
    while (this.database && this.stored < pieces.length) {
      const key: Key = [this.page, this.run, this.stored++];
      this.request((store) => store.put(pieces[key[2]], key)).catch((error: unknown) => this.giveUp(error));
    }
  }

  private async earlierRuns(): Promise<number[]> {
    if (!this.database) return [];
    const keys = await this.request<IDBValidKey[]>((store) => store.getAllKeys(this.runs(0, this.run - 1)));
    return [...new Set((keys as Key[]).map(([, run]) => run))];
  }

  private runs(first: number, last: number): IDBKeyRange {
    return IDBKeyRange.bound([this.page, first], [this.page, last, Infinity]);
  }

  private async request<T>(ask: (store: IDBObjectStore) => IDBRequest<T>): Promise<T> {
    const transaction = this.database!.transaction(STORE, 'readwrite');
    const request = ask(transaction.objectStore(STORE));
    // A page that hangs could not commit by itself.
    transaction.commit();
    return resultOf(request);
  }

  private giveUp(error: unknown): void {
    if (this.database || this.stored === 0)
      warn(`The input log is not being kept in IndexedDB: ${messageOf(error)}. Tickback.save() still gives it.`);
    this.database?.close();
    this.database = undefined;
  }
}
