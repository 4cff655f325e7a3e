// Code that goes on after an `await` or in a promise's callback runs outside the update, and no replay runs it again.
// So its writes to variables are traced as they happen.
import { parsePath } from '../base/path.js';
import { rewrittenCode } from '../base/rewritten.js';
import { virtualField } from '../capture/classify/properties.js';
import type { InputFeeder } from '../replay/input-feeder.js';
import type { Chunk } from '../store/chunk.js';
import type { Node } from '../store/node-reader.js';
import type { Timeline } from '../timeline/timeline.js';
import { takeStack } from './stack.js';

/** Taking a stack costs some microseconds. A frame with more such writes keeps none. */
const MAX_WRITES = 64;

interface LateWrite {
  readonly name: string;
  readonly stack: () => string;
}

/** By frame. They go when their chunk is evicted. */
const byChunk = new WeakMap<Chunk, Map<number, LateWrite[]>>();

export function traceLateWrites(timeline: Timeline): void {
  const code = rewrittenCode();
  if (!code) return;
  let open: LateWrite[] = [];
  const listener: typeof code.onLateWrite = (name, entry) => {
    if (!timeline.paused && open.length <= MAX_WRITES) open.push({ name, stack: takeStack(entry) });
  };
  code.onLateWrite = listener;
  timeline.events.subscribe({
    next({ frame, cause }): void {
      code.isAfterWait = false;
      if (open.length === 0) return;
      const chunk = cause === 'record' && open.length <= MAX_WRITES && timeline.recorder.branch.ring.chunkAt(frame);
      if (chunk) byChunk.set(chunk, (byChunk.get(chunk) ?? new Map()).set(frame, open));
      open = [];
    },
    complete(): void {
      if (code.onLateWrite === listener) code.onLateWrite = undefined;
    },
  });
}

/** The stack of such a write to a variable, if one line made all that the frame has to variables of that name. */
export function lateStackOf(timeline: Timeline, before: InputFeeder, path: string, frame: number): string | undefined {
  const chunk = timeline.recorder.branch.ring.chunkAt(frame);
  const writes = chunk && byChunk.get(chunk)?.get(frame);
  const [ref] = writes ? before.view.resolve(parsePath(path)) : [];
  if (!ref?.parent) return undefined;
  const { key } = ref.entry!;
  if (!virtualField(before.resolved.valueOf((ref.parent.value as Node).handle) as object, key)) return undefined;
  const stacks = writes!.filter(({ name }) => name === key).map(({ stack }) => stack());
  return new Set(stacks.map((stack) => stack.split('\n')[0])).size === 1 ? stacks.at(-1) : undefined;
}
