import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { constants, deflateRawSync } from 'node:zlib';
import fc from 'fast-check';
import { deflateSync, inflateSync } from 'fflate';
import { readRecording, TickbackError } from 'tickback';
import { logFile } from '../../../lib/page/log/file.js';
import { parseLog } from '../../../lib/page/log/parse.js';
import { inflateLog, MAX_LOG_BYTES, readPageLog } from '../../../lib/page/log/read.js';
import { logLines, summaryOf } from '../../../lib/page/log/text.js';

const file = new Uint8Array(readFileSync(join(__dirname, 'golden/busy.tickback')));
const whole = readPageLog(file);
const lines = new TextDecoder()
  .decode(inflateSync(readRecording(file).details.pageLog()))
  .trimEnd()
  .split('\n');
const withHeader = (change) =>
  [JSON.stringify({ ...JSON.parse(lines[0]), ...change }), ...lines.slice(1), ''].join('\n');

/** Undefined if it is refused in the proper way. Whatever opens must also print. */
function opened(read) {
  let log;
  try {
    log = read();
  } catch (error) {
    if (error instanceof TickbackError) return undefined;
    throw error;
  }
  if (log) expect([summaryOf(log), ...logLines(log, 0, Infinity)].length).toBeGreaterThan(0);
  return log;
}

test('a file that is cut anywhere gives the start of its run, and says that it is cut', () => {
  const counts = [];
  for (let length = 1; length < file.length; length += 97) {
    const log = opened(() => readPageLog(file.subarray(0, length)));
    if (!log) continue;
    counts.push(log.turns.length);
    expect(log.cut).toContain('cut short');
    expect(log.turns.slice(0, -1)).toEqual(whole.turns.slice(0, log.turns.length - 1));
  }
  expect(counts).toEqual([...counts].sort((a, b) => a - b));
  expect(new Set(counts).size).toBeGreaterThan(3);
});

test('a changed byte never changes a turn', () => {
  const property = fc.property(fc.nat(file.length - 1), fc.integer({ min: 1, max: 255 }), (at, flip) => {
    const turns =
      opened(() => readPageLog(file.map((byte, index) => (index === at ? byte ^ flip : byte))))?.turns ?? [];
    expect(turns.slice(0, -1)).toEqual(whole.turns.slice(0, Math.max(0, turns.length - 1)));
  });
  fc.assert(property, { seed: 17, numRuns: 150 });
});

test('a log whose lines hold anything opens as far as it makes sense, or is refused', () => {
  const value = fc.oneof(
    fc.jsonValue({ maxDepth: 2 }),
    fc.constantFrom(-1, 2 ** 53, 0.5, '__proto__', { request: [] }, ['', -1]),
  );
  const change = fc.tuple(fc.nat(lines.length - 1), fc.nat(7), value);
  let damaged = 0;
  const property = fc.property(fc.array(change, { minLength: 1, maxLength: 4 }), (changes) => {
    const parsed = lines.map((line) => JSON.parse(line));
    for (const [line, place, to] of changes) parsed[line][Object.keys(parsed[line])[place] ?? place] = to;
    const text = `${parsed.map((line) => JSON.stringify(line)).join('\n')}\n`;
    if (opened(() => readPageLog(logFile(deflateSync(new TextEncoder().encode(text), { level: 0 }))))?.cut) damaged++;
  });
  fc.assert(property, { seed: 17, numRuns: 400 });
  expect(damaged).toBeGreaterThan(100);
});

test.each(['//example.test/', '/\\example.test', 'http://example.test/', '/a\nb'])(
  'the address %j is refused, since it could name another host',
  (address) => {
    expect(() => parseLog(withHeader({ address }))).toThrow(expect.objectContaining({ code: 'DAMAGED' }));
  },
);

test('a newer log, and one that inflates past the limit, are refused with the remedy', () => {
  expect(() => parseLog(withHeader({ version: 2 }))).toThrow('Update tickback');
  // A stream's blocks can be repeated, as long as none is marked as the last.
  const block = deflateRawSync(Buffer.alloc(2 ** 24), { finishFlush: constants.Z_FULL_FLUSH });
  expect(() => inflateLog(Buffer.concat(Array(MAX_LOG_BYTES / 2 ** 24 + 1).fill(block)))).toThrow(
    'Record a shorter run',
  );
});
