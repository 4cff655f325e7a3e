import { inflateSync } from 'fflate';
import { damaged } from '../../store/bytes.js';
import { Chunk } from '../../store/chunk.js';
import { Dictionary, type Keyframe, ROW_BYTES } from '../../store/dictionary.js';
import { CELL_BYTES, FIRST_NODE, Handle, isNodeKind, Kind } from '../../store/format.js';
import { BLOCK_BYTES } from '../../store/memory.js';

/** No deflate stream grows more than this. */
const MAX_RATIO = 1032;

/** Bytes that are inflated when they are first needed. */
export class Packed {
  inflated: Uint8Array | undefined;

  constructor(
    readonly size: number,
    readonly deflated: Uint8Array,
  ) {
    if (size > deflated.length * MAX_RATIO) throw damaged('a size is wrong');
  }

  get bytes(): Uint8Array {
    try {
      // One extra byte of room reveals a stream that is longer than it declares.
      this.inflated ??= inflateSync(this.deflated, { out: new Uint8Array(this.size + 1) });
    } catch {
      throw damaged('a record does not inflate');
    }
    if (this.inflated.length !== this.size) throw damaged('a size is wrong');
    return this.inflated;
  }
}

/** A chunk as it is stored in a file, not yet inflated. */
export interface StoredChunk extends Omit<Keyframe, 'rows' | 'cells'> {
  readonly first: number;
  readonly blockIds: readonly number[];
  readonly runs: Packed[];
  readonly stateless: number[];
  count: number;
}

/** A chunk that is inflated and checked when anything but its range is first read, so that a long file opens quickly. */
export function lazyChunk(stored: StoredChunk, blocks: ReadonlyMap<number, Packed>): Chunk {
  const chunk = Object.create(Chunk.prototype) as Chunk;
  const fill = (): Chunk => Object.defineProperties(chunk, Object.getOwnPropertyDescriptors(inflate(stored, blocks)));
  for (const key of Object.keys(new Chunk(undefined as never, 0)) as (keyof Chunk)[]) {
    const isRange = key === 'first' || key === 'count' || key === 'stateless';
    Object.defineProperty(chunk, key, { configurable: true, get: () => (isRange ? stored[key] : fill()[key]) });
  }
  return chunk;
}

export function blockCount(bytes: number): number {
  return Math.ceil(bytes / BLOCK_BYTES);
}

function inflate(stored: StoredChunk, blocks: ReadonlyMap<number, Packed>): Chunk {
  const { rowCount, cellCount, nextId, blockIds } = stored;
  const blocksFrom = (start: number, bytes: number): (Uint8Array | undefined)[] =>
    blockIds.slice(start, start + blockCount(bytes)).map((id, index) => {
      const block = blocks.get(id);
      if (block && block.size !== Math.min(BLOCK_BYTES, bytes - index * BLOCK_BYTES)) throw damaged('a size is wrong');
      return block?.bytes;
    });
  const rows = blocksFrom(0, rowCount * ROW_BYTES);
  const keyframe = { rows, cells: blocksFrom(rows.length, cellCount * CELL_BYTES), rowCount, cellCount, nextId };
  if (!hasValidRows(keyframe)) throw damaged('a node has no place');
  const segments = stored.runs.map((run) => run.bytes);
  return new Chunk(keyframe, stored.first, stored.count, segments, stored.stateless);
}

/** Checks a keyframe's rows, which the decoder trusts. */
function hasValidRows(keyframe: Keyframe): boolean {
  const dictionary = new Dictionary();
  dictionary.load({ ...keyframe, cells: [], cellCount: 0 });
  // Nodes that overlap, or lie in a missing or repeated block, would let a small file describe a huge state.
  let room = [...new Set(keyframe.cells)].reduce((cells, block) => cells + (block?.length ?? 0) / CELL_BYTES, 0);
  for (let handle = FIRST_NODE; handle < keyframe.rowCount; handle++) {
    const kind = dictionary.kind(handle);
    const id = dictionary.id(handle);
    const position = dictionary.position(handle) >>> 0;
    const size = dictionary.size(handle) >>> 0;
    const isKnown = kind === Kind.Free ? id === 0 && size === 0 : isNodeKind(kind) && id > 0 && id < keyframe.nextId;
    if (!isKnown || size < dictionary.slots(handle) || position + size > keyframe.cellCount || (room -= size) < 0)
      return false;
  }
  return (
    !keyframe.rows.includes(undefined) &&
    dictionary.kind(Handle.Roots) === Kind.Map &&
    dictionary.kind(Handle.Notes) === Kind.Object
  );
}
