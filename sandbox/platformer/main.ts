import { createRewind } from 'tickback';
import { createConsole } from 'tickback/console';
import { mountPanel } from 'tickback/panel';
import { watchKeys } from '../page/keyboard.js';
import { runOnCanvas } from '../page/loop.js';
import { makeRoomForPanel } from '../page/room.js';
import { parseBugs } from './game/bugs.js';
import { createPlatformer, names } from './game/index.js';
import { VIEW } from './game/surroundings.js';
import { drawPlatformer } from './view/index.js';

const rewind = createRewind({ names });
const bugs = parseBugs(new URLSearchParams(location.search).get('bugs') ?? '');
const { game, tick } = createPlatformer(rewind, { bugs });

// Logs become marks on the panel's timeline.
rewind.afterUpdate(() => {
  // A build that leaves tickback out has no history.
  if (rewind.frame < 0) return;
  for (const name of ['gems', 'kills', 'deaths'] as const)
    if (game.score[name] !== rewind.history.get(`score.${name}`))
      rewind.log(`${name}: ${game.score[name]}`, game.player.pos);
});

const readKeys = watchKeys({
  left: ['ArrowLeft', 'KeyA'],
  right: ['ArrowRight', 'KeyD'],
  jump: ['Space', 'ArrowUp', 'KeyW', 'KeyZ'],
  dash: ['ShiftLeft', 'ShiftRight', 'KeyX'],
});

const canvas = document.querySelector('canvas')!;
runOnCanvas(canvas, {
  width: VIEW.width,
  tick: () => tick(readKeys()),
  draw: (pen) => drawPlatformer(pen, game),
});
// The panel has a console anyway. This teaches `followmouse player` where the camera is.
createConsole(rewind, {
  destroyAll: ['world.enemies'],
  toWorld: ({ x, y }) => ({
    x: game.world.camera.x + (x / canvas.width - 0.5) * VIEW.width,
    y: game.world.camera.y + (y / canvas.height - 0.5) * VIEW.height,
  }),
});
// This lets the panel draw debug shapes and trails over the game, and select what is clicked in a pause.
rewind.setProjection(({ x, y }, { width, height }) => ({
  x: ((x - game.world.camera.x) / VIEW.width + 0.5) * width,
  y: ((y - game.world.camera.y) / VIEW.height + 0.5) * height,
}));
mountPanel(rewind);
makeRoomForPanel();

// For trying things in the browser's console.
Object.assign(window, { rewind, game });
