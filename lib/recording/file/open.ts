import { Inflate } from 'fflate';
import { TickbackError } from '../../base/errors.js';
import type { Task } from '../../base/task.js';
import type { MovingView } from '../frame-view.js';
import { moveToNotes } from '../move-to.js';
import type { History } from '../recording.js';
import { Contents } from './read.js';
import type { Packed } from './stored-chunk.js';

/** A record that inflates to more than this is given to the inflater a little at a time. */
const WHOLE_BYTES = 2 ** 17;
const PIECE_BYTES = 2 ** 13;

/**
 * `readRecording` in short slices, for a page that must stay responsive. It also inflates every chunk now, where
 * `readRecording` waits for the first read, so that no later read is long. The bytes are not copied, and must not change.
 */
export function* openTask(bytes: Uint8Array, onProgress: (share: number) => void, maxBytes?: number): Task<History> {
  const contents = new Contents(maxBytes);
  const history = yield* contents.read(bytes);
  let done = 0;
  for (const packed of contents.allPacked) {
    yield* inflateTask(packed);
    yield onProgress((done += packed.deflated.length) / bytes.length);
  }
  const { chunks, first, last } = history.source.ring;
  for (const chunk of chunks) yield unlessDamaged(() => chunk.keyframe);
  // If the description has no crash, `crash` will read the last frame, so decode that now.
  if (chunks.length > 0 && !history.details.crash)
    yield* moveToNotes(history.view(Math.max(first, chunks.at(-1)!.first)) as MovingView, last);
  return history;
}

/** Ignores damage for now. Reading a damaged frame reports it later, and the other frames can still be read. */
function unlessDamaged(read: () => unknown): void {
  try {
    read();
  } catch (error) {
    if (!(error instanceof TickbackError)) throw error;
  }
}

function* inflateTask(packed: Packed): Task<void> {
  const { size, deflated } = packed;
  if (size <= WHOLE_BYTES) return unlessDamaged(() => packed.bytes);
  const whole = new Uint8Array(size);
  let length = 0;
  const inflater = new Inflate((part) => {
    whole.set(part, length);
    length += part.length;
  });
  try {
    for (let at = 0; at < deflated.length; at += PIECE_BYTES)
      yield inflater.push(deflated.subarray(at, at + PIECE_BYTES), at + PIECE_BYTES >= deflated.length);
  } catch {
    // The stream is broken or longer than it declares. `packed.bytes` reports that when it is read.
    return;
  }
  if (length === size) packed.inflated = whole;
}
