import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readRecording } from 'tickback';
import { createCave } from './cave.js';
import { bundled, runNode, useFolder } from './programs.js';

const folder = useFolder();
const program = bundled('test/node/other-process.ts', join(folder, 'game.cjs'));
const minified = bundled('test/node/other-process.ts', join(folder, 'game.min.cjs'), { minify: true });

test.each([
  ['plain', program],
  ['minified', minified],
])('a crash recorded by a %s build is reproduced in this process', (name, build) => {
  const path = join(folder, `${name}.tickback`);
  expect(runNode([build, 'crash', path]).status).toBe(1);
  const { crash } = readRecording(readFileSync(path));
  expect(crash).toMatchObject({ name: 'TypeError', message: expect.stringContaining("reading 'x'") });

  const { rewind } = createCave();
  rewind.load(readFileSync(path));
  const { ok, frames, divergence, error } = rewind.replay();
  expect([ok, frames, divergence, error.message]).toEqual([false, crash.frame, undefined, crash.message]);
});

test('a matter-js world replays in another process, and goes on from there bit for bit', () => {
  const [saver, loader] = ['save pile', 'load pile'].map((role) => {
    const { stdout, stderr } = runNode([program, role, join(folder, 'pile.tickback')]);
    expect(stderr).toBe('');
    return JSON.parse(stdout);
  });
  expect(saver.bits.length).toBeGreaterThan(25 * 64);
  expect(loader).toEqual({ replay: { ok: true, frames: 240 }, bits: saver.bits });
});
