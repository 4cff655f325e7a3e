import fc from 'fast-check';
import { ByteComparer } from '../../../lib/capture/scan/compare-bytes.js';
import { Chunk } from '../../../lib/store/chunk.js';
import { Cursor } from '../../../lib/store/cursor.js';
import { BOXED, Handle, Kind, Op } from '../../../lib/store/format.js';
import { FrameWriter } from '../../../lib/store/frame-writer.js';
import { Ring } from '../../../lib/store/ring.js';
import { someCourses } from '../courses.js';

// The kernels and the JavaScript that stands in for them must agree on every byte, so each test runs both.

const NUMBERS = 2503;
const WORDS = 9002;

/** `refuses` says, each time the kernels are asked for, whether JavaScript must do the work. */
function rationKernels({ arena }, refuses: () => boolean) {
  const open = arena.open.bind(arena);
  const uses = { count: 0 };
  arena.open = (bytes) => {
    const kernels = refuses() ? undefined : open(bytes);
    if (kernels) uses.count++;
    return kernels;
  };
  return uses;
}

const ALWAYS = () => false;
const NEVER = () => true;
function sometimes() {
  let asked = 0;
  return () => ++asked % 7 < 3;
}

// Only so many memories are made until a collection frees some. Here each counts as freed at once.
Object.assign(globalThis, {
  FinalizationRegistry: function (collected) {
    this.register = collected;
  },
});

const cellsOf = ({ cells, cellCount }) => Buffer.from(cells.bytes.slice(0, cellCount * 8));

/** Each member follows one of the courses with a delay of its own. Some frames have an op before or after the lanes. */
function write(courses: number[][], refuses: () => boolean) {
  const writer = new FrameWriter(Infinity);
  const { dictionary, out } = writer;
  const uses = rationKernels(dictionary, refuses);
  const [list, buffer] = [writer.reserve(0), writer.reserve(0)];
  const start = writer.allocate(list, Kind.Array, 0, NUMBERS);
  const header = writer.allocate(buffer, Kind.Buffer, 0, 1 + WORDS / 2);
  dictionary.cells.numbers[header] = WORDS * 4;
  const floats = new Float32Array(WORDS);
  const integers = new Int32Array(floats.buffer);
  const comparer = new ByteComparer(floats.buffer, Kind.Buffer);
  const chunk = new Chunk(writer.keyframe(), 0);
  const frames: Buffer[] = [];

  for (let frame = 0; frame < 24; frame++) {
    const valueOf = (member) => {
      const course = courses[member % courses.length];
      const value = course[(frame + (member % 11)) % course.length] ?? 0;
      return member % 3 === 0 ? member + frame * frame * 0.1 : value;
    };
    writer.nextFrame();
    if (frame % 5 === 4) writer.setNumber(list, start + 3, -frame);
    writer.openLanes();
    for (let member = 0; member < NUMBERS; member++) {
      const value = valueOf(member);
      if (Object.is(value, dictionary.cells.numbers[start + member])) continue;
      if (Number.isNaN(value)) writer.setHandle(list, start + member, Handle.NaN, BOXED);
      else writer.setNumber(list, start + member, value);
    }
    for (let member = 0; member < WORDS; member++) {
      if (member < 8192 && (member >> 9) % 4 === frame >> 3) continue;
      (member % 5 === 0 ? integers : floats)[member] = valueOf(member) || 0;
    }
    comparer.compare(writer, buffer);
    writer.closeLanes();
    if (frame % 7 === 6) writer.setNumber(list, start, frame);
    out.byte(Op.End);
    chunk.append(out.bytes, out.length);
    frames.push(cellsOf(dictionary));
    expect(
      frames[frame].subarray((header + 1) * 8, (header + 1) * 8 + WORDS * 4).equals(Buffer.from(floats.buffer)),
    ).toBe(true);
  }
  return { chunk, frames, bytes: Buffer.concat(chunk.storedSegments()), uses };
}

function reader(chunk: Chunk, refuses: () => boolean) {
  const cursor = new Cursor(new Ring([chunk]));
  const uses = rationKernels(cursor.dictionary, refuses);
  return { uses, at: (frame) => (cursor.seek(frame), cellsOf(cursor.dictionary)) };
}

test('the kernels write the same bytes as JavaScript, and each reads them to the same values', () => {
  const property = fc.property(someCourses, (courses) => {
    const { chunk, frames, bytes, uses } = write(courses, NEVER);
    const withKernels = write(courses, ALWAYS);
    expect([uses.count, withKernels.uses.count > 0]).toEqual([0, true]);
    expect(withKernels.bytes.equals(bytes)).toBe(true);
    expect(write(courses, sometimes()).bytes.equals(bytes)).toBe(true);
    for (const refuses of [NEVER, ALWAYS, sometimes()]) {
      const { at, uses } = reader(chunk, refuses);
      expect([23, 2, 3, 4, 13, 12, 22].filter((frame) => !at(frame).equals(frames[frame]))).toEqual([]);
      expect(uses.count > 0).toBe(refuses !== NEVER);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 20, endOnFailure: true });
});

test('a damaged frame is refused by both, or read by both', () => {
  const { chunk, bytes } = write([[1.5, 2, -0, NaN, 7, 7, 1e300]], NEVER);
  const outcome = (damaged, refuses) => {
    try {
      reader(new Chunk(chunk.keyframe, 0, 3, [damaged]), refuses).at(2);
      return 'read';
    } catch (error) {
      return error.code ?? error;
    }
  };
  const outcomes = new Set();
  for (let trial = 0; trial < 60; trial++) {
    const at = trial * 1543;
    const damaged =
      trial % 3 === 0 ? bytes.subarray(0, at + 1) : Buffer.from(bytes).fill(trial % 3 === 1 ? 255 : 2, at, at + 6);
    expect([trial, outcome(damaged, ALWAYS)]).toEqual([trial, outcome(damaged, NEVER)]);
    outcomes.add(outcome(damaged, NEVER));
  }
  expect(outcomes).toEqual(new Set(['read', 'DAMAGED']));
});
