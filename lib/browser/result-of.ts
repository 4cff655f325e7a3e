import { listen } from '../base/host.js';

/** What a request to IndexedDB gives. Its listeners pass by a page's recorder. */
export function resultOf<T>(request: IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    listen(request, 'success', () => resolve(request.result));
    listen(request, 'error', () => reject(request.error));
  });
}
