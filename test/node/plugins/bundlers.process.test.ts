import { join } from 'node:path';
import { useProject } from '../../support/project.js';
import { runNode } from '../programs.js';

const project = useProject();
project.link('esbuild');
project.link('webpack');

project.write('node_modules/dice', {
  'package.json': '{ "name": "dice" }',
  'index.js': "'use strict';\nlet rolls = 0;\nexports.roll = () => ++rolls;",
});
const root = project.write('.', {
  'counter.js': 'export function createCounter() {\n  let count = 0;\n  return () => ++count;\n}',
  'steps.cjs': 'let steps = 0;\nmodule.exports = () => ++steps;',
  'typed.ts':
    'enum Gain { Small = 1 }\n\nclass Purse {\n  #coins: number = 0;\n  add(): number {\n    return (this.#coins += Gain.Small);\n  }\n}\nexport const purse = new Purse();',
  'game.js': `import { createRewind } from 'tickback';
    import { roll } from 'dice';
    import { createCounter } from './counter.js';
    import step from './steps.cjs';
    let score = 0;
    export function play(more = () => 0) {
      const count = createCounter();
      const rewind = createRewind();
      const next = () => ({ score: ++score, count: count(), step: step(), roll: roll(), more: more() });
      const tick = rewind.loop(() => void next());
      tick(); tick(); tick();
      const { stack } = rewind.why('files.game.score');
      rewind.seek(1);
      console.log(JSON.stringify({ ...next(), place: /game\\.js:\\d+:\\d+/.exec(stack)?.[0] }));
    }`,
  'main.js': "import { play } from './game.js';\nplay();",
  'main.ts': "import { play } from './game.js';\nimport { purse } from './typed.js';\nplay(() => purse.add());",
});

/** After three ticks, one more for `why`, and a seek to the first, a counter gives 2 if it was rewound and 5 if not. */
function countsOf(args, env = {}) {
  const { status, stdout, stderr } = runNode(['--enable-source-maps', ...args], {
    cwd: root,
    env: { ...process.env, ...env },
  });
  if (status !== 0) throw new Error(stderr);
  return JSON.parse(stdout);
}

function build(script) {
  expect(runNode(['--input-type=module', '--eval', script], { cwd: root })).toMatchObject({ status: 0, stderr: '' });
}

const REWOUND = { score: 2, count: 2, step: 2, place: expect.stringMatching(/^game\.js:9:/) };

test("tickback/register records a program's own modules and CommonJS files", () => {
  expect(countsOf(['--import', 'tickback/register', 'main.js'])).toMatchObject({ ...REWOUND, roll: 5 });
});

test('tickback/register records the packages that are included, and no file that is excluded', () => {
  const env = { TICKBACK_INCLUDE: 'dice', TICKBACK_EXCLUDE: 'counter.js, other.js' };
  expect(countsOf(['--import', 'tickback/register', 'main.js'], env)).toMatchObject({ ...REWOUND, roll: 2, count: 5 });
});

test('tickback/esbuild records modules, TypeScript and packages', () => {
  build(`import { build } from 'esbuild';
    import tickback from 'tickback/esbuild';
    await build({ entryPoints: ['main.ts'], outfile: 'out/esbuild.cjs', bundle: true, sourcemap: true, plugins: [tickback()] });`);
  expect(countsOf([join('out', 'esbuild.cjs')])).toEqual({ ...REWOUND, roll: 2, more: 2 });
});

test('tickback/webpack records modules and packages, but for those excluded', () => {
  build(`import webpack from 'webpack';
    import tickback from 'tickback/webpack';
    const output = { path: process.cwd() + '/out', filename: 'webpack.cjs' };
    const plugins = [tickback({ exclude: ['steps.cjs'] })];
    webpack({ mode: 'development', devtool: 'source-map', target: 'node', entry: './main.js', output, plugins }, (error, stats) => {
      if (error || stats.hasErrors()) throw error ?? new Error(stats.toString());
    });`);
  expect(countsOf([join('out', 'webpack.cjs')])).toMatchObject({ ...REWOUND, roll: 2, step: 5 });
});
