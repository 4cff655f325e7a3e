import { Handle } from '../../lib/store/format.js';

/** The nodes of the last frame that no root leads to. Each would be scanned, restored and kept for nothing. */
export function unreachedNodes(rewind) {
  const { dictionary } = rewind.history.view().reader;
  const reached = new Set<number>([Handle.Roots, Handle.Notes]);
  for (const handle of reached) {
    const slots = Array.from({ length: dictionary.slots(handle) }, (_, index) =>
      dictionary.handleAt(dictionary.position(handle) + index),
    );
    for (const child of [dictionary.shape(handle), ...slots]) if (child > Handle.Notes) reached.add(child);
  }
  return Array.from({ length: dictionary.rowCount }, (_, handle) => handle).filter(
    (handle) => (dictionary.id(handle) !== 0) !== reached.has(handle),
  );
}
