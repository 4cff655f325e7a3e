import { checkStory, SETTINGS } from './check-story.js';
import { STORIES } from './stories.js';
import { WAYS } from './ways-in.js';

const cases = WAYS.flatMap((way) => Object.keys(SETTINGS).map((setting) => [way, setting]));

describe.each(Object.keys(STORIES))('%s', (name) => {
  test.each(cases)('is restored exactly under %s, %s', (way, setting) => checkStory(name, way, setting));
});
