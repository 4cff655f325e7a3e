// One program can load both the ES modules and the CommonJS build. A second module registry gives the same here.
import { createRewind } from 'tickback';
import { expectRefusal } from '../base/refusals.js';
import { newFolder } from '../console/game.js';

let other;
beforeAll(() =>
  jest.isolateModulesAsync(async () => {
    other = { ...(await import('tickback/console')), ...(await import('../../lib/inspector/live/inspect-rewind.js')) };
  }),
);

function begin(way) {
  const rewind = createRewind();
  const game = rewind[way]('game', { time: 0, player: { hp: 5 }, gaps: [1, , 3] });
  const tick = rewind.loop(() => game.time++);
  for (let count = 0; count < 3; count++) tick();
  return { rewind, game, tick };
}

describe.each(['track', 'proxy'])("under %s, another copy's", (way) => {
  test('console edits reach the history, and its breakpoints pause the game', () => {
    const { rewind, game, tick } = begin(way);
    const shell = other.createConsole(rewind, { folder: newFolder() });
    for (const line of ['game.player.hp = 99', 'break game.time > 4']) expect(shell.run(line).ok).toBe(true);
    for (let count = 0; count < 5; count++) tick();
    expect([game.player.hp, rewind.history.get('game.player.hp'), rewind.frame]).toEqual([99, 99, 5]);
    expect(shell.run('why game.time').text).toContain('two-copies.test.ts');
  });

  test('inspector reads an edited frame, breaks on a change, and replays', async () => {
    const { rewind, game, tick } = begin(way);
    const viewer = other.inspectRewind(rewind);
    rewind.seek(2);
    await viewer.set({ path: 'game.player.hp', text: '7' });
    const { rows } = await viewer.tree({ tops: ['game.player.hp', 'game.gaps'], open: [], from: 0, to: 2 });
    const own = (await import('../../lib/inspector/live/inspect-rewind.js')).inspectRewind(rewind);
    expect(rows).toEqual((await own.tree({ tops: ['game.player.hp', 'game.gaps'], open: [], from: 0, to: 2 })).rows);
    expect(rows[0].value.text).toBe('7');
    await viewer.resumeGame({});
    tick();
    await viewer.addBreakpoint({ path: 'game.player' });
    tick();
    game.player.hp--;
    tick();
    expect([rewind.paused, rewind.frame]).toEqual([true, 5]);
    expect(await viewer.replay({ from: 0, to: 5 })).toEqual({ ok: true, frames: 5 });
  });
});

test('a rewind from another version is refused', () => {
  const foreign = { ...createRewind(), [Symbol.for('tickback.parts')]: {} };
  expectRefusal(() => other.createConsole(foreign), 'BAD_ARGUMENT', 'another version');
});
