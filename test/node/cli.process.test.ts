import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createRewind, readRecording } from 'tickback';
import { dump } from 'tickback/text';
import { errorOf, startGame } from '../recording/file/runs.js';
import { createCave } from './cave.js';
import { bundled, runNode, startNode, useFolder } from './programs.js';

const folder = useFolder();
const cli = bundled('lib/node/cli/bin.ts', join(folder, 'cli.cjs'));
bundled('test/node/cave.ts', join(folder, 'my cave.mjs'), { format: 'esm', platform: 'browser' });
bundled('test/node/cave.ts', join(folder, 'cave.cjs'));

function tickback(args, env = {}) {
  const { status, stdout, stderr } = runNode([cli, ...args], { cwd: folder, env: { ...process.env, ...env } });
  expect((stdout + stderr).replace(/[\n\t]/g, '')).not.toMatch(/\p{Cc}/u);
  // A busy machine makes any work long enough for progress to show.
  return { status, stdout, stderr: stderr.replace(/^.*: \d+%\n/gm, '') };
}

function write(name, content) {
  writeFileSync(join(folder, name), content);
  return name;
}

function recordCave(name, ticks, variant) {
  const { rewind, play } = createCave(variant);
  errorOf(() => play(ticks));
  return write(name, rewind.save());
}

const calm = recordCave('calme é.tickback', 12);
const faster = recordCave('faster.tickback', 12, 'faster');
const crashed = recordCave('crash.tickback', 1000);
const open = (name) => readRecording(readFileSync(join(folder, name)));
const CRASH_FRAME = open(crashed).last;

test('--help lists the commands and the exit codes, and each command has its own', () => {
  const { status, stdout } = tickback(['--help']);
  expect(status).toBe(0);
  expect(stdout).toMatch(/info.*dump.*export.*find.*diff.*replay.*Exit codes/s);
  expect(tickback(['dump', '--help'])).toMatchObject({ status: 0, stdout: expect.stringContaining('--changes') });
});

test.each(['--version', '-V'])('%s prints the version of the package', (flag) => {
  const { version } = JSON.parse(readFileSync('package.json', 'utf8'));
  expect(tickback([flag])).toEqual({ status: 0, stdout: `${version}\n`, stderr: '' });
});

test.each([
  [[], /Usage/],
  [['dumb', calm], /unknown command.*Did you mean dump/s],
  [['info', 'nowhere\u001b.tickback'], /nowhere\\u001b.tickback: There is no such file/],
  [['info', '.'], /It is a folder/],
  [['info', write('empty.tickback', '')], /empty.tickback: The file is empty/],
  [['info', 'cave.cjs'], /not a recording/],
  [['info', calm, '--max-bytes', '100'], /higher --max-bytes/],
  [['dump', calm, '--from', '1.5'], /whole number/],
  [['dump', calm, '--to', '99'], /it holds 0 to 12/],
  [['dump', calm, '--path', 'cave.bast'], /no cave.bast: cave has time, sign, bats/],
  [['export', calm, '--path', 'cave.bast'], /no cave.bast/],
  [['export', calm, '--plot', 'bast'], /no plot named "bast".*"bats"/],
  [['export', calm, '--format', 'xls'], /csv, tsv, jsonl/],
  [['find', calm, 'cove.time > 1'], /no cove.time/],
  [['find', calm, 'cave.time >'], /condition/],
  [['diff', calm, '1'], /two frames or one more file/],
  [['diff', calm, '1', 'two'], /two frames or one more file/],
  [['diff', calm, crashed, '--to', '20'], /0 to 12 and 0 to/],
  [['replay', calm], /--game/],
  [['replay', calm, '--game', 'nowhere.js'], /no such file/],
  [['replay', calm, '--game', write('none.mjs', 'export const game = 1')], /default export must be a function/],
  [['replay', calm, '--game', write('page.mjs', 'document.title')], /did not load: document is not defined/],
])('%j ends with code 2 and says why', (args, message) => {
  expect(tickback(args)).toEqual({ status: 2, stdout: '', stderr: expect.stringMatching(message) });
});

describe('info', () => {
  test('shows the frames, the label, the crash and the costs', () => {
    const { status, stdout } = tickback(['info', crashed]);
    expect(status).toBe(0);
    expect(stdout).toContain(`Frames    ${CRASH_FRAME + 1}, from 0 to ${CRASH_FRAME}`);
    expect(stdout).toContain('Label     cave \\u001b[31mred');
    expect(stdout).toMatch(/Engine +V8 [\d.]+ in Node \d+/);
    expect(stdout).toMatch(new RegExp(`Crash +at frame ${CRASH_FRAME}, TypeError.*\n +at .*cave\\.ts`));
    expect(stdout).toMatch(/\d+% .* cave\.bats/);
  });

  test('shows a bookmark, whose note stays text', () => {
    const { rewind, play } = startGame();
    play(5);
    rewind.bookmark('it \u001b[31mhappened', 3);
    const { stdout } = tickback(['info', write('marked.tickback', rewind.save())]);
    expect(stdout).toContain('Bookmark  at frame 3: it \\u001b[31mhappened');
  });

  test('has the same in JSON', () => {
    const summary = {
      first: 0,
      last: 12,
      frames: 13,
      seconds: 0.2,
      label: 'cave \u001b[31mred',
      crash: null,
      lost: [],
    };
    expect(JSON.parse(tickback(['info', calm, '--json']).stdout)).toMatchObject(summary);
  });

  test('says what a cut file has lost', () => {
    const { rewind, play } = startGame();
    play(63);
    const { status, stdout, stderr } = tickback(['info', write('cut.tickback', rewind.save().subarray(0, -200))]);
    expect([status, stdout, stderr]).toEqual([
      0,
      expect.stringContaining('from 0 to 47'),
      expect.stringContaining('Frames 48 to 63 are lost'),
    ]);
  });
});

describe('dump', () => {
  test("prints the library's text", () => {
    const lines = [...dump(open(calm), { from: 2, to: 9, paths: ['cave.bats', 'cave.time'], changes: true })];
    const args = ['dump', calm, '--from', '2', '--to', '9', '--path', 'cave.bats', '--path', 'cave.time', '--changes'];
    expect(tickback(args)).toEqual({ status: 0, stdout: `${lines.join('\n')}\n`, stderr: '' });
  });

  test('streams, and ends quietly when its pipe closes', async () => {
    const rewind = createRewind();
    rewind.track(
      'crowd',
      Array.from({ length: 3000 }, (_, id) => ({ id })),
    );
    for (let count = 0; count < 3000; count++) rewind.record();
    const { child, printed, ended } = startNode([cli, 'dump', join(folder, write('crowd.tickback', rewind.save()))]);
    await printed('tick 0');
    child.stdout.destroy();
    const { status, stdout, stderr } = await ended;
    expect([status, stderr.replace(/^.*%\n/gm, ''), stdout.includes('tick 2999')]).toEqual([0, '', false]);
  });
});

describe('export', () => {
  const args = [
    'export',
    calm,
    '--from',
    '4',
    '--to',
    '5',
    '--path',
    'cave.sign',
    '--path',
    'cave.bats.2',
    '--plot',
    'bats',
  ];

  test.each([
    [
      'csv',
      "frame,seconds,cave.sign,$plots.bats,cave.bats.2.x\n4,0.06666666666666667,'=1+1,2,\n5,0.08333333333333333,'=1+1,3,-20\n",
    ],
    [
      'tsv',
      "frame\tseconds\tcave.sign\t$plots.bats\tcave.bats.2.x\n4\t0.06666666666666667\t'=1+1\t2\t\n5\t0.08333333333333333\t'=1+1\t3\t-20\n",
    ],
  ])('as %s', (format, text) => {
    expect(tickback([...args, '--format', format])).toEqual({ status: 0, stdout: text, stderr: '' });
  });

  test('as JSON Lines', () => {
    const rows = tickback([...args, '--format', 'jsonl'])
      .stdout.trim()
      .split('\n');
    expect(rows.map((row) => JSON.parse(row))).toEqual([
      { frame: 4, seconds: 4 / 60, 'cave.sign': '=1+1', '$plots.bats': 2, 'cave.bats.2.x': null },
      { frame: 5, seconds: 5 / 60, 'cave.sign': '=1+1', '$plots.bats': 3, 'cave.bats.2.x': -20 },
    ]);
  });

  test('has every plot by default', () => {
    expect(tickback(['export', calm]).stdout.split('\n')[0]).toBe(
      'frame,seconds,frameTime,updateTime,$plots.bats,$plots.lead',
    );
  });
});

describe('find', () => {
  test('prints the first frame, or ends with code 1', () => {
    expect(tickback(['find', calm, 'cave.bats.*.x < 0'])).toMatchObject({ status: 0, stdout: 'Frame 5 (0.083 s)\n' });
    expect(tickback(['find', calm, 'cave.time > 99', '--json'])).toMatchObject({
      status: 1,
      stdout: '{"frame":null,"seconds":null}\n',
      stderr: '',
    });
  });

  test('warns of a path that no frame has', () => {
    expect(tickback(['find', calm, 'cave.time > 99 or cave.tiem > 1'])).toEqual({
      status: 1,
      stdout: 'It holds in no frame.\n',
      stderr: 'tickback: None of these frames has cave.tiem. Check its spelling.\n',
    });
  });

  test('looks into a root that came late', () => {
    const rewind = createRewind();
    for (let count = 0; count < 1500; count++) rewind.record();
    rewind.track('boss', { hp: 0 });
    rewind.record();
    expect(
      JSON.parse(tickback(['find', write('late.tickback', rewind.save()), 'boss.hp <= 0', '--json']).stdout).frame,
    ).toBe(1500);
  });
});

describe('diff', () => {
  test('compares two frames', () => {
    const { status, stdout } = tickback(['diff', calm, '4', '5']);
    expect(status).toBe(1);
    expect(stdout).toContain('From frame 4 to frame 5:\n  cave.time: 4 → 5\n');
    expect(tickback(['diff', calm, '1', '9', '--path', 'cave.sign'])).toMatchObject({
      status: 0,
      stdout: 'Frames 1 and 9 are alike.\n',
    });
  });

  test('finds where two files part', () => {
    const { status, stdout } = tickback(['diff', calm, faster, '--json']);
    const { frames, changes } = JSON.parse(stdout);
    const [before, after] = [calm, faster].map((name) => open(name).get('cave.bats.2.x', 8));
    expect([status, frames]).toEqual([1, [8, 8]]);
    expect(changes).toContainEqual({ path: 'cave.bats.2.x', before, after });
    expect(tickback(['diff', calm, crashed])).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('alike from frame 0 to 12. The files hold'),
    });
  });
});

describe('replay', () => {
  test.each(['my cave.mjs', 'cave.cjs'])('passes against %s', (game) => {
    expect(tickback(['replay', calm, '--game', game])).toMatchObject({
      status: 0,
      stdout: expect.stringContaining(`ok    ${calm}: 12 frames`),
    });
  });

  test('fails with the frame and the path of a divergence', () => {
    const { status, stdout } = tickback(['replay', calm, '--game', 'cave.cjs'], { CAVE: 'faster' });
    expect(status).toBe(1);
    expect(stdout).toMatch(/FAIL .*: frame 8\n +cave\.(leader|bats\.\d)\.x was recorded as [\d.]+, and is now [\d.]+/);
  });

  test('fails on a throw, and goes on to the next file', () => {
    const { status, stdout } = tickback(['replay', crashed, calm, '--game', 'cave.cjs', '--json']);
    expect(status).toBe(1);
    expect(
      stdout
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line)),
    ).toMatchObject([
      { file: crashed, ok: false, frame: CRASH_FRAME, error: { name: 'TypeError' } },
      { file: calm, ok: true, frames: 12 },
    ]);
  });

  test('passes once the crash is mended', () => {
    expect(tickback(['replay', crashed, '--game', 'cave.cjs', '--no-compare'], { CAVE: 'fixed' })).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/frames, not compared$/m),
    });
  });

  test('says what it could not check, and only then', () => {
    const replay = (CAVE, ...flags) => tickback(['replay', calm, '--game', 'cave.cjs', ...flags], { CAVE }).stdout;
    expect(replay('')).toMatch(/12 frames$/m);
    expect(replay('echo')).toMatch(/12 frames, not fully checked\n +Not checked: Variables .*echoes/);
    expect(JSON.parse(replay('echo', '--json'))).toMatchObject({ ok: true, unchecked: [{ cause: 'closure' }] });
  });

  test('ends with code 2 if a file could not be replayed', () => {
    const { status, stdout } = tickback(['replay', 'empty.tickback', crashed, '--game', 'cave.cjs']);
    expect([status, stdout]).toEqual([2, expect.stringMatching(/error empty.tickback\n +The file is empty.*FAIL/s)]);
  });
});
