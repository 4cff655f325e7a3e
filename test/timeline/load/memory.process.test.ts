import { runScript } from '../../support/processes.js';

test('visiting every frame of a file keeps memory within one and a half times maxBytes', () => {
  const output = runScript('test/timeline/load/weigh-visited-file.ts', { nodeFlags: ['--expose-gc'] });
  const { share, keepsIdentity, firstCell } = JSON.parse(output);
  expect(share).toBeLessThan(1.5);
  expect([keepsIdentity, firstCell]).toEqual([true, { heat: 1, age: 1 }]);
});
