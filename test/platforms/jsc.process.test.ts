import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { requireProgram } from '../../scripts/programs.js';
import { bundleScript } from '../support/bundle.js';
import { run, temporaryFolder } from '../support/processes.js';
import { expectRightLines, whyScript } from './write-lines.js';

const folder = temporaryFolder();
afterAll(() => rmSync(folder, { recursive: true }));

function write(name, code) {
  writeFileSync(join(folder, name), code);
  return name;
}

const runJsc = (script) => run(requireProgram('jsc'), [write('game.js', script)], folder);

test("in Safari's engine, a write whose caller has left the stack gets a true reason and no line", () => {
  const script = bundleScript(`
    import { createRewind } from 'tickback';
    const rewind = createRewind();
    const hero = rewind.track('hero', { x: 0 });
    rewind.loop(() => Object.assign(hero, { x: 1 }))();
    const { stack, reason } = rewind.why('hero.x');
    print(JSON.stringify({ stack, reason }));`);
  expect(JSON.parse(runJsc(script))).toEqual({ reason: expect.stringContaining('Safari leaves out') });
});

describe.each([false, true])('why names the line of each kind of write, with minify %s', (minify) => {
  test("in Safari's engine", () => {
    const script = whyScript('print', minify);
    expectRightLines(script, runJsc(script));
  });

  test('in Node', () => {
    const script = whyScript('console.log', minify);
    expectRightLines(script, run(process.execPath, [write('game.js', script)], folder));
  });
});
