import { runScript } from '../support/processes.js';

it("leaks nothing in 10,000 scrubs, where Rapier's own restore does", () => {
  const { adapter, engine } = JSON.parse(runScript('test/adapters/scripts/rapier-leak.ts'));
  expect(adapter).toBe(0);
  expect(engine).toBeGreaterThan(1e6);
});
