import { runNode } from '../node/programs.js';
import { useProject } from '../support/project.js';
import { recordingOf, walker } from './games.js';

const project = useProject();
const GAME = `import { createRewind } from 'tickback';
export default function createGame() {
  const rewind = createRewind();
  const walker = rewind.track('walker', { x: 0, speed: 1 });
  rewind.loop((keys) => void (walker.x += keys.right - keys.left));
  return rewind;
}`;
const search = (game) => `import { explore } from 'tickback/node';
const { findings } = await explore('stroll.tickback', { game: ${game}, until: 'walker.x > 20', workers: 1, seconds: 90 });
console.log(findings[0].message);`;

project.write('.', {
  'stroll.tickback': recordingOf(walker()),
  'game.js': GAME,
  'both.js': `${GAME}\n${search('new URL(import.meta.url)')}`,
});

test("an installed package starts its workers, and they do not run the caller's --eval", () => {
  const { stdout } = runNode(['--input-type=module', '-e', search("'game.js'")], { cwd: project.root });
  expect(stdout).toBe('walker.x > 20 holds\n');
});

test('a module that explores itself as it loads is refused', () => {
  const { status, stderr } = runNode(['both.js'], { cwd: project.root });
  expect([status, stderr]).toEqual([1, expect.stringContaining('Put the game in a module of its own')]);
});
