import { once } from 'node:events';
import { useBrowser } from '../../support/browser.js';
import { useProject } from '../../support/project.js';
import { until } from '../../support/until.js';
import { startNode } from '../programs.js';

const browser = useBrowser();
const project = useProject();

const counter = (name) => `let count = 0;\nexport const ${name} = () => ++count;`;
const packages = {
  'node_modules/dice/package.json': '{ "name": "dice", "version": "1.0.0" }',
  'node_modules/dice/index.js': 'let count = 0;\nexports.roll = () => ++count;',
  'node_modules/stats/package.json': '{ "name": "stats", "version": "1.0.0", "type": "module" }',
  'node_modules/stats/index.js': counter('report'),
};
const GAME = {
  ...packages,
  'package.json': '{ "type": "module" }',
  'index.html': `<!doctype html><link rel="icon" href="data:,"><canvas></canvas>
    <script src="/classic.js"></script><script>let inline = 0;\nconst inlineStep = () => ++inline;</script>
    <script type="module" src="/src/main.ts"></script>`,
  'public/classic.js': 'let classic = 0;\nconst classicStep = () => ++classic;',
  'src/late.js': counter('late'),
  'src/debug/log.js': counter('log'),
  'src/main.ts': `import { roll } from 'dice';
    import { report } from 'stats';
    import { log } from './debug/log.js';
    let score: number = 0;
    const { late } = await import('./late.js');
    window.steps = { own: () => ++score, roll, report, log, late, classicStep, inlineStep };`,
};

describe.each(['vite-6', 'vite-7', 'vite'])('%s', (vite) => {
  project.link(vite);
  const root = project.write(vite, GAME);
  let server, url;
  beforeAll(async () => {
    const script = `import { createServer } from '${vite}';
      import tickback from 'tickback/vite';
      const plugins = [tickback({ exclude: ['stats', 'src/debug'] })];
      const server = await createServer({ plugins, logLevel: 'silent', server: { host: '127.0.0.1', port: 0 } });
      console.log((await server.listen()).resolvedUrls.local[0]);`;
    server = startNode(['--input-type=module', '--eval', script], { cwd: root });
    url = String((await once(server.child.stdout, 'data'))[0]).trim();
  });
  afterAll(() => (server.child.kill(), server.ended));

  test('rewrites the project and its dependencies, but for what is excluded', async () => {
    const page = await browser.open(url);
    await until(() => page.evaluate('Boolean(window.steps)'));
    const isRewritten = 'Object.keys(steps).filter((name) => String(steps[name]).includes("wrote"))';
    expect(await page.evaluate(isRewritten)).toEqual(['own', 'roll', 'late', 'classicStep', 'inlineStep']);
  });
});
