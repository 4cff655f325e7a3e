import { runScript } from '../support/processes.js';

function measure(scenario, way, ...flags) {
  return JSON.parse(
    runScript('test/timeline/measure-memory.ts', { args: [scenario, way], nodeFlags: ['--expose-gc', ...flags] }),
  );
}

describe.each(['track', 'proxy'])('under %s', (way) => {
  test('memory is flat over 200,000 ticks of spawns, new strings and new keys', () => {
    const { growth, maxBytes, last } = measure('churn', way);
    expect(last).toBe(200_000);
    expect(Math.max(...growth)).toBeLessThan(2 * maxBytes);
    expect(Math.max(...growth.slice(5)) - Math.max(...growth.slice(0, 5))).toBeLessThan(maxBytes / 8);
  });

  test('a despawned object is held while a frame has it, and then released', () => {
    expect(measure('release', way)).toEqual({ inLastFrame: [5, true], afterEviction: [6, false], afterDispose: false });
  });
});

test('10,000 seeks do not grow memory', () => {
  // A leak of one small object a seek would be more than this. So would the optimizer's code, which comes when it will.
  expect(Math.max(...measure('scrub', 'track', '--no-opt').growth)).toBeLessThan(200_000);
});

test.each([
  ['resumes, replays and whys', 'retakes'],
  ['large despawned objects', 'heavy'],
])('memory stays within twice maxBytes with many %s', (_, scenario) => {
  const { growth, maxBytes } = measure(scenario, 'track');
  expect(Math.max(...growth)).toBeLessThan(2 * maxBytes);
});
