import { run, runScript } from '../../support/processes.js';

test.each([
  ['with WebAssembly and generated code', [], 32],
  ['where both are refused', ['--no-expose-wasm', '--disallow-code-generation-from-strings'], 0],
])('large games are exact %s', (_, nodeFlags, memories) => {
  expect(JSON.parse(runScript('test/store/wasm/check-large-games.ts', { nodeFlags }))).toEqual({ memories, games: 14 });
});

test('the kernels in the library are what assembly/ compiles to', () => {
  expect(run(process.execPath, ['scripts/kernels.js', '--check'])).toBe('');
});

test('each stretch that runs again takes over the memories of the last', () => {
  const report = JSON.parse(runScript('test/store/wasm/count-fill-memories.ts'));
  expect(report).toMatchObject({ wrong: [], usesKernels: true });
  // A stretch with more to store than the first ones may outgrow a memory.
  expect(report.newMemories).toBeLessThan(4);
});
