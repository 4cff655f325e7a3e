import { runScript } from '../../support/processes.js';

// A script runs the model several times faster than jest's sandbox does.
test.each([
  ['small', process.env.TICKBACK_RUNS ?? '40'],
  ['large', process.env.TICKBACK_RUNS ?? '3'],
])('a %s game with stateEvery agrees with a twin that stores every frame', (size, runs) => {
  const args = [size, process.env.TICKBACK_SEED ?? '1', runs];
  expect(runScript('test/replay/state-every/model.ts', { args })).toBe(`${runs} of ${runs} passed\n`);
});
