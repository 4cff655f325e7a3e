import { runScript } from '../../support/processes.js';

it('keeps no timer without a viewer, and lets its process and its matches go after close', () => {
  const report = JSON.parse(runScript('test/node/server/idle-process.ts', { nodeFlags: ['--expose-gc'] }));
  expect(report).toEqual({
    idle: { timers: 0, asked: 0 },
    left: { timers: 0, asked: 0 },
    wasAsked: true,
    isFreed: true,
  });
});
