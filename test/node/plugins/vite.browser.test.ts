import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { useBrowser } from '../../support/browser.js';
import { useProject } from '../../support/project.js';
import { until } from '../../support/until.js';
import { runNode, startNode } from '../programs.js';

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
    const steps = { own: () => ++score, roll, report, log, late, classicStep, inlineStep };
    window.step = () => Object.fromEntries(Object.entries(steps).map(([name, step]) => [name, step()]));
    const pen = document.querySelector('canvas').getContext('2d');
    requestAnimationFrame(function frame() {
      window.counts = step();
      pen.fillRect(score, 0, 1, 1);
      requestAnimationFrame(frame);
    });`,
};

function filesIn(folder) {
  const names = readdirSync(folder, { recursive: true }).filter((name) => name.includes('.'));
  return Object.fromEntries(names.map((name) => [name, readFileSync(join(folder, name), 'utf8')]));
}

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

  test('rewinds the project and its dependencies but for what is excluded, and keeps the moment at a save', async () => {
    const page = await browser.open(url);
    await until(() => page.evaluate('window.counts?.own > 10'));
    const { frame, shown, next } = await page.evaluate(`(() => {
      const { rewind } = Tickback;
      rewind.seek(rewind.frame - 5);
      const [frame, shown, next] = [rewind.frame, counts.own, step()];
      rewind.seek(frame - 1);
      rewind.seek(frame);
      return { frame, shown, next };
    })()`);
    const rewound = Object.keys(next).filter((name) => next[name] === shown + 1);
    expect(rewound).toEqual(['own', 'roll', 'late', 'classicStep', 'inlineStep']);

    await page.getByRole('tab', { name: 'Console' }).click();
    await page.getByRole('combobox', { name: 'Console' }).fill('why files.index.inline');
    await page.keyboard.press('Enter');
    expect(await page.locator('.console-answer').textContent()).toContain('index.html:3:');

    project.write(vite, { 'src/late.js': counter('late').replace('++count', '--count') });
    await page.getByText(`Back at frame ${frame}`).waitFor();
    expect(await page.evaluate('counts')).toMatchObject({ own: shown, late: -shown });
  });

  test('builds nothing of tickback, unless it is to record', () => {
    const script = `import { build } from '${vite}';
      import tickback from 'tickback/vite';
      for (const [outDir, plugins] of Object.entries({ bare: [], off: [tickback()], on: [tickback({ record: true })] }))
        await build({ plugins, logLevel: 'silent', base: './', build: { outDir, target: 'es2022' } });`;
    expect(runNode(['--input-type=module', '--eval', script], { cwd: root })).toMatchObject({ status: 0 });
    const [bare, off, on] = ['bare', 'off', 'on'].map((folder) => filesIn(join(root, folder)));
    expect(off).toEqual(bare);

    const { 'tickback.record.js': recorder, 'index.html': html, ...rest } = on;
    expect(recorder).toContain('savePrevious');
    expect(html).toMatch(/^<!doctype html><script src="tickback.record.js" data-build="\w{12}"><\/script>/);
    expect(Object.keys(on)).toHaveLength(Object.keys(bare).length + 1);
    expect(String(Object.values(rest)).match(/\$?tickback[\w.]*/g)).toEqual(['tickback.import']);
  });
});
