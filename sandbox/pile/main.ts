import { createRewind } from 'tickback';
import { mountPanel } from 'tickback/panel';
import { runOnCanvas } from '../page/loop.js';
import { makeRoomForPanel } from '../page/room.js';
import { createPile, VIEW, type Poke } from './simulation.js';
import { drawPile } from './view.js';

const rewind = createRewind();
const { scene, tick } = createPile(rewind);

const canvas = document.querySelector('canvas')!;
const pokes: Poke[] = [];
canvas.addEventListener('contextmenu', (event) => event.preventDefault());
canvas.addEventListener('pointerdown', ({ offsetX, offsetY, shiftKey, button }) => {
  const scale = VIEW.width / canvas.clientWidth;
  pokes.push({ kind: shiftKey || button === 2 ? 'drop' : 'blast', x: offsetX * scale, y: offsetY * scale });
});

runOnCanvas(canvas, { width: VIEW.width, tick: () => tick(pokes.splice(0)), draw: (pen) => drawPile(pen, scene) });
mountPanel(rewind);
makeRoomForPanel();

// For trying things in the browser's console.
Object.assign(window, { rewind, scene });
