import { inspectRewind } from '../../lib/inspector/live/inspect-rewind.js';
import { start } from './game.js';

test("a viewer gets the game's own console, and its settings are a root for that line only", async () => {
  const { rewind, game, refused } = start({ commands: { greet: () => 'hello' } });
  const viewer = inspectRewind(rewind, { moves: 'picture' })!;
  expect(await viewer.runLine({ line: 'greet' })).toMatchObject({ ok: true, text: 'hello' });
  expect(await viewer.runLine({ line: 'panel.height *= 2', panel: { height: 4 } })).toMatchObject({
    panel: { height: 8 },
  });
  refused('panel.height');
  await viewer.runLine({ line: 'setmouse player', controls: { pointer: { x: 3, y: 4, down: false }, keys: [] } });
  expect(game.player).toMatchObject({ x: 3, y: 4 });
});

test('an edit is still recorded when another line follows it before the next tick', async () => {
  const { rewind, tick } = start();
  const viewer = inspectRewind(rewind)!;
  for (const line of ['player.x = 77', 'player.x']) await viewer.runLine({ line });
  tick();
  expect(rewind.replay().ok).toBe(true);
});

test('a read-only viewer can look, and change nothing', async () => {
  const { rewind, game, shell, ok } = start({ commands: { greet: () => 'hello' } });
  ok('alias kill player.hp = 0');
  const viewer = inspectRewind(rewind, { readOnly: true })!;
  expect(await viewer.queryLine({ line: 'player.hp' })).toMatchObject({ ok: true, text: '9' });
  for (const line of [
    'kill',
    'player.hp -= 1',
    'npcs.0.heal(1)',
    'greet',
    'pause',
    'cpin ticks',
    'save hud x',
    'why ticks',
  ])
    expect(await viewer.queryLine({ line })).toMatchObject({ ok: false, text: expect.stringContaining('read-only') });
  await expect(viewer.runLine({ line: 'kill' })).rejects.toThrow('read-only');
  await expect(viewer.setControls({ keys: [] })).rejects.toThrow('read-only');
  expect([game.player.hp, rewind.paused, shell.history.length]).toEqual([9, false, 1]);
});

test('a long find lets the game tick meanwhile', async () => {
  const { rewind, tick } = start();
  tick(20);
  const finding = inspectRewind(rewind, { sliceMs: 0 })!.runLine({ line: 'find ticks == 20' });
  const order: string[] = [];
  setTimeout(() => order.push(`tick ${tick().length}`));
  order.push((await finding).text.slice(0, 8));
  expect(order).toEqual(['tick 1', 'Frame 20']);
});
