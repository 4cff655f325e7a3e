import { createRewind } from 'tickback';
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

const readKeys = watchKeys({
  left: ['ArrowLeft', 'KeyA'],
  right: ['ArrowRight', 'KeyD'],
  jump: ['Space', 'ArrowUp', 'KeyW', 'KeyZ'],
  dash: ['ShiftLeft', 'ShiftRight', 'KeyX'],
});

runOnCanvas(document.querySelector('canvas')!, {
  width: VIEW.width,
  tick: () => tick(readKeys()),
  draw: (pen) => drawPlatformer(pen, game),
});
mountPanel(rewind);
makeRoomForPanel();

// For trying things in the browser's console.
Object.assign(window, { rewind, game });
