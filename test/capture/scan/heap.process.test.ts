import { join } from 'node:path';
import { runScript } from '../../support/processes.js';

test('parts of long strings and arrays grown by push keep the heap within 1.5 times maxBytes', () => {
  const shares = JSON.parse(runScript(join(__dirname, 'check-heap.ts')));
  expect(Object.keys(shares)).toHaveLength(3);
  expect(Object.entries(shares).filter(([, share]) => !(Number(share) < 1.5))).toEqual([]);
});
