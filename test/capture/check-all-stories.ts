// Checks every story in a process of its own, and prints a report as JSON.
import { checkStory, SETTINGS } from './check-story.js';
import { STORIES } from './stories.js';
import { WAYS } from './ways-in.js';

function failureOf(action: () => unknown): string | undefined {
  try {
    action();
  } catch (error) {
    return String(error);
  }
}

const results = Object.keys(STORIES).flatMap((name) =>
  WAYS.flatMap((way) => Object.keys(SETTINGS).map((setting) => failureOf(() => checkStory(name, way, setting)))),
);
const canGenerateCode = failureOf(() => new Function('')) === undefined;
console.log(JSON.stringify({ canGenerateCode, checked: results.length, failures: results.filter(Boolean) }));
