import { join } from 'node:path';
import { bundled, runNode, useFolder } from './programs.js';

const folder = useFolder();
const cli = bundled('lib/node/cli/bin.ts', join(folder, 'cli.cjs'));
const tickback = (...args) => runNode([cli, ...args], { cwd: join(__dirname, '../page/log/golden') });

test("info shows a tester's page, build and crash", () => {
  const { stdout } = tickback('info', 'dot.tickback');
  expect(stdout).toMatch(
    /^Page {6}\/, titled Dot\nInputs {4}31 frames in 0\.5 s.*\nBuild {5}1\.0, with 2 files\nBrowser .*Chrome/,
  );
  expect(stdout).toMatch(/Label {5}golden é\nCrash {5}at frame 31, TypeError: .*\n +at update/);
  expect(JSON.parse(tickback('info', 'dot.tickback', '--json').stdout)).toMatchObject({
    crash: { frame: 31 },
    page: { frames: 31, width: 1100, cut: null },
  });
});

test('dump shows the inputs by frame, and the answers that are stored', () => {
  const lines = tickback('dump', 'dot.tickback', '--from', '20').stdout.split('\n');
  expect(lines.slice(0, 4)).toEqual([
    'The inputs of /, frames 20 to 31',
    '',
    'frame 20 (0.333 s)',
    '  keyup on document > 0 > 1: "ArrowRight"',
  ]);
  expect(lines.at(-2)).toMatch(/^ {2}threw TypeError/);
  const { stdout } = tickback('dump', 'busy.tickback');
  for (const line of [
    /answer api\/luck: 200 "\{\\"luck/,
    /message on WebSocket.*: "0\.\d+"/,
    /read localStorage.visits: null/,
    /input on #name: "ADa"/,
  ])
    expect(stdout).toMatch(line);
});

test('a command that needs state names those that run a log', () => {
  expect(tickback('find', 'dot.tickback', 'x > 1')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('--page DIR_OR_URL'),
  });
  expect(tickback('dump', 'dot.tickback', '--from', '40')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('frames 0 to 31'),
  });
});
