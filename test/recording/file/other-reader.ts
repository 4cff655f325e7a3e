// A second reader that follows docs/format.md and imports nothing of the library. It trusts its input.
import { inflateRawSync } from 'node:zlib';

const BLOCK = 16_384;
const LOCKS = new Map([
  ['frozen', Object.freeze],
  ['sealed', Object.seal],
  ['non-extensible', Object.preventExtensions],
]);
const scratch = Buffer.alloc(8);
const bitsOf = (double) => (scratch.writeDoubleLE(double), scratch.readBigUInt64LE());
const doubleOf = (bits) => (scratch.writeBigUInt64LE(BigInt.asUintN(64, bits)), scratch.readDoubleLE());
const wordOf = (float) => (scratch.writeFloatLE(float), scratch.readInt32LE());
const floatOf = (word) => (scratch.writeInt32LE(word | 0), scratch.readFloatLE());
const unzigzag = (code) => (code % 2 ? -(code + 1) / 2 : code / 2);
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

function streamOf(bytes) {
  let at = 0;
  const take = (count = bytes.length - at) => bytes.subarray(at, (at += count));
  const byte = () => bytes[at++];
  const varint = () => {
    const first = byte();
    return first < 128 ? first : first - 128 + 128 * varint();
  };
  return { take, byte, varint, double: () => take(8).readDoubleLE() };
}

export function readFile(file) {
  const blocks = new Map();
  const [chunks, fills] = [new Map(), new Map()];
  const withoutState = new Set();
  let info, origin;
  for (let at = 12; at < file.length; at += 20 + file.readUInt32LE(at + 8)) {
    const type = file.toString('latin1', at, at + 4);
    const { take, varint, double } = streamOf(file.subarray(at + 20, at + 20 + file.readUInt32LE(at + 8)));
    const packed = () => inflateRawSync(take((varint(), undefined)));
    if (type === 'TBin') info = JSON.parse(take());
    if (type === 'TBor') origin = JSON.parse(packed());
    if (type === 'TBbl') blocks.set(varint(), packed());
    if (type === 'TBkf' || type === 'TBfk') {
      const [first, , rowCount, cellCount] = [double(), double(), varint(), varint()];
      const [rows, cells] = [rowCount * 24, cellCount * 8].map((bytes) => times(Math.ceil(bytes / BLOCK), varint));
      (type === 'TBkf' ? chunks : fills).set(first, { first, rowCount, rows, cells, runs: [], count: 0 });
    }
    if (type === 'TBfr' || type === 'TBfn' || type === 'TBff') {
      const [chunk, skipped, count] = [(type === 'TBff' ? fills : chunks).get(double()), varint(), varint()];
      for (let runs = type === 'TBfn' ? varint() : 0, next = chunk.first + skipped; runs > 0; runs--) {
        next += varint();
        times(varint(), () => withoutState.add(next++));
      }
      chunk.runs.push(packed());
      chunk.count += count;
    }
  }

  function frame(number) {
    const among = (all) => [...all.values()].find(({ first, count }) => first <= number && number < first + count);
    const fill = withoutState.has(number) && among(fills);
    const chunk = fill || among(chunks);
    const [table, cells] = [chunk.rows, chunk.cells].map((ids) => {
      const memory = Buffer.alloc(2 ** 20);
      ids.forEach((id, index) => blocks.get(id)?.copy(memory, index * BLOCK));
      return memory;
    });
    const rows = times(chunk.rowCount, (handle) => times(4, (word) => table.readUInt32LE(handle * 24 + word * 4)));
    decodeFrames(streamOf(Buffer.concat(chunk.runs)), number - chunk.first + 1, rows, cells);
    const valueOf = valuesOf(rows, cells);
    return { roots: fill || !withoutState.has(number) ? valueOf(6) : undefined, notes: valueOf(7) };
  }
  return { info, origin, frame };
}

const slotsOf = (kind, size) => (kind === 9 ? 3 : kind >= 10 && kind <= 12 ? 1 : size);

function decodeFrames(input, count, rows, cells) {
  const { take, byte, varint, double } = input;
  const box = (cell, handle) => cells.writeBigUInt64LE((0x7ffc0000n << 32n) | BigInt(handle), cell * 8);
  const readSlot = (cell) => {
    const code = varint();
    if (code % 4 < 2) box(cell, code >>> 2);
    else cells.writeDoubleLE(code % 4 === 2 ? unzigzag(code >>> 2) : double(), cell * 8);
  };
  const lanes = [numberLane(input, cells), wordLane(input, cells)];
  while (count > 0) {
    const op = byte();
    if (op === 1) count--;
    if (op === 8) for (const lane of lanes) decodeLane(input, lane);
    // This reader has no use for ids.
    if (op === 13) times((double(), varint()), () => [varint(), double()]);
    if (op === 1 || op === 13 || (op >= 8 && op <= 11)) continue;
    const handle = varint();
    if (op === 4 || op === 5) rows[handle] = [byte(), varint(), varint(), varint()];
    const [kind, , position, size] = rows[handle];
    if (op === 2) readSlot(position + varint());
    else if (op === 3) {
      const offset = varint();
      take(varint()).copy(cells, position * 8 + offset);
    } else if (op === 4 || op === 5) {
      const slots = slotsOf(kind, size);
      times(slots, (index) => readSlot(position + index));
      take((size - slots) * 8).copy(cells, (position + slots) * 8);
    } else if (op === 6) {
      const old = streamOf(Buffer.from(cells.subarray(position * 8, (position + size) * 8)));
      const start = varint();
      let end = start;
      for (let edits = varint(); edits > 0; edits--) {
        end += old.take(varint() * 8).copy(cells, end * 8) / 8;
        old.take(varint() * 8);
        times(varint(), () => box(end++, 0));
      }
      end += old.take().copy(cells, end * 8) / 8;
      rows[handle].splice(2, 2, start, end - start);
    } else if (op === 12) {
      const slot = position + varint();
      const [old, successor] = [cells.readUInt32LE(slot * 8), varint()];
      [rows[successor], rows[old]] = [rows[old], [0, 0, 0, 0]];
      box(slot, successor);
      times(rows[successor][3], (index) => readSlot(rows[successor][2] + index));
    } else rows[handle] = [0, 0, 0, 0];
  }
}

function decodeLane({ take, varint }, { members, start, next, continued }) {
  let position = 0;
  for (let joins = varint(); joins > 0; joins--) {
    const value = start((position += unzigzag(varint())));
    members.push({ position, a: value, b: value, c: value, isNew: true });
  }
  const codes = take(Math.ceil(members.length / 4));
  const leavers = [];
  members.forEach((member, index) => {
    const value = next(member, (codes[index >> 2] >> ((index % 4) * 2)) & 3);
    if (value === undefined) return leavers.unshift(index);
    const c = member.isNew ? continued(member.a, value) : member.b;
    Object.assign(member, { a: value, b: member.a, c, isNew: false });
  });
  for (const index of leavers) {
    members[index] = members.at(-1);
    members.pop();
  }
}

function numberLane({ take, byte, varint, double }, cells) {
  function escaped(first, a, guess) {
    if (first === 0x17) return double();
    if (first === 0x1f) return ((a | 0) + unzigzag(varint())) | 0;
    const code = [first, ...take(first & 7)].reduceRight((sum, each) => sum * 256n + BigInt(each), 0n) >> 3n;
    return doubleOf(bitsOf(Number.isNaN(guess) ? 0 : guess) + (code % 2n ? -(code + 1n) / 2n : code / 2n));
  }
  return {
    members: [],
    start: (position) => (Number.isNaN(cells.readDoubleLE(position * 8)) ? 0 : cells.readDoubleLE(position * 8)),
    continued: (a, value) => 2 * a - value,
    next({ position, a, b, c }, code) {
      const guess = 3 * (a - b) + c;
      const first = code === 3 ? byte() : undefined;
      if (first === 0x0f) cells.writeDoubleLE(a, position * 8);
      if (first === 0x0f || first === 0x07) return undefined;
      const bits = bitsOf(guess);
      const nudged = ((bits >> 32n) << 32n) | BigInt.asUintN(32, bits + BigInt(code - 1));
      const value = code === 3 ? escaped(first, a, guess) : doubleOf(nudged);
      cells.writeDoubleLE(value, position * 8);
      return value;
    },
  };
}

function wordLane({ varint }, cells) {
  return {
    members: [],
    start: (position) => cells.readInt32LE(position * 4),
    continued: (a, value) => wordOf(2 * floatOf(a) - floatOf(value)),
    next({ position, a, b, c }, code) {
      const float = Math.fround(3 * (floatOf(a) - floatOf(b)) + floatOf(c));
      const error = code === 3 ? unzigzag(varint()) : code - 1;
      const leaves = code === 3 && error === 0;
      const word = leaves ? a : ((Number.isFinite(float) ? wordOf(float) : a) + error) | 0;
      cells.writeInt32LE(word, position * 4);
      return leaves ? undefined : word;
    },
  };
}

function valuesOf(rows, cells) {
  const HOLE = Symbol();
  const made = new Map([undefined, null, false, true, NaN, HOLE].entries());
  const slot = (cell) => {
    const number = cells.readDoubleLE(cell * 8);
    return Number.isNaN(number) ? valueOf(cells.readUInt32LE(cell * 8)) : number;
  };
  const pairs = (list) => times(list.length / 2, (index) => list.slice(index * 2, index * 2 + 2));

  function valueOf(handle) {
    if (made.has(handle)) return made.get(handle);
    const [kind, shapeHandle, position, size] = rows[handle];
    const container = [, {}, {}, [], [], new Map(), new Set(), new Date(0)][kind];
    if (container) made.set(handle, container);
    const slots = times(slotsOf(kind, size), (index) => slot(position + index));
    const shape = shapeHandle ? valueOf(shapeHandle) : [];
    const raw = (length) => cells.subarray((position + slots.length) * 8).subarray(0, length);
    if (!container) return made.set(handle, simpleValue(kind, slots, shape, raw)).get(handle);

    for (const [key] of pairs(shape.slice(5))) container[key] = slots.shift();
    if (kind === 2 || kind === 4) for (const [key, value] of pairs(slots)) container[key] = value;
    if (kind === 3) container.length = slots.length;
    if (kind === 3) slots.forEach((value, index) => value === HOLE || (container[index] = value));
    if (kind === 5) for (const [key, value] of pairs(slots)) container.set(key, value);
    if (kind === 6) for (const value of slots) container.add(value);
    if (kind === 7) container.setTime(slots[0]);
    LOCKS.get(shape[1])?.(container);
    return container;
  }
  return valueOf;
}

function simpleValue(kind, slots, shape, raw) {
  const [first] = slots;
  const text = () => (first < 0 ? raw(-first * 2).toString('utf16le') : raw(first).toString('latin1'));
  if (kind === 8) return first;
  if (kind === 9) {
    const [, offset, length] = slots;
    const bytes = first?.byteLength ? first.slice(offset, offset + length) : Uint8Array.from(raw(length)).buffer;
    return new globalThis[shape[1]](bytes);
  }
  if (kind === 10) return Uint8Array.from(raw(first)).buffer;
  if (kind === 11) return text();
  if (kind === 12) return BigInt(text());
  if (kind === 13) return slots;
  if (first === 2) return Symbol.for(slots[3]);
  return Object.defineProperty(() => undefined, 'name', { value: slots[2] ?? slots[1] });
}
