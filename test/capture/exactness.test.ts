import { runScript } from '../support/processes.js';
import { checkStory, SETTINGS } from './check-story.js';
import { STORIES } from './stories.js';
import { WAYS } from './ways-in.js';

const cases = WAYS.flatMap((way) => Object.keys(SETTINGS).map((setting) => [way, setting]));

describe.each(Object.keys(STORIES))('%s', (name) => {
  test.each(cases)('is restored exactly under %s, %s', (way, setting) => checkStory(name, way, setting));
});

test('every story is exact where code generation is forbidden', () => {
  const nodeFlags = ['--disallow-code-generation-from-strings'];
  const report = JSON.parse(runScript('test/capture/check-all-stories.ts', { nodeFlags }));
  expect(report).toEqual({ canGenerateCode: false, checked: Object.keys(STORIES).length * cases.length, failures: [] });
});
