import { deflateRawSync } from 'node:zlib';
import { isDeepStrictEqual } from 'node:util';
import { createRewind, readRecording, TickbackError } from 'tickback';
import { dump } from 'tickback/text';
import { concat, FILE_HEADER, RecordType, writeRecord } from '../../../lib/recording/file/records.js';
import { Op } from '../../../lib/store/format.js';
import { seededRandom } from '../../../sandbox/seeded-random.js';
import { craftFrom, doubles, fileOf, infoRecord, mutate, recordsOf, varints, withContent } from './craft.js';
import { errorOf, frameOf, intactFrames, startGame } from './runs.js';

// A clock that stands still makes the file, and so each seed's damage, the same in every run.
jest.mock('../../../lib/base/host.js', () => ({
  ...jest.requireActual('../../../lib/base/host.js'),
  realNow: () => 0,
  realDateNow: () => 0,
}));

const { rewind, play } = startGame();
play(63);
const saved = rewind.save();
const records = recordsOf(saved);
const truth = intactFrames(rewind.history).map((frame) => frameOf(rewind.history, frame));

const codeOf = (bytes, options) => errorOf(() => readRecording(bytes, options).get('game'))?.code;
const nth = (type, index) => records.filter((record) => record.type === type)[index];
const replacing = (old, record) => fileOf(records.map((each) => (each === old ? record : each)));
const offsetOf = (record) => Buffer.from(saved).indexOf(record.payload);

function wrongFrames(file) {
  return intactFrames(file).filter((frame) => !isDeepStrictEqual(frameOf(file, frame), truth[frame]));
}

describe('each kind of bad file has its own error', () => {
  const newer = saved.slice();
  newer.set([3, 0, 252, 255], 8);

  test.each([
    ['EMPTY_FILE', /is empty/, new Uint8Array(0)],
    ['NOT_A_RECORDING', /not a recording/, Buffer.from('{"frames": []}')],
    ['NEWER_VERSION', /format 3\. Update tickback/, newer],
    ['DAMAGED', /header/, saved.subarray(0, 5)],
    ['DAMAGED', /none of its frames/, saved.subarray(0, 200)],
    ['BAD_ARGUMENT', /Uint8Array/, 'run.tickback'],
  ])('%s: %s', (code, message, bytes) => {
    expect(errorOf(() => readRecording(bytes))).toMatchObject({ code, message: expect.stringMatching(message) });
  });
});

describe('a damaged file gives its intact chunks', () => {
  test('and says which frames are lost', () => {
    const bytes = saved.slice();
    bytes[offsetOf(nth(RecordType.Frames, 1)) + 30] ^= 1;
    const file = readRecording(bytes);
    expect(file.lost).toEqual([
      { from: 16, to: 31, message: 'Frames 16 to 31 are lost.' },
      { message: expect.stringMatching(/damaged or cut short: \d+ bytes/) },
    ]);
    expect([file.first, file.last, wrongFrames(file)]).toEqual([0, 63, []]);
    expect(file.series('game.time', { from: 15, to: 16 })).toEqual([15, undefined]);
    expect(errorOf(() => file.get('game', 20)).message).toMatch(/lost with a damaged part/);
  });

  test('when bytes are missing from its middle', () => {
    const at = offsetOf(nth(RecordType.Frames, 1)) + 30;
    expect(intactFrames(readRecording(concat([saved.subarray(0, at), saved.subarray(at + 50)])))).toHaveLength(48);
  });

  test('wherever it is cut', () => {
    const ends = [0, 1, 2, 3]
      .map((index) => nth(RecordType.Frames, index))
      .map((run) => offsetOf(run) + run.payload.length);
    for (let length = ends[0]; length < saved.length; length++) {
      const { last, lost, label } = readRecording(saved.subarray(0, length));
      const intact = ends.filter((end) => end <= length).length * 16;
      expect([last, label]).toEqual([intact - 1, 'build 7']);
      if (intact < 64) expect(lost[0]).toMatchObject({ from: intact, to: 63 });
    }
  });

  test('and says so if its description is gone', () => {
    const file = readRecording(fileOf(records.filter(({ type }) => type !== RecordType.Info)));
    expect([file.lost, wrongFrames(file)]).toEqual([[{ message: expect.stringMatching(/tick rate are lost/) }], []]);
  });

  test("and none of another file's, which has overwritten a part of it", () => {
    const other = startGame({ seed: 2 });
    other.play(63);
    const at = offsetOf(nth(RecordType.Frames, 1)) - 20;
    const file = readRecording(concat([saved.subarray(0, at), other.rewind.save()]));
    expect([file.last, wrongFrames(file)]).toEqual([15, []]);
  });
});

test('500 seeded mutations never give a wrong value, or a loss in silence', () => {
  let opened = 0;
  for (let seed = 1; seed <= 500; seed++) {
    let file;
    const error = errorOf(() => (file = readRecording(mutate(saved, seededRandom(seed)))));
    if (error) expect(error).toBeInstanceOf(TickbackError);
    if (error) continue;
    opened++;
    const isQuiet = intactFrames(file).length < 64 && file.lost.length === 0;
    expect({ seed, wrong: wrongFrames(file), isQuiet }).toEqual({ seed, wrong: [], isQuiet: false });
  }
  expect(opened).toBeGreaterThan(400);
});

describe('a crafted file, whose checksums are valid,', () => {
  const QUERIES = [
    (file) => file.series('*'),
    (file) => [file.crash, file.inputs(), file.logs(), file.plotNames(), file.plot('x')],
    (file) => file.diff(file.first, file.last),
    (file) => file.changes('game.npcs'),
    (file) => [file.find('any number became NaN'), file.find('game.npcs.*.hp > 2')],
    (file) => [file.costs(), file.coverage()],
    (file) => [...dump(file)],
    (file) => {
      const { rewind } = startGame();
      rewind.load(file);
      rewind.seek(file.first);
    },
  ];

  test('gives values or a TickbackError, for 1,000 seeded mutations', () => {
    const prototypes = () => [Object, Array, Map, Function].map(({ prototype }) => Reflect.ownKeys(prototype));
    const before = prototypes();
    for (const query of QUERIES) query(readRecording(saved));
    const foreign = new Map();
    let refused = 0;
    for (let seed = 1; seed <= Number(process.env.MUTATIONS ?? 1000); seed++) {
      const bytes = craftFrom(records, seededRandom(seed));
      const errors = QUERIES.map((query) => errorOf(() => query(readRecording(bytes, { maxBytes: 2 ** 22 })))).filter(
        Boolean,
      );
      if (errors.length > 0) refused++;
      for (const error of errors)
        if (!(error instanceof TickbackError)) foreign.set(error.stack.split('\n', 3).join('\n'), seed);
    }
    expect([...foreign]).toEqual([]);
    expect(refused).toBeGreaterThan(300);
    expect(prototypes()).toEqual(before);
  });

  const block = (size, content) => ({
    type: RecordType.Block,
    payload: concat([varints(1, size), deflateRawSync(content)]),
  });
  const keyframe = (...fields) => ({ type: RecordType.Keyframe, payload: concat(fields) });
  const lastRun = nth(RecordType.Frames, 3);
  const withOps = (...ops) =>
    replacing(
      lastRun,
      withContent(lastRun, (frames) => concat([...ops, frames])),
    );

  test('cannot declare more bytes than its limit, or than its stream could hold', () => {
    expect(codeOf(fileOf([...records, block(2 ** 31, Buffer.alloc(10))]))).toBe('FILE_TOO_LARGE');
    expect(codeOf(fileOf([...records, block(2 ** 28, Buffer.alloc(10))]))).toBe('DAMAGED');
    expect([codeOf(saved, { maxBytes: 5000 }), codeOf(saved, { maxBytes: 500_000 })]).toEqual([
      'FILE_TOO_LARGE',
      undefined,
    ]);
  });

  test('cannot inflate to more than it declares', () => {
    const bomb = concat([doubles(48), varints(0, 16, 100), deflateRawSync(Buffer.alloc(2 ** 24, 1))]);
    expect(codeOf(replacing(lastRun, { ...lastRun, payload: bomb }))).toBe('DAMAGED');
  });

  test('cannot declare a huge state', () => {
    expect(codeOf(fileOf([...records, keyframe(doubles(64, 9), varints(8, 2 ** 27))]))).toBe('FILE_TOO_LARGE');
  });

  test('cannot grow a huge state with one op', () => {
    expect(codeOf(withOps(varints(Op.Create, 500, 3, 0, 2 ** 27 - 1, 1, 0)))).toBe('DAMAGED');
  });

  test('cannot make a successor of what is no plain object', () => {
    const [notes, roots] = [7, 6];
    expect(codeOf(withOps(varints(Op.Replace, notes, 0, 500)))).toBe('DAMAGED');
    expect(codeOf(withOps(varints(Op.Replace, roots, 1, 500)))).toBe('DAMAGED');
    expect(codeOf(withOps(varints(Op.Replace, roots, 99, 500)))).toBe('DAMAGED');
  });

  test('cannot hand the game a proxy of what is no object', () => {
    const [{ value: game }] = rewind.history.view().resolve([{ type: 'name', name: 'game' }]);
    const [born, proxyOfNull] = [6, (1 << 2) | 1];
    const bytes = withOps(varints(Op.Set, game.handle, born, proxyOfNull));
    expect(errorOf(() => startGame().rewind.load(bytes))).toMatchObject({ code: 'DAMAGED' });
  });

  test('cannot span more frames than a series could hold', () => {
    const moved = (record) => ({ ...record, payload: concat([doubles(2 ** 40), record.payload.subarray(8)]) });
    expect(codeOf(fileOf([...records, moved(nth(RecordType.Keyframe, 3)), moved(lastRun)]))).toBe('FILE_TOO_LARGE');
  });

  test('cannot nest or pollute through its description', () => {
    expect(codeOf(fileOf([...records, infoRecord('['.repeat(2 ** 21))]))).toBe('DAMAGED');
    const info = '{"first":0,"last":63,"tickRate":60,"label":{"a":1},"__proto__":{"polluted":1}}';
    expect([readRecording(fileOf([...records, infoRecord(info)])).label, {}.polluted]).toEqual([undefined, undefined]);
  });

  test('cannot make the reader check the same bytes over and over', () => {
    const header = writeRecord(RecordType.Block, 1, [new Uint8Array(2 ** 20)]).slice(0, 20);
    const bytes = concat([FILE_HEADER, ...Array(100_000).fill(header)]);
    expect(errorOf(() => readRecording(bytes)).message).toMatch(/records overlap/);
  });
});

test('a chain of 20,000 objects is read and printed without running out of stack', () => {
  const deep = createRewind();
  let chain = { depth: 0 };
  for (let depth = 1; depth < 20_000; depth++) chain = { next: chain };
  deep.track('chain', chain);
  deep.record();
  const file = readRecording(deep.save());
  let length = 0;
  for (let link = file.get('chain'); link; link = link.next) length++;
  expect(length).toBe(20_000);
  expect([...dump(file)].at(-1)).toContain('{ depth: 0 }');
});
