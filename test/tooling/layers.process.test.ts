import { run } from '../support/processes.js';

const refused = [
  ['lib/store/a.ts', `import '../capture/b.js';`, 'store may not import capture'],
  ['lib/base/a.ts', `export * from '../store/b.js';`, 'base may not import store'],
  ['lib/capture/deep/a.ts', `export { b } from '../../recording/b.js';`, 'capture may not import recording'],
  ['lib/timeline/a.ts', `export type B = import('../rewind/b.js').B;`, 'timeline may not import rewind'],
  ['lib/rewind/a.ts', `await import('../panel/index.js');`, 'rewind may not import panel'],
  ['lib/console/a.ts', `import '../timeline/b.js';`, 'Go through rewind/internals.ts'],
  ['lib/console/a.ts', `import '../index.js';`, 'not from an entry'],
  ['lib/loose.ts', `import './base/b.js';`, 'Only entries lie directly in lib/'],
  ['lib/stray/a.ts', `export const a = 1;`, 'is not a layer'],
  ['lib/store/a.ts', `import 'tickback';`, 'import by relative path'],
  ['lib/store/a.ts', `import './b';`, 'End a relative import in .js'],
  ['adapters/a.ts', `import '../lib/index.js';`, 'may not reach into lib/'],
  ['sandbox/game/a.ts', `import 'tickback/store';`, 'is not in package.json'],
];

const allowed = [
  ['lib/capture/a.ts', `import '../store/b.js'; import '../base/b.js'; import './b.js'; import 'rxjs';`],
  ['lib/off.ts', `import './rewind/b.js'; import './replay/b.js';`],
  ['adapters/a/index.ts', `import 'tickback'; import './b.js';`],
];

let messages: Record<string, string[]>;

// ESLint loads its config with import(), which jest does not allow, so it gets a process of its own.
beforeAll(() => {
  const program = `
    import { ESLint } from 'eslint';
    const eslint = new ESLint();
    const messages = {};
    for (const [filePath, code] of JSON.parse(process.argv[1])) {
      const [result] = await eslint.lintText(code, { filePath });
      messages[code] = result.messages.map(({ message }) => message);
    }
    console.log(JSON.stringify(messages));`;
  const cases = JSON.stringify([...refused, ...allowed]);
  messages = JSON.parse(run(process.execPath, ['--input-type=module', '--eval', program, cases]));
});

test.each(refused)('%s may not say %s', (_file, code, reason) => {
  expect(messages[code]).toEqual([expect.stringContaining(reason)]);
});

test.each(allowed)('%s may say %s', (_file, code) => {
  expect(messages[code]).toEqual([]);
});
