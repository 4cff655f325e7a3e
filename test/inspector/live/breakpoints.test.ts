import { createConsole } from 'tickback/console';
import { inspected } from '../fixture.js';

const ticking = () => inspected({ time: 0 }, (game) => game.time++);
const listed = async (inspector) => (await inspector.status()).game.breakpoints;

test("a breakpoint from a viewer's console is listed, and leaves a mark where it pauses", async () => {
  const { rewind, run, inspector } = ticking();
  run(1);
  await inspector.runLine({ line: 'break game.time > 4' });
  run(10);
  const { game } = await inspector.status();
  expect([rewind.paused, rewind.frame]).toEqual([true, 5]);
  expect(game.breakpoints.map(({ text }) => text)).toEqual(['game.time > 4']);
  expect(game.marks).toEqual([{ frame: 5, kind: 'breakpoint', text: 'game.time > 4' }]);
});

test("a breakpoint from the game's own console can be removed from the list", async () => {
  const { rewind, run, inspector } = ticking();
  const console = createConsole(rewind);
  console.run('break game.time > 4');
  const [{ id }] = await listed(inspector);
  await inspector.removeBreakpoint({ id });
  run(10);
  expect([rewind.paused, console.run('break').text, await listed(inspector)]).toEqual([
    false,
    'There are no breakpoints.',
    [],
  ]);
});

test("the console lists and clears a viewer's breakpoints", async () => {
  const { rewind, run, inspector } = ticking();
  run(1);
  await inspector.addBreakpoint({ path: 'game.time' });
  await inspector.addBreakpoint({ condition: 'game.time > 4' });
  await inspector.runLine({ line: 'break game.time > 4' });
  expect((await inspector.runLine({ line: 'break' })).text).toBe('game.time changes\ngame.time > 4');
  expect((await inspector.runLine({ line: 'break off' })).text).toBe('Removed 2 breakpoints.');
  run(10);
  expect([rewind.paused, await listed(inspector)]).toEqual([false, []]);
});

test("disposing of the console removes its own breakpoints, and leaves a viewer's", async () => {
  const { rewind, run, inspector } = ticking();
  const console = createConsole(rewind);
  run(1);
  console.run('break game.time > 2');
  console.run('break game.time > 6');
  await inspector.addBreakpoint({ condition: 'game.time > 8' });
  await inspector.addBreakpoint({ condition: 'game.time > 6' });
  console.run('break game.time > 8');
  // No viewer has seen this one yet.
  console.run('break game.time > 4');
  console.dispose();

  expect(console.run('break').text.split('\n').sort()).toEqual(['game.time > 6', 'game.time > 8']);
  expect((await listed(inspector)).map(({ text }) => text)).toEqual(['game.time > 8', 'game.time > 6']);
  run(10);
  expect([rewind.paused, rewind.frame]).toEqual([true, 7]);
});
