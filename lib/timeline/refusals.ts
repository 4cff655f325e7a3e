import { messageOf, warn } from '../base/errors.js';
import { byteLengthOf } from '../capture/classify/byte-range.js';
import type { ResolvedFrame } from '../capture/restore/resolved-frame.js';
import type { Refusal } from '../capture/restore/restore.js';
import { isBinary } from '../store/format.js';
import { type Node, NodeReader } from '../store/node-reader.js';
import { pathOfNode } from './node-path.js';

/** Finding each path takes a walk of the frame. */
const MAX_PATHS = 5;

/** Warns of the objects that a restore could not write: once for each object, in one line for each cause. */
export class RefusalWarnings {
  private readonly told = new WeakSet<object>();

  tell(resolved: ResolvedFrame, refusals: readonly Refusal[]): void {
    const byCause = new Map<string, number[]>();
    for (const refusal of refusals) {
      const object = resolved.valueOf(refusal.handle) as object;
      if (this.told.has(object)) continue;
      this.told.add(object);
      const cause = causeOf(resolved, refusal);
      if (!byCause.has(cause)) byCause.set(cause, []);
      byCause.get(cause)!.push(refusal.handle);
    }
    for (const [cause, handles] of byCause) warn(`${listPaths(resolved, handles)} could not be restored: ${cause}`);
  }
}

function causeOf(resolved: ResolvedFrame, refusal: Refusal): string {
  const { handle } = refusal;
  const object = resolved.valueOf(handle) as object;
  if ('error' in refusal)
    return `writing to it threw "${messageOf(refusal.error)}". If it is another library's proxy, make it opaque and bind its value.`;
  if (!isBinary(resolved.dictionary.kind(handle)))
    return 'it has been frozen or sealed since that frame, or it is a proxy that refuses writes. Freeze it before it is first recorded, or freeze a copy.';
  return byteLengthOf(object) === 0
    ? 'its buffer has been detached since that frame. Transfer a copy instead.'
    : 'its buffer had another length in that frame, and cannot be resized to it. Give the buffer its full length from the start.';
}

function listPaths({ dictionary }: ResolvedFrame, handles: readonly number[]): string {
  const reader = new NodeReader(dictionary);
  const paths = handles.slice(0, MAX_PATHS).map((handle) => pathOfNode(reader, reader.value(handle) as Node));
  const more = handles.length - paths.length;
  return [...new Set(paths)].join(', ') + (more > 0 ? ` and ${more} more` : '');
}
