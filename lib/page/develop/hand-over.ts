// What a page leaves for itself when it loads again.
import { TickbackError } from '../../base/errors.js';
import { listen } from '../../base/host.js';
import { resultOf } from '../../browser/result-of.js';

const KEY = 'tickback.hand-over';
const DATABASE = 'tickback-hand-over';
const STORE = 'runs';

export interface HandOver {
  /**
   * - `edit`: a source file has changed, and the page comes back paused.
   * - `continue`: the game is to go on from a frame that a restore cannot reach.
   * - `show`: the user wants a frame of a lost stretch, and the page comes back paused.
   * - `view`: a file has been dropped on the panel.
   */
  readonly purpose: 'edit' | 'continue' | 'show' | 'view';
  /** Deflated, in base64. There is none for a game with a rewind of its own, which comes back through its state. */
  readonly log?: string;
  /** The frame that was shown. */
  readonly frame?: number;
  /** Why a restore was not enough. */
  readonly reason?: string;
  /** Whether the run began on a tester's log. */
  readonly isGuest?: boolean;
}

/** A run that is to be listed beside the new one. */
export interface OldRun {
  readonly name: string;
  readonly bytes: Uint8Array;
}

/** The log is needed before the page's first script, so it must be in a storage that answers at once. */
export class HandOverStore {
  private readonly write: ((text: string) => void) | undefined;
  /** What the page before this one has left. */
  readonly received: HandOver | undefined;

  /** Create it before the recorder's hooks are in place. */
  constructor() {
    try {
      const storage = sessionStorage;
      this.write = storage.setItem.bind(storage, KEY);
      this.received = (JSON.parse(storage.getItem(KEY) ?? 'null') as HandOver | null) ?? undefined;
      storage.removeItem(KEY);
    } catch {
      // A sandboxed frame has no storage. `leave` says so.
    }
  }

  leave(handOver: HandOver): void {
    try {
      this.write!(JSON.stringify(handOver));
    } catch (cause) {
      const message =
        "The page's log does not fit in sessionStorage. Save it, and open it with tickback view FILE --page.";
      throw new TickbackError('FILE_TOO_LARGE', message, { cause });
    }
  }
}

export function decodeBase64(text: string): Uint8Array {
  const binary = atob(text);
  return new Uint8Array(binary.length).map((_, at) => binary.charCodeAt(at));
}

export async function storeOldRuns(runs: readonly OldRun[]): Promise<void> {
  await inStore((store) => store.put(runs, location.pathname));
}

export async function oldRuns(): Promise<readonly OldRun[]> {
  return (await inStore((store) => store.get(location.pathname) as IDBRequest<OldRun[] | undefined>)) ?? [];
}

async function inStore<T>(ask: (store: IDBObjectStore) => IDBRequest<T>): Promise<T> {
  const opening = indexedDB.open(DATABASE, 1);
  listen(opening, 'upgradeneeded', () => opening.result.createObjectStore(STORE));
  const database = await resultOf(opening);
  try {
    const transaction = database.transaction(STORE, 'readwrite');
    const request = ask(transaction.objectStore(STORE));
    await new Promise((resolve, reject) => {
      listen(transaction, 'complete', resolve);
      listen(transaction, 'abort', () => reject(transaction.error));
    });
    return request.result;
  } finally {
    database.close();
  }
}
