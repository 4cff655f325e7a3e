import { bundleScript } from '../support/bundle.js';

const POSITION = /:(\d+):(\d+)\)?$/;

/** A script that calls `report` with the answers of `why`. Minifying makes more tail calls, in tickback's own code too. */
export function whyScript(report, minify) {
  const source = `import { askAboutEachWrite } from './test/platforms/writes.js'; ${report}(JSON.stringify(askAboutEachWrite()));`;
  return bundleScript(source, { minifySyntax: minify, minifyIdentifiers: minify });
}

/** Each stack must start at the line of its write, and hold the game's calls and no others. */
export function expectRightLines(script, json) {
  const lines = script.split('\n');
  const answers = JSON.parse(json);
  const wrong = answers.filter(({ mark, calls, stack = '' }) => {
    const frames = stack.split('\n');
    const [, line] = POSITION.exec(frames[0]) ?? [];
    return !lines[line - 1]?.includes(mark) || frames.length !== calls;
  });
  expect(answers.length).toBeGreaterThan(60);
  expect(wrong).toEqual([]);
}
