import { at, type Pen } from '../../page/pen.js';
import type { State } from '../game/state.js';
import { VIEW } from '../game/surroundings.js';
import { drawEnemy, drawPlayer } from './creatures.js';
import { drawHud } from './hud.js';
import { drawBursts, drawLeaves } from './particles.js';
import { drawPickups } from './pickups.js';
import { drawScenery } from './scenery.js';
import { drawTerrain } from './terrain.js';

const SHAKE_TICKS = 14;

/** A pure function of the state, with no clock or memory of its own: a restored frame gives the same pixels. */
export function drawPlatformer(pen: Pen, state: State): void {
  const { player, world } = state;
  const shake = Math.max(0, SHAKE_TICKS - (world.time - player.hurtAt)) * 0.4 * Math.sin(world.time * 2.2);
  const corner = { x: world.camera.x - VIEW.width / 2 + shake, y: world.camera.y - VIEW.height / 2 };

  drawScenery(pen, state, corner);
  // Tiles that fell between two screen pixels would shimmer as the camera moves.
  const { a: scale } = pen.getTransform();
  at(pen, -Math.round(corner.x * scale) / scale, -Math.round(corner.y * scale) / scale, () => {
    drawTerrain(pen, state, corner);
    drawPickups(pen, state);
    for (const enemy of world.enemies) drawEnemy(pen, enemy, world.time);
    drawBursts(pen, state);
    drawPlayer(pen, state);
  });
  drawLeaves(pen, state, corner);
  drawHud(pen, state);
}
