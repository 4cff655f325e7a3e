import { messageOf, warn } from '../base/errors.js';
import { byteLengthOf } from '../capture/classify/byte-range.js';
import type { ResolvedFrame } from '../capture/restore/resolved-frame.js';
import type { Refusal } from '../capture/restore/restore.js';
import { isBinary } from '../store/format.js';
import { type Node, NodeReader } from '../store/node-reader.js';
import { pathOfNode } from './node-path.js';

/** Finding each path takes a walk of the frame. */
const MAX_PATHS = 5;

/** The objects that a restore could not write, for one reason. */
export interface Refused {
  /** With the remedy. */
  readonly reason: string;
  readonly count: number;
  /** Those of the first few. */
  readonly paths: readonly string[];
}

/** Warns of the objects that a restore could not write: once for each object, in one line for each reason. */
export class RefusalWarnings {
  /** What the last restore could not write. */
  last: readonly Refused[] = [];
  /** The reason that was given for each object. */
  private readonly told = new WeakMap<object, Refused>();

  tell(resolved: ResolvedFrame, refusals: readonly Refusal[]): void {
    const objectOf = (handle: number): object => resolved.valueOf(handle) as object;
    const byReason = new Map<string, number[]>();
    for (const refusal of refusals) {
      if (this.told.has(objectOf(refusal.handle))) continue;
      const reason = causeOf(resolved, refusal);
      if (!byReason.has(reason)) byReason.set(reason, []);
      byReason.get(reason)!.push(refusal.handle);
    }
    for (const [reason, handles] of byReason) {
      const refused = { reason, count: handles.length, paths: pathsOf(resolved, handles.slice(0, MAX_PATHS)) };
      for (const handle of handles) this.told.set(objectOf(handle), refused);
      const more = handles.length > MAX_PATHS ? ` and ${handles.length - MAX_PATHS} more` : '';
      warn(`${refused.paths.join(', ')}${more} could not be restored: ${reason}`);
    }
    this.last = [...new Set(refusals.map(({ handle }) => this.told.get(objectOf(handle))!))];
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

function pathsOf({ dictionary }: ResolvedFrame, handles: readonly number[]): string[] {
  const reader = new NodeReader(dictionary);
  return [...new Set(handles.map((handle) => pathOfNode(reader, reader.value(handle) as Node)))];
}
