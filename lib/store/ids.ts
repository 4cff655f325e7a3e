// A re-run numbers the objects that it spawns as they come, and the stored state after it has other ids for them.
// The op `Ids` makes the two agree, so that an id means one object on both sides of a stored state.
import { type ByteReader, ByteWriter, damaged } from './bytes.js';
import { Chunk } from './chunk.js';
import { Dictionary } from './dictionary.js';
import { FIRST_NODE, Op } from './format.js';

/** The id that a new node would take, and the one that it takes instead. */
export type Alias = readonly [id: number, alias: number];

/** `aliases` are in the order of their ids, none of which is below `nextId`. */
export function writeIds(out: ByteWriter, nextId: number, aliases: readonly Alias[]): void {
  out.byte(Op.Ids);
  out.double(nextId);
  out.varint(aliases.length);
  let previous = nextId;
  for (const [id, alias] of aliases) {
    out.varint(id - previous);
    out.double(alias);
    previous = id;
  }
}

/** Reads the op's operands into the dictionary and `aliases`. */
export function readIds(input: ByteReader, dictionary: Dictionary, aliases: Map<number, number>): void {
  const nextId = input.double();
  if (!Number.isInteger(nextId) || nextId < dictionary.nextId || nextId >= 2 ** 48) throw damaged('an id is wrong');
  dictionary.nextId = nextId;
  for (let count = input.varint(), id = nextId; count > 0; count--) {
    id += input.varint();
    const alias = input.double();
    if (!Number.isInteger(alias) || alias < 1 || alias >= nextId) throw damaged('an id is wrong');
    aliases.set(id, alias);
  }
}

/** New ids for the nodes that a re-run made: its alias for each that has one, and for the rest an id that is `shift` higher. */
export class Renumbering {
  constructor(
    private readonly firstId: number,
    private readonly shift: number,
    private readonly aliases: ReadonlyMap<number, number>,
  ) {}

  applyTo(dictionary: Dictionary): void {
    for (let handle = FIRST_NODE; handle < dictionary.rowCount; handle++) {
      const id = dictionary.id(handle);
      if (id >= this.firstId) dictionary.setId(handle, this.aliases.get(id) ?? id + this.shift);
    }
    dictionary.nextId += this.shift;
  }

  chunk(chunk: Chunk): Chunk {
    const { keyframe, first, count } = chunk;
    const rows = new Dictionary();
    rows.load({ ...keyframe, cells: [], cellCount: 0 });
    this.applyTo(rows);
    const aliases = [...this.aliases].filter(([id]) => id >= keyframe.nextId).sort(([a], [b]) => a - b);
    const [head, ...rest] = chunk.storedSegments();
    const out = new ByteWriter();
    writeIds(
      out,
      rows.nextId,
      aliases.map(([id, alias]) => [id + this.shift, alias]),
    );
    out.raw(head);
    const renumbered = { ...keyframe, rows: rows.keyframe().rows, nextId: rows.nextId };
    return new Chunk(renumbered, first, count, [out.bytes.slice(0, out.length), ...rest]);
  }
}
