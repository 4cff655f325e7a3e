import type { Task } from '../../base/task.js';
import type { MovingView } from '../../recording/frame-view.js';
import { moveTo } from '../../recording/move-to.js';
import type { Dictionary } from '../../store/dictionary.js';
import { FIRST_NODE, Kind } from '../../store/format.js';
import type { Ring } from '../../store/ring.js';

/** A larger object or array is not taken for a constant. */
export const MAX_CONSTANT_SLOTS = 64;
const NODES_PER_STEP = 4096;
/** The frames that are sampled lie this far from each end. */
const DISTANCES = [0, 1, 7, 61];

/** Which small objects and arrays of a file change, judged from a few frames. Those that do not may be constants. */
export class Steadiness {
  /** By id, for the nodes that several of the frames have. */
  private readonly changes = new Map<number, boolean>();

  *measure(view: MovingView): Task<void> {
    const ids: number[] = [];
    const hashes: number[] = [];
    for (const frame of sampledFrames(view.source.ring)) {
      const { dictionary } = (yield* moveTo(view, frame)).cursor;
      for (let handle = FIRST_NODE; handle < dictionary.rowCount; handle++) {
        if (handle % NODES_PER_STEP === 0) yield;
        const id = isSmallData(dictionary, handle) ? dictionary.id(handle) : 0;
        const hash = id && hashOf(dictionary, handle);
        if (id && id === ids[handle] && !this.hasChanged(id)) this.changes.set(id, hash !== hashes[handle]);
        ids[handle] = id;
        hashes[handle] = hash;
      }
    }
  }

  hasChanged(id: number): boolean {
    return this.changes.get(id) === true;
  }

  /** True for a node that was seen several times, and always with the same contents. */
  isSteady(id: number): boolean {
    return this.changes.get(id) === false;
  }
}

export function isSmallData(dictionary: Dictionary, handle: number): boolean {
  const kind = dictionary.kind(handle);
  return (kind === Kind.Object || kind === Kind.Array) && dictionary.size(handle) <= MAX_CONSTANT_SLOTS;
}

function sampledFrames(ring: Ring): number[] {
  const frames = new Set(DISTANCES.flatMap((distance) => [ring.first + distance, ring.last - distance]));
  return [...frames].filter((frame) => ring.chunkAt(frame)).sort((a, b) => a - b);
}

function hashOf(dictionary: Dictionary, handle: number): number {
  const { words } = dictionary.cells;
  const start = dictionary.position(handle);
  let hash = dictionary.size(handle);
  for (let at = start; at < start + dictionary.size(handle); at++) {
    // Handles are reused, so a node counts by its id.
    const held = dictionary.handleAt(at);
    const low = held < FIRST_NODE ? words[at * 2] : dictionary.id(held);
    hash = Math.imul(Math.imul(hash ^ low, 0x9e3779b1) ^ words[at * 2 + 1], 0x85ebca6b);
    hash ^= hash >>> 15;
  }
  return hash;
}
