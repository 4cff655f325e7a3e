import { createRewind, readRecording } from 'tickback';
import { crc32, RecordType } from '../../../lib/recording/file/records.js';
import { seededRandom } from '../../../sandbox/seeded-random.js';
import { fileOf, recordsOf } from './craft.js';
import { errorOf, frameOf, intactFrames, startGame } from './runs.js';

test('a file holds each frame of the history, with its inputs, logs and plots', () => {
  const { rewind, play } = startGame();
  play(105);
  const file = readRecording(rewind.save());
  expect(file).toMatchObject({ first: 42, last: 105, tickRate: 30, label: 'build 7', crash: undefined, lost: [] });
  for (const frame of intactFrames(file).reverse())
    expect(frameOf(file, frame)).toEqual(frameOf(rewind.history, frame));
  expect(errorOf(() => file.get('game', 41)).code).toBe('FRAME_OUTSIDE_HISTORY');
});

test('it opens from an ArrayBuffer and from a part of one, and keeps no hold on either', () => {
  const { rewind, play } = startGame();
  play(20);
  const saved = rewind.save();
  const part = Buffer.concat([Buffer.alloc(3), saved]).subarray(3);
  const files = [readRecording(saved.buffer), readRecording(part)];
  saved.fill(0);
  part.fill(0);
  expect(files.map((file) => file.get('game.time'))).toEqual([20, 20]);
});

test('saving changes nothing, and gives the same bytes each time', () => {
  const { rewind, play, game } = startGame();
  play(20);
  rewind.seek(5);
  expect(rewind.save()).toEqual(rewind.save());
  expect([rewind.frame, game.time, readRecording(rewind.save()).last]).toEqual([5, 5, 20]);
});

test('after a resume from the past, the file has the new line of history', () => {
  const { rewind, play, game } = startGame();
  play(40);
  rewind.seek(20);
  game.x = 1000;
  rewind.resume();
  play(3);
  expect(readRecording(rewind.save()).series('game.x')).toEqual(rewind.history.series('game.x'));
});

test('a history with no frames is a file with none', () => {
  expect(readRecording(createRewind({ label: 'menu' }).save())).toMatchObject({ last: -1, label: 'menu', lost: [] });
});

test('a large value that does not change is stored once for all chunks', () => {
  const random = seededRandom(1);
  const { rewind, play } = startGame();
  const level = rewind.track('level', { tiles: Uint8Array.from({ length: 400_000 }, () => random() * 256) });
  play(200);
  const bytes = rewind.save();
  expect(recordsOf(bytes).filter(({ type }) => type === RecordType.Keyframe).length).toBeGreaterThan(3);
  expect(bytes.length).toBeLessThan(500_000);
  expect(Buffer.compare(readRecording(bytes).get('level.tiles', 140), level.tiles)).toBe(0);
});

test('the crash is what the last update threw', () => {
  const rewind = createRewind();
  const tick = rewind.loop((fails) => {
    if (fails) throw new RangeError('no such tile');
  });
  tick(false);
  errorOf(() => tick(true));
  const crash = { frame: 2, name: 'RangeError', message: 'no such tile', stack: expect.stringContaining('save.test') };
  expect([rewind.history.crash, readRecording(rewind.save()).crash]).toEqual([crash, crash]);
  tick(false);
  expect(readRecording(rewind.save()).crash).toBeUndefined();
});

describe('the label', () => {
  const savedLabel = (label) => readRecording(createRewind({ label }).save()).label;

  test('is asked for at each save', () => {
    let level = 1;
    const rewind = createRewind({ label: () => `level ${level}` });
    level = 2;
    expect(readRecording(rewind.save()).label).toBe('level 2');
  });

  test('keeps any text', () => expect(savedLabel('é\n"\ud800\0')).toBe('é\n"\ud800\0'));
  test('is cut where it would make the file unreadable', () =>
    expect(savedLabel('\0'.repeat(2 ** 21))).toHaveLength(2 ** 15));
  test('cannot stop a save', () => expect(savedLabel(() => null.level)).toMatch(/^The label threw: /));
  test('is text', () => expect(errorOf(() => savedLabel(7)).code).toBe('BAD_OPTION'));
});

test('a reader skips records of a type that it does not know', () => {
  const { rewind, play } = startGame();
  play(20);
  const unknown = { type: 0x7a7a, payload: Uint8Array.of(1, 2, 3) };
  const file = readRecording(fileOf(recordsOf(rewind.save()).flatMap((record) => [unknown, record])));
  expect([file.lost, file.get('game.time')]).toEqual([[], 20]);
});

test('keys that name a prototype stay data', () => {
  const rewind = createRewind();
  const text = '{"__proto__":{"polluted":1},"constructor":{"prototype":{"polluted":2}}}';
  rewind.track('game', JSON.parse(text));
  rewind.record();
  expect(JSON.stringify(readRecording(rewind.save()).get('game'))).toBe(text);
  expect({}.polluted).toBeUndefined();
});

test('the checksum is the standard CRC-32', () => {
  expect(crc32(Buffer.from('123456789'))).toBe(0xcbf43926);
});
