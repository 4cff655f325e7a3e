import { runScript } from '../support/processes.js';
import { SETTINGS } from './check-story.js';
import { STORIES } from './stories.js';
import { WAYS } from './ways-in.js';

test('every story is exact where code generation is forbidden', () => {
  const nodeFlags = ['--disallow-code-generation-from-strings'];
  const report = JSON.parse(runScript('test/capture/check-all-stories.ts', { nodeFlags }));
  const checked = Object.keys(STORIES).length * WAYS.length * Object.keys(SETTINGS).length;
  expect(report).toEqual({ canGenerateCode: false, checked, failures: [] });
});
